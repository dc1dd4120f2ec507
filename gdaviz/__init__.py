"""Gaussian discriminant analysis, made visible."""
