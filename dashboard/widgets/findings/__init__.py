"""Findings and actions, as the Overview, Changes and Sources show them."""
