"""Figures, animations and numbers out of the window."""
