"""Controls, the theme, and painted text: the widgets that the panels share."""
