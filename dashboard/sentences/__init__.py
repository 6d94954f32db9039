"""Results in plain words, shared by pages, reports and the command line."""
