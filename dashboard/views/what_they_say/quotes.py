"""Quotes, and the way from them to the whole answers."""

from collections.abc import Sequence

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import markup
from howoften.dashboard.sentences.words import shorten
from howoften.dashboard.widgets.answers import open_answers
from howoften.data.analysis.answers import Which
from howoften.data.analysis.said.sample import Quote, run_ids

LONGEST_QUOTE = 360


def show_quote(quote: Quote, under: str = "") -> None:
    words = f"<p>“{markup(shorten(quote.text, LONGEST_QUOTE))}”"
    words += f'<br><span class="sources">{markup(under)}</span>' * bool(under)
    st.html(f'<div class="answer" dir="auto">{words}</p></div>')


def read_button(context: Context, title: str, quotes: Sequence[Quote], key: str) -> None:
    ids = run_ids(quotes)
    label = "Read the answer" if len(ids) == 1 else f"Read the {len(ids):,} answers"
    if st.button(label, key=f"read_{key}", icon=":material/chat:", type="tertiary"):
        open_answers(context, title, Which(run_ids=ids, named=True))
