"""Storage, import, collection and analysis."""
