"""The What they say page and its parts."""
