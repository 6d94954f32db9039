"""Rates, ranges and verdicts, worked out from counts."""
