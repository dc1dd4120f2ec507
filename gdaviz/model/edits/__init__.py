"""Pure functions from one document to the next. Undo keeps both, so none needs an inverse."""
