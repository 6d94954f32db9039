"""Detail on request."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


def switch(label: str, titles: Mapping[T, str], **options: Any) -> T:
    """A row of buttons of which one is always on, at first the first. Titles are Markdown."""
    chosen: T = st.segmented_control(
        label,
        list(titles),
        default=next(iter(titles)),
        required=True,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **options,
    )
    return chosen


def lazy_tabs(views: Mapping[str, Callable[..., object]], key: str, *args: Any) -> None:
    """A tab for each title. Only the open one is worked out, by calling its view with `args`."""
    tabs = st.tabs(list(views), key=key, on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view(*args)
