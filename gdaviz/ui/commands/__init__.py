"""Everything that can be asked of the window, as one table: a file for each menu."""
