"""The window: the only part of gdaviz that imports Qt."""
