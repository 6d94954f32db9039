"""The Volatility page and its parts."""
