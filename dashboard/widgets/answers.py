"""The answers behind a number, with the brand marked and a form to review each."""

import html
from dataclasses import replace
from typing import Any, get_args

import streamlit as st

from howoften.core.records import Correction, Recommendation, Sentiment, Source
from howoften.core.urls import locate, safe_link
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import answer_html, markup, md
from howoften.dashboard.sentences.rates import STATUS_WORDS
from howoften.dashboard.sentences.words import (
    NOT_MEASURED,
    count,
    dotted,
    moment_text,
    place,
    shorten,
)
from howoften.dashboard.widgets.tables import page_of
from howoften.dashboard.widgets.tabs import switch
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.answers import ScoredAnswer, Which, find_answers, read_answers
from howoften.data.analysis.scope import Scope
from howoften.data.store.reviews import save_review

ANSWERS_PER_PAGE = 5
LABEL_SOURCES = {
    "review": "reviewed",
    "imported": "from the file",
    "model": "model-labelled",
    "rules": "by rules",
}


@st.dialog("Answers", width="large", on_dismiss="rerun")
def open_answers(
    context: Context, title: str, which: Which, *, detail: str = "", scope: Scope | None = None
) -> None:
    """`title` and `detail` are plain text. `scope` replaces the page's own."""
    scope = scope or context.scope
    st.markdown(f"**{md(title)}**" + (f"  \n{md(detail)}" if detail else ""))
    kinds = {"All": which}
    if which.named is None and not which.excluded:
        kinds["Named"] = replace(which, named=True)
        kinds["Not named"] = replace(which, named=False)
        kinds["Excluded"] = replace(which, excluded=True)
    with refusals():
        found = {
            kind: context.load(find_answers, each, scope=scope) for kind, each in kinds.items()
        }
        offered = {kind: f"{kind} ({len(ids):,})" for kind, ids in found.items() if ids}
        if not offered:
            st.caption("There are no such answers in this period.")
            return
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            kind = switch("Show", offered)
            ids = found[kind]
            shown = tuple(ids[page_of(len(ids), ANSWERS_PER_PAGE, "answers")])
        for answer in context.load(read_answers, shown, scope=scope):
            with st.container(border=True):
                show_answer(answer)
                if answer.run.status == "ok":
                    _review_form(context, answer)


def show_answer(answer: ScoredAnswer) -> None:
    run = answer.run
    where = place({"engine": run.engine, "market": run.market})
    st.markdown(" ".join(_badges(answer)))
    st.caption(md(dotted(moment_text(answer.when), where, run.model, shorten(run.prompt, 140))))
    if run.answer:
        body = answer_html(run.answer, answer.own_spans, answer.other_spans)
    elif run.status == "ok":
        names = ", ".join(run.brands or run.entities) or "none"
        body = f"<p>The text was not kept. Brands listed: {markup(names)}.</p>"
    else:
        body = f"<p>{markup(run.error or 'There is no answer.')}</p>"
    if run.citations:
        links = " · ".join(dict.fromkeys(map(_link, run.citations)))
        body += f'<p class="sources">{count(len(run.citations), "source")}: {links}</p>'
    st.html(f'<div class="answer" dir="auto">{body}</div>')
    if answer.review.note:
        st.markdown(f":material/sticky_note_2: {md(answer.review.note)}")


def _badges(answer: ScoredAnswer) -> list[str]:
    mention, badges = answer.mention, [":violet-badge[Simulated]"] * answer.run.simulated
    if answer.run.status != "ok":
        return [f":gray-badge[Excluded: {STATUS_WORDS[answer.run.status]}]", *badges]
    reviewed = " (reviewed)" * (answer.review.named is not None)
    if answer.abstained and answer.abstained_source:
        badges.append(f":gray-badge[Declined to answer ({LABEL_SOURCES[answer.abstained_source]})]")
    if mention is None:
        return [f":gray-badge[:material/close: Not named{reviewed}]", *badges]
    for name, label, source in (
        ("Recommendation", mention.recommendation, mention.recommendation_source),
        ("Sentiment", mention.sentiment, mention.sentiment_source),
    ):
        value = f"{label} ({LABEL_SOURCES[source]})" if label and source else NOT_MEASURED
        badges.append(f":gray-badge[{name}: {value}]")
    return [
        f":green-badge[:material/check: Named{reviewed}, rank {mention.rank} of known brands]",
        *badges,
    ]


def _link(source: Source) -> str:
    name, address = (
        markup(locate(source).domain or source.title or "unknown site"),
        safe_link(source),
    )
    if address is None:
        return name
    attributes = f'href="{html.escape(address)}" title="{html.escape(source.title or "")}"'
    return f'<a {attributes} target="_blank" rel="noopener noreferrer">{name}</a>'


def _review_form(context: Context, answer: ScoredAnswer) -> None:
    choices: dict[str, tuple[str, tuple[Any, ...]]] = {
        "named": (f"Names {md(answer.brand)}", (True, False)),
        "recommendation": ("Recommendation", get_args(Recommendation)),
        "sentiment": ("Sentiment", get_args(Sentiment)),
        "abstained": ("Declined to answer", (True, False)),
    }
    words = {None: "as scored", True: "yes", False: "no"}
    prefix = f"review_{answer.id}_{answer.brand}_"

    def save() -> None:
        values = {field: st.session_state[prefix + field] for field in (*choices, "note")}
        with refusals():
            save_review(
                context.db, context.scope.project_id, answer.id, Correction(answer.brand, **values)
            )

    with st.expander("Correct this or leave a note", type="compact"), st.form(prefix, border=False):
        with st.container(horizontal=True):
            for field, (label, values) in choices.items():
                options = [None, *values]
                st.selectbox(
                    label,
                    options,
                    options.index(getattr(answer.review, field)),
                    format_func=lambda value: words.get(value, value),
                    placeholder=words[None],
                    key=prefix + field,
                )
        st.text_input("Note", answer.review.note, key=prefix + "note")
        st.form_submit_button("Save review", on_click=save)
