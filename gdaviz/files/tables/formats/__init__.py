"""The readers: each turns the bytes of one format into sheets."""
