"""The Competitors page and its parts."""
