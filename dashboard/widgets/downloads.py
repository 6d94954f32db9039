"""Downloads that hold what was typed just before the press."""

from html import escape
from uuid import uuid4

import streamlit as st

from howoften.dashboard import large_files
from howoften.dashboard.file_access import releasing

_LABEL = "Not downloading? Save the file"
_PRESS = """<script>(function press() {
  const button = document.querySelector(".st-key-KEY button, a#KEY");
  button ? button.click() : setTimeout(press, 50);
})()</script>"""


def hand_over(data: bytes | str, file_name: str, media_type: str) -> None:
    """Start a download, in the run that follows the press of a plain button.

    A download button would fetch its file while a field left without Enter was still on its way.
    """
    key = f"file_{uuid4().hex}"
    data = releasing()(data.encode() if isinstance(data, str) else data)
    st.download_button(_LABEL, data, file_name, media_type, key, on_click="ignore", type="tertiary")
    st.html(_PRESS.replace("KEY", key), width="content", unsafe_allow_javascript=True)


def hand_over_large(pieces: large_files.Pieces, file_name: str, media_type: str) -> None:
    """Likewise for a file of any size. Only `streamlit run` has to hold it in memory."""
    if not (address := large_files.offer(pieces, file_name, media_type)):
        hand_over(b"".join(pieces()), file_name, media_type)
        return
    key = f"file_{uuid4().hex}"
    link = f'<a id="{key}" class="saving" href="{escape(address)}" download>{_LABEL}</a>'
    st.html(link + _PRESS.replace("KEY", key), width="content", unsafe_allow_javascript=True)
