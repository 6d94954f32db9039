"""Detail on request."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def lazy_tabs(views: Mapping[str, Callable[..., object]], key: str, *args: Any) -> None:
    """A tab for each title. Only the open one is worked out, by calling its view with `args`."""
    tabs = st.tabs(list(views), key=key, on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view(*args)
