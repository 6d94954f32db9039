"""Reports and quotes as HTML."""
