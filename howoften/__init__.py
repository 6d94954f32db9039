"""How often do AI assistants name your brand, and did that really change?"""
