"""Painting marks, on screen and into files: the only part of gdaviz that imports pyqtgraph."""
