"""What the mouse does on the plot. Tools send edits to the store, and never touch data themselves."""
