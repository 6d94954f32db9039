"""Intervals as the columns of a table, and back."""

import math
from datetime import date, datetime
from typing import Any

from howoften.core.stats.intervals import Interval


def is_missing(value: Any) -> bool:
    """`None`, or any of pandas' ways to say so. Plain values are judged without loading it."""
    if value is None or type(value) in (str, int, bool, date, datetime, list, tuple, dict):
        return value is None
    import pandas as pd

    return pd.isna(value) is True


def figure_keys(name: str, prefix: str = "") -> list[str]:
    return [name, *(prefix + part for part in ("low", "high", "n"))]


def figure_columns(figure: Interval | None, name: str = "rate", prefix: str = "") -> dict[str, Any]:
    """What is not measured is NaN, so that the columns stay numeric."""
    figure = figure or Interval.unbounded(math.nan, 0)
    ends = (figure.low, figure.high) if figure.bounded else (math.nan, math.nan)
    return dict(zip(figure_keys(name, prefix), (figure.value, *ends, figure.n), strict=True))


def figure_in(row: Any, name: str = "rate", prefix: str = "") -> Interval | None:
    value, low, high, n = (row[key] for key in figure_keys(name, prefix))
    if is_missing(value):
        return None
    if is_missing(low):
        return Interval.unbounded(float(value), int(n))
    return Interval(float(value), float(low), float(high), int(n))
