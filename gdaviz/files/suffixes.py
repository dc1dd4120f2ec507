"""Names by which files are known, before any reader is imported."""

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".pgm", ".ppm", ".pbm", ".tif", ".tiff", ".webp")
HANDED_DATA = "data"  # that a script hands to the window, beside the scene that it is handed back
