"""Nothing is lost: recovery copies of unsaved work, and a calm answer to unexpected exceptions."""
