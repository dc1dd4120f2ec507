"""Tabs that paint their own text, which is far quicker in a drag than a layout of labels."""
