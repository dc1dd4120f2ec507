"""From a grid of cells to columns under a header."""
