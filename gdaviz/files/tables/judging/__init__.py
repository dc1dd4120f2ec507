"""Which column is the label, which are features, and what must be asked."""
