"""Inputs that show a parameter of the view and change it. They keep no state of their own.

`name` is the parameter, and unique in the dashboard. Further options go to the Streamlit widget.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, TypeVar
from uuid import uuid4

import streamlit as st
from pydantic import Field, TypeAdapter, ValidationError

from howoften.core.stats.periods import Period
from howoften.dashboard.address import change_view, current_view
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.words import listed, shorten
from howoften.dashboard.view import EARLIEST, LATEST, Day, period_of

T = TypeVar("T")
_CALENDAR: dict[str, Any] = {"min_value": EARLIEST, "max_value": LATEST, "format": "YYYY-MM-DD"}


@dataclass
class _Widget:
    key: str
    default: Any
    value: Any


def showing(name: str, value: T, on_change: Callable[[Any], object]) -> tuple[T, dict[str, Any]]:
    """The default and the options that make any widget show `value` and report a change.

    A widget that shows something else, as after Back, is replaced. Setting its state instead
    would let the browser's late copy of the old value pass for a change by the user.
    """
    widget = st.session_state.get(f"widget_{name}")
    if widget is None or st.session_state.get(widget.key, ...) != value:
        widget = _Widget(f"input_{name}_{uuid4().hex}", value, value)
        st.session_state[f"widget_{name}"] = widget

    def report() -> None:
        # After an interrupted run, Streamlit also calls back for widgets that did not change.
        if (new := st.session_state[widget.key]) != widget.value:
            widget.value = new
            on_change(new)

    return widget.default, {"key": widget.key, "on_change": report}


def pick(
    label: str, name: str, titles: Mapping[T, str], default: T | None = None, **options: Any
) -> T:
    """A select box, at first on `default` or else the first of `titles`."""
    value = _one_of(name, titles, default)
    first, wiring = _wired(name, value)
    index = list(titles).index(first if first in titles else value)
    st.selectbox(label, list(titles), index, titles.__getitem__, **wiring, **options)
    return value


def pick_button(
    label: str, name: str, titles: Mapping[T, str], default: T | None = None, **options: Any
) -> T:
    """A row of buttons of which one is always on. Titles are Markdown."""
    value = _one_of(name, titles, default)
    first, wiring = _wired(name, value)
    st.segmented_control(
        label,
        list(titles),
        default=first if first in titles else value,
        required=True,
        wrap=True,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **wiring,
        **options,
    )
    return value


def pick_tab(name: str, titles: Sequence[str]) -> Sequence[Any]:
    value = _one_of(name, dict.fromkeys(titles, ""))
    first, wiring = _wired(name, value)
    return st.tabs(titles, default=first if first in titles else value, **wiring)


def pick_many(
    label: str,
    name: str,
    titles: Mapping[T, str],
    default: Sequence[T] = (),
    *,
    pills: bool = False,
    **options: Any,
) -> list[T]:
    """A multiselect, or else pills, whose titles are Markdown."""
    known, asked = {str(each): each for each in titles}, _asked(name)
    value = [known[text] for text in asked if text in known] if asked else list(default)
    first, wiring = _wired(name, value)
    widget: Callable[..., object] = st.pills if pills else st.multiselect
    options |= {"selection_mode": "multi", "wrap": True} if pills else {}
    first = [each for each in first if each in titles]
    widget(label, list(titles), default=first, format_func=titles.__getitem__, **wiring, **options)
    if missing := [text for text in asked if text and text not in known]:
        warn_missing(label, name, missing, value)
    return value


def toggle(label: str, name: str, **options: Any) -> bool:
    value = _typed(name, bool, False)
    first, wiring = showing(name, value, lambda on: change_view(**{name: "yes" if on else None}))
    st.toggle(label, first, **wiring, **options)
    return value


def text(label: str, name: str, **options: Any) -> str:
    value = _typed(name, str, "")
    first, wiring = showing(name, value, lambda typed: change_view(**{name: typed or None}))
    st.text_input(label, first, **wiring, **options)
    return value


def number(label: str, name: str, default: int, least: int, most: int, **options: Any) -> int:
    value = _typed(name, Annotated[int, Field(ge=least, le=most)], default)
    first, wiring = _wired(name, value)
    st.number_input(label, least, most, first, **wiring, **options)
    return value


def day(label: str, name: str, default: date, **options: Any) -> date:
    value = _typed(name, Day, default)
    first, wiring = _wired(name, value)
    st.date_input(label, first, **_CALENDAR, **wiring, **options)
    return value


def period(label: str, name: str, ends: tuple[date, ...], usual: Period, **options: Any) -> Period:
    """`ends` are the view's. There is only one while the user is picking the other."""
    value = period_of(ends, usual)
    first, wiring = _wired(name, ends if len(ends) == 1 else (value.first, value.last))
    st.date_input(label, first, **_CALENDAR, **wiring, **options)
    return value


def warn_missing(label: str, name: str, missing: Sequence[str], rest: Sequence[object]) -> None:
    """Stays until the user drops what is missing, so that no one takes the figures for its own."""
    asked = listed(f"“{shorten(each, 60)}”" for each in missing)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            md(f"{label}: this link asks for {asked}, which this project does not have.")
            + " The page is shown without that choice.",
            icon=":material/link_off:",
        )
        st.button(
            "Drop it", f"drop_{name}", on_click=change_view, kwargs={name: list(rest) or None}
        )


def _wired(name: str, value: T) -> tuple[T, dict[str, Any]]:
    return showing(name, value, lambda new: change_view(**{name: new}))


def _asked(name: str) -> list[str]:
    return list(dict.fromkeys(current_view().address.get(name, ())))


def _one_of(name: str, titles: Mapping[T, str], default: T | None = None) -> T:
    asked = _asked(name)
    chosen = (each for each in titles if str(each) in asked)
    return next(chosen, default or next(iter(titles)))


def _typed(name: str, kind: Any, default: T) -> T:
    if not (asked := _asked(name)):
        return default
    try:
        value: T = TypeAdapter(kind).validate_python(asked[-1])
    except ValidationError:
        st.warning(unread_text([name]), icon=":material/link_off:")
        return default
    return value


def unread_text(names: Sequence[str]) -> str:
    return md(f"Part of this link could not be read, and is left out: {listed(names)}.")
