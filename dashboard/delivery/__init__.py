"""What messages say, and the routine that sends them. Nothing here needs Streamlit."""
