"""Queries plus core, as the typed results that everything else shows."""
