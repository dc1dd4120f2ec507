"""The parts that frame the plot in the main window."""
