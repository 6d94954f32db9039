"""The Brands page and its parts."""
