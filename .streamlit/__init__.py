"""The Streamlit settings, packaged as `howoften.theme`."""
