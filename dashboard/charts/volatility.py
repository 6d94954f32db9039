"""Each volatility metric, with the two designs side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from howoften.core.records import Design
from howoften.core.stats.volatility.metrics import Metric, Pooled, is_share
from howoften.dashboard.charts.rows import RowChart, block, figure_line, line, pickable, track
from howoften.dashboard.palette import BRAND
from howoften.dashboard.sentences.volatility import (
    DESIGN_WORDS,
    METRIC_WORDS,
    figure_basis,
    value_text,
)
from howoften.dashboard.sentences.words import NOT_MEASURED


def metric_panels(
    overall: Mapping[Design, Mapping[Metric, Pooled | None]], metrics: Sequence[Metric]
) -> RowChart:
    """Shares are drawn from 0% to 100%. A click gives `row * designs + column`."""
    rows = [block("metric heads", block(""), *(line(DESIGN_WORDS[design]) for design in overall))]
    for row, metric in enumerate(metrics):
        words = METRIC_WORDS[metric]
        panels = (
            pickable(
                number,
                "panel",
                line(DESIGN_WORDS[design], "design quiet"),
                _figure(metric, figures[metric]),
            )
            for number, (design, figures) in enumerate(overall.items(), row * len(overall))
        )
        label = block("label", line(words.name), line(words.meaning, "quiet"))
        rows.append(block("metric", label, *panels))
    return RowChart(block("metrics quarters", *rows))


def _figure(metric: Metric, found: Pooled | None) -> str:
    if found is None:
        return line(NOT_MEASURED, "quiet")
    drawn = found if found.bounded else replace(found, low=found.value, high=found.value)
    words = figure_line(value_text(metric, found.value), figure_basis(metric, found))
    return words + track((drawn, BRAND)) * is_share(metric)
