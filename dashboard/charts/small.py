"""Charts small enough to stand beside a sentence: a line of words over each bar, and no axis."""

from collections.abc import Sequence
from typing import NamedTuple

from howoften.core.stats.intervals import Interval
from howoften.dashboard.charts.rows import RowChart, block, figure_line, line, pickable
from howoften.dashboard.palette import BRAND, VERDICT_MARKS, Mark
from howoften.dashboard.sentences.words import evidence, percent, points


class Share(NamedTuple):
    """All text is plain; it is escaped here."""

    label: str
    rate: Interval
    mark: Mark = BRAND
    figure: str = ""
    """In place of the percentage and its range, for a count that has no range."""


class Contribution(NamedTuple):
    label: str
    points: float
    detail: str = ""


def share_bars(shares: Sequence[Share]) -> RowChart:
    """Bars from 0 to 100%, each with a whisker for its likely range."""
    rows = []
    for number, (label, rate, mark, figure) in enumerate(shares):
        pieces = [_piece("fill", 0, rate.value)]
        if rate.bounded and not figure:
            pieces.append(_piece("whisker", max(rate.low, 0), min(rate.high, 1)))
        figures = (figure,) if figure else (percent(rate.value), evidence(rate))
        rows.append(_row(number, label, figure_line(*figures), mark, pieces))
    return RowChart(block("small", *rows))


def contribution_bars(parts: Sequence[Contribution]) -> RowChart:
    """Gains to the right of one line and losses to its left, on one scale."""
    least, most = (pick(0, *(part.points for part in parts)) for pick in (min, max))
    width = most - least or 1
    zero, rows = -least / width, []
    for number, (label, size, detail) in enumerate(parts):
        pieces = [_piece("fill", *sorted((zero, zero + size / width))), _piece("zero", zero, zero)]
        mark = VERDICT_MARKS["up" if size > 0 else "down"]
        rows.append(
            _row(number, label, figure_line(points(size, signed=True), detail), mark, pieces)
        )
    return RowChart(block("small", *rows))


def _row(number: int, label: str, figures: str, mark: Mark, pieces: Sequence[str]) -> str:
    bar = (
        f'<div class="meter" aria-hidden="true" style="color:{mark.colour}">{"".join(pieces)}</div>'
    )
    return pickable(number, "share", block("words", line(label), figures), bar)


def _piece(kind: str, start: float, end: float) -> str:
    return f'<i class="{kind}" style="left:{start:.2%};width:{end - start:.2%}"></i>'
