"""Sentences on a page. These take plain text and escape it."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from howoften.core.errors import HowoftenError
from howoften.core.records import Progress
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.remedies import refusal_text
from howoften.data.store.restricted import AccessEnded


def lead(sentence: str, detail: str = "") -> None:
    """The page's answer, and a quieter line on what it rests on. One to a page."""
    with st.container(gap="xxsmall"):
        st.container(key="lead").markdown(md(sentence))
        if detail:
            st.caption(md(detail))


def section(title: str, detail: str = "") -> None:
    st.space("xxsmall")
    with st.container(gap=None):
        st.subheader(md(title), anchor=False)
        if detail:
            st.caption(md(detail))


def note(sentence: str) -> None:
    """Something to bear in mind when reading the page."""
    st.info(md(sentence), icon=":material/info:")


def method(*paragraphs: str) -> None:
    """The place for statistics."""
    expander = st.expander("How this is worked out", icon=":material/functions:")
    for paragraph in paragraphs:
        expander.markdown(md(paragraph))


@contextmanager
def refusals() -> Iterator[None]:
    """Show a refusal where it happens, and go on with the page."""
    try:
        yield
    except AccessEnded:
        st.rerun()  # The whole app, so that the page behind a dialog goes too.
    except HowoftenError as refusal:
        st.error(md(refusal_text(refusal)), icon=":material/error:")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    bar = st.progress(0.0, md(label))
    try:
        yield lambda share: bar.progress(min(max(share, 0.0), 1.0), md(label))
    finally:
        bar.empty()
