"""Interval bars: a dot for each rate on a bar for its likely range, with the figures beside it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from howoften.core.stats.intervals import Interval
from howoften.dashboard.charts.rows import (
    RowChart,
    block,
    figure_line,
    glyph,
    line,
    pickable,
    track,
)
from howoften.dashboard.escaping import markup
from howoften.dashboard.palette import BRAND, QUIET, Mark
from howoften.dashboard.sentences.words import NOT_MEASURED, evidence, percent, rate_text


@dataclass(frozen=True)
class Bar:
    """One row. All text is plain; it is escaped here."""

    label: str
    rate: Interval | None
    mark: Mark = BRAND
    detail: str = ""
    """A quieter line under the label."""
    note: str = ""
    """A line beside the figures, such as the class or the verdict."""
    earlier: Interval | None = None
    """The same rate in an earlier period, drawn in grey above."""
    group: str = ""
    """A heading, written once above neighbouring rows that share it."""
    figure: tuple[str, str] | None = None
    """The figure and its evidence in words, where `rate` is not a share."""


PERCENTS = {share: f"{share:.0%}" for share in (0, 0.25, 0.5, 0.75, 1)}


def interval_bars(bars: Sequence[Bar], ticks: Mapping[float, str] = PERCENTS) -> RowChart:
    """A click anywhere on a row gives its position."""
    labels = (f'<span style="left:{at:.2%}">{markup(text)}</span>' for at, text in ticks.items())
    rows, group = [block("row axis", block("track", *labels))], ""
    for number, bar in enumerate(bars):
        if bar.group != group:
            rows.append(line(group := bar.group, "group"))
        marks = [
            (rate, mark) for rate, mark in ((bar.earlier, QUIET), (bar.rate, bar.mark)) if rate
        ]
        label = block("label", line(bar.label), line(bar.detail, "quiet"))
        rows.append(pickable(number, "row", label, track(*marks), block("figures", *_figures(bar))))
    short = max((len(text) for bar in bars for text in (bar.label, bar.detail)), default=0) <= 40
    quarters = " quarters" * (ticks is PERCENTS)
    return RowChart(block(f"bars{' short' * short}{quarters}", *rows))


def _figures(bar: Bar) -> Iterator[str]:
    if bar.earlier:
        yield line(f"was {rate_text(bar.earlier)}", "quiet")
    if bar.rate:
        yield figure_line(*(bar.figure or (percent(bar.rate.value), evidence(bar.rate))))
    else:
        yield line(NOT_MEASURED)
    if bar.note:
        yield block("", glyph(bar.mark), markup(bar.note))
