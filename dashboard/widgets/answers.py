"""The answers behind a number, with the brand marked and a form to review each."""

import html
from dataclasses import replace
from typing import Any, get_args

import streamlit as st

from howoften.core.reading.links import sources_of
from howoften.core.records import Correction, Recommendation, Sentiment, Source
from howoften.core.urls import locate, safe_link
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import answer_html, markup, md
from howoften.dashboard.sentences.rates import STATUS_WORDS, class_text
from howoften.dashboard.sentences.words import (
    NOT_MEASURED,
    count,
    dotted,
    moment_text,
    place,
    rate_text,
    shorten,
)
from howoften.dashboard.widgets.tables import page_of
from howoften.dashboard.widgets.tabs import switch
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.answers import ScoredAnswer, Which, find_answers, read_answers
from howoften.data.analysis.figures import figure_in
from howoften.data.analysis.rates import rates
from howoften.data.analysis.scope import Scope
from howoften.data.store.brands import brand_called
from howoften.data.store.projects import revision_of
from howoften.data.store.reviews import save_review

ANSWERS_PER_PAGE = 5
_KIND = "answers_kind"
LABEL_SOURCES = {
    "review": "reviewed",
    "imported": "from the file",
    "model": "model-labelled",
    "rules": "by rules",
}


@st.dialog("Answers", width="large", on_dismiss=lambda: st.session_state.pop(_KIND, None))
def open_answers(
    context: Context, title: str, which: Which, *, detail: str = "", scope: Scope | None = None
) -> None:
    """`title` and `detail` are plain text. `scope` replaces the page's own.

    Tabs, marks, badges and corrections are about the scope's brand.
    """
    scope = scope or context.scope
    kinds = {"All": which}
    # To split by a name that is not tracked, every answer in the scope would have to be read.
    tracked = brand_called(context.brands, scope.brand or "")
    if tracked and which.named is None and not which.excluded:
        kinds["Named"] = replace(which, named=True)
        kinds["Not named"] = replace(which, named=False)
        kinds["Excluded"] = replace(which, excluded=True)
    with refusals():
        found = {
            kind: context.load(find_answers, each, scope=scope) for kind, each in kinds.items()
        }
        if context.project and context.project.revision != revision_of(
            context.db, scope.project_id
        ):
            detail = _detail_now(context, scope, which, found)
        st.markdown(f"**{md(title)}**" + (f"  \n{md(detail)}" if detail else ""))
        offered = {kind: f"{kind} ({len(ids):,})" for kind, ids in found.items() if ids}
        if not offered:
            st.caption("There are no such answers in this period.")
            return
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            kind = _choose_kind(offered)
            ids = found[kind]
            shown = tuple(ids[page_of(len(ids), ANSWERS_PER_PAGE, "answers")])
        for answer in context.load(read_answers, shown, scope=scope):
            with st.container(border=True):
                show_answer(answer)
                if answer.run.status == "ok" and context.may_edit:
                    _review_form(context, answer)


def _detail_now(context: Context, scope: Scope, which: Which, found: dict[str, list[int]]) -> str:
    """After a correction, the figures that the dialog was opened with no longer hold."""
    if which.cell_ids and len(which.cell_ids) == 1 and scope == context.scope:
        cells = context.load(rates).cells
        for cell in cells[cells["cell_id"] == which.cell_ids[0]].to_dict("records"):
            return f"{place(cell)}: {rate_text(figure_in(cell))}. {class_text(cell)}."
    if "Named" not in found:
        return ""
    answers = count(len(found["All"]), "answer")
    return f"{scope.brand} is now named in {len(found['Named']):,} of {answers}."


def _choose_kind(offered: dict[str, str]) -> str:
    """A correction changes the counts, and so the buttons. The same kind stays on."""
    last = st.session_state.get(_KIND)
    first = last if last in offered else next(iter(offered))
    kind = switch("Show", offered, default=first, key=f"{_KIND}_{[*offered.values()]}")
    st.session_state[_KIND] = kind
    return kind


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
    if cited := sources_of(run):
        links = " · ".join(dict.fromkeys(map(_link, cited)))
        body += f'<p class="sources">{count(len(cited), "source")}: {links}</p>'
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
        return [
            f":gray-badge[:material/close: Does not name {md(answer.brand)}{reviewed}]",
            *badges,
        ]
    for name, label, source in (
        ("Recommendation", mention.recommendation, mention.recommendation_source),
        ("Sentiment", mention.sentiment, mention.sentiment_source),
    ):
        value = f"{label} ({LABEL_SOURCES[source]})" if label and source else NOT_MEASURED
        badges.append(f":gray-badge[{name}: {value}]")
    return [
        f":green-badge[:material/check: Names {md(answer.brand)}{reviewed}, "
        f"rank {mention.rank} of known brands]",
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
