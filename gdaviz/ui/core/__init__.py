"""The store, the open document, commands and background work: all that the widgets stand on."""
