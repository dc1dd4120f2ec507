"""A table's columns and cells, and what their words and numbers mean."""
