"""Prompts to propose to a new client, from what it sells, to whom and where."""
