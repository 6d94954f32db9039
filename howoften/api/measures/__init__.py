"""Functions that read a project and report on it."""
