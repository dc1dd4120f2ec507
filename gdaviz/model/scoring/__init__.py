"""What a rule makes of the rows: its predictions, their scores on an axis, and the ROC curve."""
