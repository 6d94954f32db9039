"""Pure functions: no I/O, SQL or Streamlit."""
