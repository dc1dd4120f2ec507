"""From the classes' moments to a fitted model, with as few points as there are."""
