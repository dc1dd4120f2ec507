"""The tabs of numbers beside the plot. All are of the model on all the features."""
