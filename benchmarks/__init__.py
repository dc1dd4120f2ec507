"""How quick gdaviz is, beside its peers. Run `python -m benchmarks`; docs/speed.md has the method."""
