"""Ways to look at an analysis. `table.py` lists them, and lays them out."""
