"""One module for each feature, with its commands, its controls and its grips. `table.py` lists them."""
