"""The Sources page and its parts."""
