"""Studies, their schedule and the collector."""
