"""Destinations, their addresses, and the outbox."""
