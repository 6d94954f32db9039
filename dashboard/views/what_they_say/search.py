"""Searching the answers, with the words marked."""

from itertools import pairwise

import streamlit as st

from howoften.core.reading.search import LONGEST_SEARCH, MarkedText, Search
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import answer_html, markup, md
from howoften.dashboard.sentences.search import search_sentence
from howoften.dashboard.sentences.words import dotted, moment_text, place, shorten
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.tables import page_of
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.search import Hit, hits, search

ANSWERS_PER_PAGE = 8


def search_tab(context: Context) -> None:
    typed = inputs.text(
        "Search the answers",
        "words",
        placeholder="Words that an answer must all hold, such as: free trial",
        icon=":material/search:",
        max_chars=LONGEST_SEARCH,
    )
    if not typed.strip():
        return
    with refusals():
        with st.spinner("Searching…"):
            found = context.load(search, typed)
        st.markdown(md(search_sentence(found, typed)))
        cards = st.container(gap="xsmall")
        shown = found.run_ids[page_of(len(found.run_ids), ANSWERS_PER_PAGE, "found")]
        for hit in context.load(hits, typed, shown):
            with cards.container(border=True, gap="xxsmall"):
                _show(hit, Search(typed))


def _show(hit: Hit, wanted: Search) -> None:
    run, text = hit.run, hit.run.answer or ""
    where = place({"engine": run.engine, "market": run.market})
    st.caption(md(dotted(moment_text(hit.when), where, shorten(run.prompt, 140))))
    st.html(f'<div class="answer" dir="auto"><p>{_marked(hit.excerpt)}</p></div>')
    with st.expander("The whole answer", type="compact"):
        st.html(f'<div class="answer" dir="auto">{answer_html(text, wanted.marks(text))}</div>')


def _marked(excerpt: MarkedText) -> str:
    text, edges = excerpt.text, [edge for span in excerpt.marks for edge in span]
    pieces = (markup(text[start:end]) for start, end in pairwise([0, *edges, len(text)]))
    return "".join(f"<mark>{piece}</mark>" if at % 2 else piece for at, piece in enumerate(pieces))
