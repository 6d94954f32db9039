"""What a client would want to hear, what to do about it, and whether that worked."""
