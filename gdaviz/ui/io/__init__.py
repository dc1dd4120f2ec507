"""Opening, saving, importing and exporting, and the recovery of unsaved work."""
