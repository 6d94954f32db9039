"""Charts drawn from analysis results."""
