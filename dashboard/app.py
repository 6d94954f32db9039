"""The script that Streamlit runs. It stays tiny, since it is run again on every click."""

from howoften.dashboard.shell import show

show()
