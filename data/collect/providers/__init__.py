"""The providers that answers are collected from, behind the interface in `base`."""
