"""Rows as they are read and held, their moments, and linear maps of them."""
