"""Downloads that hold what was typed just before the press."""

from uuid import uuid4

import streamlit as st

from howoften.dashboard.file_access import releasing

_PRESS = """<script>(function press() {
  const button = document.querySelector(".st-key-KEY button");
  button ? button.click() : setTimeout(press, 50);
})()</script>"""


def hand_over(data: bytes | str, file_name: str, media_type: str) -> None:
    """Start a download, in the run that follows the press of a plain button.

    A download button would fetch its file while a field left without Enter was still on its way.
    """
    key = f"file_{uuid4().hex}"
    label = "Not downloading? Save the file"
    data = releasing()(data.encode() if isinstance(data, str) else data)
    st.download_button(label, data, file_name, media_type, key, on_click="ignore", type="tertiary")
    st.html(_PRESS.replace("KEY", key), width="content", unsafe_allow_javascript=True)
