"""Is this name in this text?"""
