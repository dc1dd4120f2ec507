"""gdaviz's mathematics from a script."""
