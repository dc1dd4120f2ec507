"""The layouts: each finds the classes in some arrangement, and gives a table with one point a row."""
