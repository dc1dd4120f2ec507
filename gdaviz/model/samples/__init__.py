"""Data that gdaviz makes up."""
