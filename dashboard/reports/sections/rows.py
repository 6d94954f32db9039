"""Rows for a report's charts and tables."""

from dataclasses import replace
from typing import Any

import pandas as pd

from howoften.core.stats.intervals import Interval
from howoften.dashboard.reports.content import Listing, ReportBar
from howoften.dashboard.sentences.words import count, place, rate_text

TABLE_ROWS = 1000


def rate_bar(label: str, rate: Interval, **more: Any) -> ReportBar:
    return ReportBar(label, rate.value, rate.low, rate.high, rate.n, rate_text(rate), **more)


def cell_place(cell: Any) -> str:
    return place(cell) + " · names the brand" * bool(cell["branded"])


def shown_of(shown: int, total: int, noun: str) -> str:
    return f"The chart shows {shown} of {count(total, noun)}." if shown < total else ""


def full_table(noun: str, rows: pd.DataFrame) -> Listing:
    heading = f"See all {count(len(rows), noun)}" if len(rows) > 1 else f"See the {noun} in full"
    if len(rows) > TABLE_ROWS:
        heading = f"See the first {TABLE_ROWS:,} of {count(len(rows), noun)}"
    return Listing(heading, list(rows.columns), rows.head(TABLE_ROWS).to_numpy().tolist())


def cells_table(cells: pd.DataFrame, rows: pd.DataFrame) -> Listing:
    """`rows` words `cells`. As everywhere, those whose prompts name the brand are counted apart."""
    table, branded = full_table("result", rows), int(cells["branded"].sum())
    if not 0 < branded < len(cells) <= TABLE_ROWS:
        return table
    counted = count(len(cells) - branded, "result")
    return replace(table, heading=f"See all {counted}, plus {branded:,} branded")
