"""The part of a document that says what is shown, and where."""
