"""The leaderboard as interval bars."""

import math
from collections.abc import Sequence
from typing import Literal

from howoften.core.stats.intervals import Interval
from howoften.core.stats.leaderboard import Standing
from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.charts.rows import RowChart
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


def leaderboard_bars(brand: str, entries: Sequence[BrandRow], measure: Measure) -> RowChart:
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


def _rank_bars(entries: Sequence[BrandRow]) -> RowChart:
    """The same bars, with the axis relabelled from first place to last."""
    ranks = [entry.mean_rank for entry in entries]
    last = max([2, *(math.ceil(rank.value + 0.5) for rank in ranks if rank)])

    def at(place: float) -> float:
        return min((place - 1) / (last - 1), 1.0)

    def bar(entry: BrandRow) -> Bar:
        if (rank := entry.mean_rank) is None:
            return Bar(entry.name, None)
        scaled = Interval(at(rank.value), at(max(rank.low, 1)), at(rank.high), rank.n)
        figure, _, evidence = rank_text(rank).partition(" ")
        return Bar(entry.name, scaled, _plain_mark(entry), figure=(figure, evidence.strip("()")))

    places = range(1, last + 1, math.ceil(last / 6))
    return interval_bars(list(map(bar, entries)), {at(each): f"#{each}" for each in places})
