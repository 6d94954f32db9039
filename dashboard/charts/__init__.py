"""Plotly figures drawn from analysis results."""
