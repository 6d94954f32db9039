"""Detail on request."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import streamlit as st

from howoften.dashboard.widgets.inputs import pick_tab

T = TypeVar("T")


def switch(label: str, titles: Mapping[T, str], **options: Any) -> T:
    """Like `inputs.pick_button`, for a choice that is no part of the view, as in a dialog."""
    chosen: T = st.segmented_control(
        label,
        list(titles),
        required=True,
        wrap=True,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **{"default": next(iter(titles)), **options},
    )
    return chosen


def lazy_tabs(views: Mapping[str, Callable[..., object]], name: str, *args: Any) -> None:
    """A tab for each title. Only the open one is worked out, by calling its view with `args`.

    `name` is the parameter of the view that says which is open.
    """
    for tab, view in zip(pick_tab(name, list(views)), views.values(), strict=True):
        if tab.open:
            with tab:
                view(*args)
