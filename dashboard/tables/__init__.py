"""Each table, defined once for the page, CSV, JSON, the terminal and reports."""
