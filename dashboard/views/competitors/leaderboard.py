"""The tracked brands side by side: how often, how early and how warmly each is named."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.charts.competitors import Measure, leaderboard_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.palette import BRAND, QUIET
from howoften.dashboard.sentences import competitors as words
from howoften.dashboard.sentences.words import listed
from howoften.dashboard.tables.results import LEADERBOARD
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.answers import LABEL_SOURCES, open_answers
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import download, page_of, table
from howoften.data.analysis.answers import Which
from howoften.data.analysis.competitors import (
    BrandRow,
    Leaderboard,
    Tone,
    answers_naming,
    competitors,
    tones,
)

BRANDS_PER_PAGE = 12
MEASURES: dict[Measure, str] = {
    "named": "How often",
    "share_of_voice": "Share of voice",
    "first_place": "First place",
    "mean_rank": "Mean rank",
}


def leaderboard(context: Context, board: Leaderboard) -> None:
    titles: dict[Measure | Literal["table"], str] = dict([*MEASURES.items(), ("table", "Table")])
    view = inputs.pick_button("Measure", "measure", titles)
    if view == "table":
        table(
            LEADERBOARD.in_words(board.table(), *LEADERBOARD.brief, "lead"),
            "competitors-in-words",
            on_pick=lambda row: _open_entry(context, board.entries[row], "named"),
            simulated=board.simulated,
        )
        return
    chart = st.container()
    shown = board.entries[page_of(len(board.entries), BRANDS_PER_PAGE, "brands")]
    with chart:
        plot(
            leaderboard_bars(board.brand, shown, view),
            "leaderboard",
            alt=f"{MEASURES[view]} for each brand, with its likely range",
            on_pick=lambda row: _open_entry(context, shown[row], view),
        )
    shape = LEADERBOARD.without("positive_share")
    download(board.table(), "competitors", shape, simulated=board.simulated)


def _open_entry(context: Context, entry: BrandRow, measure: Measure) -> None:
    first = measure == "first_place"
    open_answers(
        context,
        f"Answers that name {entry.name}{' first' * first}",
        Which(run_ids=context.load(answers_naming, entry.name, first)),
        detail=words.head_to_head_sentence(context.scope.brand or "", entry),
        scope=replace(context.scope, brand=entry.name),
    )


def sentiment(context: Context) -> None:
    found = context.load(tones)
    own = next(tone for tone in found if tone.name == context.scope.brand)
    st.markdown(md(words.tone_sentence(own)))
    if not any(tone.positive for tone in found):
        st.caption("Labels come from reviews, the imported file, or rules that read English.")
        return

    def open_tone(row: int) -> None:
        name = found[row].name
        title, detail = f"Answers that name {name}", words.tone_sentence(found[row])
        scope = replace(context.scope, brand=name)
        open_answers(context, title, Which(named=True), detail=detail, scope=scope)

    bars = [
        Bar(tone.name, tone.positive, BRAND if tone is own else QUIET, _labels_text(tone))
        for tone in found
    ]
    plot(interval_bars(bars), "tones", alt="Each brand's positive share", on_pick=open_tone)
    board, shape = context.load(competitors), LEADERBOARD.only("name", "positive_share")
    download(board.table(found), "sentiment", shape, simulated=board.simulated)


def _labels_text(tone: Tone) -> str:
    counts = [f"{n:,} {label}" for label, n in sorted(tone.labels.items(), reverse=True)]
    counts += [f"{tone.unlabelled:,} not measured"] * bool(tone.unlabelled)
    sources = listed(LABEL_SOURCES[source] for source in tone.label_sources)
    return ", ".join(counts) + (f" ({sources})" if sources else "")
