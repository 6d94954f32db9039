"""The pages that the answers give for what they say, and whether those pages bear it out."""

import html

import streamlit as st

from howoften.core.urls import safe_link
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import markup, md
from howoften.dashboard.sentences import said as words
from howoften.dashboard.sentences.words import count, dotted, shorten
from howoften.dashboard.tables.said import PAGES, page_rows
from howoften.dashboard.views.what_they_say.quotes import read_button, show_quote
from howoften.dashboard.widgets.forms import form, saved
from howoften.dashboard.widgets.tables import download, page_of
from howoften.data.analysis.said.backing import BackingPage, pages_behind
from howoften.data.analysis.said.sample import Quote
from howoften.data.analysis.said.summary import Said
from howoften.data.store import notes

PAGES_PER_PAGE = 6
PAGES_PER_CLAIM = 8
SUPPORT_WORDS = {None: "Not checked", True: "Supports it", False: "Does not"}
CHECKED_WORDS: dict[bool | None, str] = {True: "checked: it says so", False: "checked: it does not"}


def pages_tab(context: Context, found: Said) -> None:
    backing = context.load(pages_behind, found.quotes)
    if not backing.answers:
        st.markdown(
            md(f"The answers name {found.brand} only in passing, so no source is tied to it.")
        )
        return
    st.markdown(md(words.backing_sentence(backing, f"words on {found.brand}")))
    if not backing.pages:
        context.link("sources", "See the sources that whole answers cite")
        return
    cards = st.container(gap="xsmall")
    for page in backing.pages[page_of(len(backing.pages), PAGES_PER_PAGE, "backing")]:
        with cards.container(border=True, gap="xxsmall"):
            _link(page)
            show_quote(page.quotes[0], words.quote_origin(page.quotes[0]))
            read_button(context, f"Answers that rest on {page.name}", page.quotes, page.name)
    download(PAGES.keyed(page_rows(backing)), "pages-behind", PAGES, simulated=found.simulated)


def rests_on(
    context: Context, found: Said, claim: str, quotes: tuple[Quote, ...], name: str = ""
) -> None:
    """The pages behind one claim or objection, looked up only once the reader asks."""
    name = f"pages_{found.brand}_{name or claim}"
    panel = st.expander("Where it comes from", type="compact", key=name, on_change="rerun")
    if not panel.open:
        return
    backing = context.load(pages_behind, quotes)
    panel.markdown(md(words.backing_sentence(backing, "this")))
    if not backing.pages:
        return
    stored = backing.pages[:PAGES_PER_CLAIM], found.notes.checks.get(claim, {})
    with panel:
        if context.may_edit:
            _check_form(context, found, claim, name, stored)
            return
        pages, checks = stored
        for page in pages:
            _link(page, CHECKED_WORDS.get(checks.get(page.name), ""))


def _check_form(
    context: Context,
    found: Said,
    claim: str,
    name: str,
    stored: tuple[list[BackingPage], dict[str, bool]],
) -> None:
    with form(context, f"check_{name}", stored) as checking:
        pages, before = checking.stored
        choices, after = list(SUPPORT_WORDS), {}
        for page in pages:
            with st.container(gap=None):
                _link(page)
                after[page.name] = st.radio(
                    md(f"Does {page.name} support it?"),
                    choices,
                    choices.index(before.get(page.name)),
                    format_func=SUPPORT_WORDS.__getitem__,
                    horizontal=True,
                    label_visibility="collapsed",
                )
        if checking.submitted("Save what you found"):
            changed = {page: now for page, now in after.items() if now != before.get(page)}
            notes.check_pages(context.db, context.scope.project_id, found.brand, claim, changed)
            saved("Saved.")


def _link(page: BackingPage, remark: str = "") -> None:
    name = f"<b>{markup(shorten(page.name, 90))}</b>"
    if address := safe_link(page.source):
        name = (
            f'<a href="{html.escape(address)}" target="_blank" rel="noopener noreferrer">{name}</a>'
        )
    line = dotted(name, count(page.answers, "answer"), remark)
    st.html(f'<div class="answer"><p>{line}</p></div>')
