"""A document and its fit, in words."""
