"""From rows to runs."""
