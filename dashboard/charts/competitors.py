"""The leaderboard as interval bars."""

import math
from collections.abc import Sequence
from typing import Literal

import plotly.graph_objects as go

from howoften.core.stats.intervals import Interval
from howoften.core.stats.leaderboard import Standing
from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.palette import BRAND, QUIET, VERDICT_MARKS, Mark
from howoften.dashboard.sentences.competitors import rank_text, standing_text
from howoften.data.analysis.competitors import BrandRow

Measure = Literal["named", "share_of_voice", "first_place", "mean_rank"]

STANDING_MARKS: dict[Standing, Mark] = {
    "ahead": VERDICT_MARKS["up"],
    "behind": VERDICT_MARKS["down"],
    "too_close": QUIET._replace(symbol="diamond", glyph="◆"),
    "insufficient": VERDICT_MARKS["insufficient"],
}


def leaderboard_bars(brand: str, entries: Sequence[BrandRow], measure: Measure) -> go.Figure:
    """Only `named` shows the standings, since that is what they are about."""
    if measure == "mean_rank":
        return _rank_bars(entries)
    bars = []
    for entry in entries:
        mark, note = _plain_mark(entry), ""
        if entry.against is None:
            note = "Your brand"
        elif measure == "named":
            mark, note = STANDING_MARKS[entry.against.standing], standing_text(brand, entry.against)
        bars.append(Bar(entry.name, getattr(entry, measure), mark, note=note))
    return interval_bars(bars)


def _plain_mark(entry: BrandRow) -> Mark:
    return QUIET if entry.against else BRAND


def _rank_bars(entries: Sequence[BrandRow]) -> go.Figure:
    """The same bars, with the axis relabelled from first place to last."""
    ranks = [entry.mean_rank for entry in entries]
    last = max([2, *(math.ceil(rank.value + 0.5) for rank in ranks if rank)])

    def at(place: float) -> float:
        return min((place - 1) / (last - 1), 1.0)

    bars = [
        Bar(
            entry.name,
            Interval(at(rank.value), at(max(rank.low, 1)), at(rank.high), rank.n) if rank else None,
            _plain_mark(entry),
        )
        for entry, rank in zip(entries, ranks, strict=True)
    ]
    places = range(1, last + 1, math.ceil(last / 12))
    return interval_bars(bars).update_layout(
        xaxis={
            "tickvals": [at(each) for each in places],
            "ticktext": [f"#{each}" for each in places],
        },
        yaxis2={"ticktext": [rank_text(rank) for rank in ranks]},
    )
