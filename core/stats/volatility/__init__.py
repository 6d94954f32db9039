"""What changes between repeats of a question."""
