"""One module for each source of answers."""
