"""The Planner page and its parts."""
