"""When is something worth interrupting a person for? Rules that hold up to a look every day."""
