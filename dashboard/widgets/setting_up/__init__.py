"""The steps from a brand's name to a running study."""
