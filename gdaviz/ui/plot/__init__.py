"""Painting marks, on screen and into files: the only part of gdaviz that imports pyqtgraph."""

import PySide6.QtWidgets  # noqa: F401  (first, or pyqtgraph may choose an installed PyQt)
