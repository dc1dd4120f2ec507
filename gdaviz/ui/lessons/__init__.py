"""Playing, writing and printing lessons, and the gallery that offers them."""
