"""The Collect page and its parts."""
