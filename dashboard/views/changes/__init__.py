"""The Changes page and its parts."""
