"""The functions behind the names that the package exports."""
