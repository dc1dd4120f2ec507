"""The sizes past which gdaviz refuses, so that it never seems to hang."""

MAX_FILE_BYTES = 1_000_000_000  # also once unpacked
MAX_CELLS = 100_000_000  # that a packed, sparse or binary file may expand to
MAX_READER_BYTES = 3_000_000_000  # of memory, for the process that reads a binary file
MAX_ROWS = 5_000_000
MAX_COLUMNS = 10_000
MAX_CLASSES = 64
MAX_FIT_FEATURES = 1_000  # unless they outnumber the rows
FEWEST_WIDE_FEATURES = 501  # from here on, data with more features than rows get no D × D matrices
# Squares and their sums must stay far inside float64.
MAX_MAGNITUDE = 1e100
MAX_SEED = 2**31 - 1

LONGEST_MADE_TEXT = 1_000  # characters in a cell that an expression joins
MOST_MADE_TEXT = 100_000_000  # characters in all the different cells of a table's derived columns


MAX_PICTURES = 70_000  # in a folder
MAX_FOLDER_ENTRIES = 200_000  # that are looked at, pictures or not
MAX_PICTURE_PIXELS = 25_000_000
MAX_FOLDER_PIXELS = 2_000_000_000
