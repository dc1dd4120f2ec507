"""What to draw, as plain marks in page pixels. No Qt."""
