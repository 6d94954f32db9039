"""Intervals as the columns of a table, and back."""

import math
from typing import Any

import pandas as pd

from howoften.core.stats.intervals import Interval


def figure_keys(name: str, prefix: str = "") -> list[str]:
    return [name, *(prefix + part for part in ("low", "high", "n"))]


def figure_columns(figure: Interval | None, name: str = "rate", prefix: str = "") -> dict[str, Any]:
    """What is not measured is NaN, so that the columns stay numeric."""
    figure = figure or Interval.unbounded(math.nan, 0)
    ends = (figure.low, figure.high) if figure.bounded else (math.nan, math.nan)
    return dict(zip(figure_keys(name, prefix), (figure.value, *ends, figure.n), strict=True))


def figure_in(row: Any, name: str = "rate", prefix: str = "") -> Interval | None:
    value, low, high, n = (row[key] for key in figure_keys(name, prefix))
    if pd.isna(value):
        return None
    if pd.isna(low):
        return Interval.unbounded(float(value), int(n))
    return Interval(float(value), float(low), float(high), int(n))
