"""How often the brand is named, whether that moved, and where to work next."""

import streamlit as st

from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.palette import CLASS_MARKS, VERDICT_MARKS
from howoften.dashboard.sentences import change as change_words
from howoften.dashboard.sentences import rates as words
from howoften.dashboard.sentences.words import group_label, joined, rate_text
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.breaches import show_breaches
from howoften.dashboard.widgets.cells import cell_bars
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.text import lead, method, note, refusals, section
from howoften.dashboard.widgets.trend import show_trend
from howoften.data.analysis.answers import Which
from howoften.data.analysis.change import changes
from howoften.data.analysis.rates import Rates, rates

CELLS_SHOWN = 5


def show(context: Context) -> None:
    found = context.load(rates)
    lead(words.headline_sentence(found), words.basis_sentence(found))
    if not found.overall:
        context.link("prompts", "See each prompt")
        return
    if not found.cells["mentions"].any():
        note(
            f"No answer names {found.brand}. If answers spell it another way, add that as an alias."
        )
        context.link("brands", "Edit the brand")
    show_breaches(context)
    if found.snapshot:
        note(words.SNAPSHOT)
    with refusals():
        _movement(context, found)
    _classes(context, found)
    _groups(context, found)
    _next_steps(context, found)
    method(words.rates_method(found))


def _movement(context: Context, found: Rates) -> None:
    periods = context.periods()
    if periods is None or found.span is None:
        return
    compared = context.load(changes, periods)
    mark = VERDICT_MARKS[compared.overall.verdict]
    with st.container(border=True):
        with st.container(gap="xxsmall"):
            sentence = md(change_words.verdict_sentence(compared))
            st.markdown(f':color[{mark.glyph}]{{foreground="{mark.colour}"}} **{sentence}**')
            details = [f"{change_words.periods_text(periods)}.", *change_words.caveats(compared)]
            st.caption(md(" ".join(details)))
        show_trend(context, min(found.span.first, periods.before.first), found.span.last)


def _classes(context: Context, found: Rates) -> None:
    section("Where you stand", f"{words.classes_sentence(found)} {words.CELL_MEANING}")
    meanings = words.class_meanings(found.thresholds)
    for column, (name, (number, of_which)) in zip(
        st.columns(4, border=True), words.class_counts(found).items(), strict=True
    ):
        mark = CLASS_MARKS[name]
        with column.container(gap="xxsmall"):
            st.metric(
                f':color[{mark.glyph}]{{foreground="{mark.colour}"}} {name.capitalize()}', number
            )
            st.caption("  \n".join(filter(None, [meanings[name], of_which and f"**{of_which}**"])))
            if st.button("See them →", key=f"see_{name}", type="tertiary", disabled=not number):
                context.open("prompts", classes=name, probable=None, prompts_search=None)
    if doubts := joined(words.probable_sentence(found), words.persistence_sentence(found)):
        st.caption(md(doubts))


def _groups(context: Context, found: Rates) -> None:
    rows = [
        (grouping, name, rate)
        for grouping in ("engine", "market")
        if len(found.groups[grouping]) > 1
        for name, rate in found.groups[grouping].items()
    ]
    if not rows:
        return

    def open_group(row: int) -> None:
        grouping, name, rate = rows[row]
        cells = found.headline_cells
        which = Which(cell_ids=tuple(cells.loc[cells[grouping] == name, "cell_id"].tolist()))
        open_answers(context, group_label(grouping, name), which, detail=rate_text(rate))

    section(
        "By " + " and ".join(dict.fromkeys(row[0] for row in rows)),
        "Click a row to read its answers.",
    )
    bars = [Bar(group_label(grouping, name), rate) for grouping, name, rate in rows]
    plot(interval_bars(bars), "groups", alt="The rate by engine and market", on_pick=open_group)


def _next_steps(context: Context, found: Rates) -> None:
    if not (contested := found.worth_working_on).empty:
        section(
            "Worth working on",
            "Contested prompts, where the assistants have not made up their minds.",
        )
        cell_bars(context, contested.drop_duplicates("prompt").head(CELLS_SHOWN), "contested")
    with st.container(horizontal=True):
        context.link("prompts", "See every prompt")
        context.link("changes", "See what changed")
        context.link("planner", "Price a proper pilot")
