"""Cited sites and pages: their rates, their changes and whose domains they are."""

from collections.abc import Sequence

import streamlit as st

from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.palette import BRAND, QUIET, VERDICT_MARKS, Mark
from howoften.dashboard.sentences import sources as words
from howoften.dashboard.sentences.change import verdict_text
from howoften.dashboard.sentences.words import dotted, rate_text
from howoften.dashboard.tables.results import cited_sources
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.periods import choose_periods
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import download, page_of
from howoften.data.analysis.answers import Which
from howoften.data.analysis.queries.cited import Level, Owner
from howoften.data.analysis.scope import Scope
from howoften.data.analysis.sources import Sources, answers_citing, answers_citing_owner, sources

SOURCES_PER_PAGE = 8
OWNER_MARKS: dict[Owner, Mark] = {
    "own": BRAND._replace(symbol="star", glyph="★"),
    "competitor": VERDICT_MARKS["down"]._replace(symbol="square", glyph="■"),
    "third_party": QUIET,
}


def source_bars(context: Context, found: Sources) -> None:
    bars = [
        Bar(
            each.name,
            each.cited,
            OWNER_MARKS[each.owner],
            dotted(words.owner_text(each), words.searched_text(found, each)),
        )
        for each in found.top
    ]
    _paged_bars(context, found.level, bars, "sources", context.scope)
    shape = cited_sources(found).only(
        "name", "owner", "brand", "citing", "rate", "citing_searched", "searched"
    )
    download(found.table(), f"{found.level}s", shape, simulated=found.simulated)


def changes(context: Context, level: Level) -> None:
    found = context.load(sources, level, choose_periods(context))
    st.markdown(md(words.source_changes_sentence(found)))
    moved = [
        (each.name, each.change)
        for each in found.top
        if each.change
        and any(rate and rate.value for rate in (each.change.before, each.change.after))
    ]
    if not (found.periods and moved):
        return
    bars = [
        Bar(
            name,
            move.after,
            VERDICT_MARKS[move.verdict],
            "",
            verdict_text(move, "cited"),
            move.before,
        )
        for name, move in sorted(moved, key=lambda pair: not pair[1].real)
    ]
    both = context.scope.during(found.periods.before.first, found.periods.after.last)
    _paged_bars(context, level, bars, "source_changes", both)
    download(found.table(), f"{level}-changes", cited_sources(found), simulated=found.simulated)


def _paged_bars(
    context: Context, level: Level, bars: Sequence[Bar], name: str, scope: Scope
) -> None:
    chart = st.container()
    shown = bars[page_of(len(bars), SOURCES_PER_PAGE, name)]

    def open_source(row: int) -> None:
        source = shown[row].label
        which = Which(run_ids=context.load(answers_citing, level, source, scope=scope))
        open_answers(context, f"Answers that cite {source}", which, scope=scope)

    with chart:
        plot(
            interval_bars(shown), name, alt=f"How often each {level} is cited", on_pick=open_source
        )


def owners(context: Context, found: Sources) -> None:
    kinds = list(found.by_owner)

    def open_owner(row: int) -> None:
        owner = kinds[row]
        which = Which(run_ids=context.load(answers_citing_owner, owner))
        title = f"Answers that cite a site of this kind: {words.OWNER_WORDS[owner].lower()}"
        open_answers(context, title, which, detail=rate_text(found.by_owner[owner]))

    if len(kinds) > 1:
        st.markdown("**By each brand’s own sites**, among all answers.")
        bars = [
            Bar(words.OWNER_WORDS[kind], found.by_owner[kind], OWNER_MARKS[kind]) for kind in kinds
        ]
        plot(interval_bars(bars), "owners", alt="Citations by kind of site", on_pick=open_owner)
    if len(kinds) < len(OWNER_MARKS):
        context.link("brands", "Add each brand's sites to tell them from third parties")
