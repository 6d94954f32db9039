"""Findings, actions and their proof, and the sites and searches behind the answers."""
