"""The one way out: queries plus core, as typed results."""
