"""The mathematics, the frozen document and its edits. No Qt."""
