"""Files in: reading, column mapping and row checks."""
