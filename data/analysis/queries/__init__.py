"""Runs, their contents and their citations as arrays, for several analyses."""
