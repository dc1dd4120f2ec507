"""Bringing tables into the window."""
