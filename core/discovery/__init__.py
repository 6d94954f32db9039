"""Which names do the answers put forward?"""
