"""Forms that show what is stored and cannot lose a save."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, NoReturn, TypeVar

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.widgets.text import refusals

T = TypeVar("T")
_SAVED = "saved"


@dataclass(frozen=True)
class Form(Generic[T]):
    key: str
    stored: T
    """Take every default and option from this, and give the widgets no keys."""

    def submitted(self, label: str, **options: Any) -> bool:
        return st.form_submit_button(label, key=f"submit_{self.key}", **options)


@contextmanager
def form(context: Context, name: str, stored: T, **options: Any) -> Iterator[Form[T]]:
    """A form of this project's. End a save with `saved`; a refusal is shown below the form.

    Streamlit knows a widget by its default, and drops what was typed in one whose default has
    changed. So the run that submits a form gets the `stored` from which it was drawn.
    """
    key = f"{name}_{context.scope.project_id}"
    if not st.session_state.get(f"submit_{key}"):
        st.session_state[f"stored_{key}"] = stored
    with st.form(key, **{"border": False, **options}), refusals():
        yield Form(key, st.session_state.get(f"stored_{key}", stored))


def saved(sentence: str) -> NoReturn:
    """Say so, and draw the page again from what is now stored."""
    st.session_state[_SAVED] = sentence
    st.rerun()


def confirm_save() -> None:
    """On the run after `saved`, since a rerun drops what has not been sent yet."""
    if sentence := st.session_state.pop(_SAVED, None):
        st.toast(md(sentence))
