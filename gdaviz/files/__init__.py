"""Tables in; scenes, parameters and predictions out."""
