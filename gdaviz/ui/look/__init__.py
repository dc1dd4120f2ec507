"""The theme, the typeface, the icons and typeset formulas."""
