"""The Tracking page and its parts."""
