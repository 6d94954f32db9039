"""Rows for a report's charts and tables."""

from typing import Any

from howoften.core.intervals import Rate
from howoften.dashboard.reports.content import Bar, Table
from howoften.dashboard.sentences.words import count, place, rate_text

TABLE_ROWS = 1000


def rate_bar(label: str, rate: Rate, **more: Any) -> Bar:
    return Bar(label, rate.rate, rate.low, rate.high, rate.n, rate_text(rate), **more)


def cell_place(cell: Any) -> str:
    return place(cell) + " · names the brand" * bool(cell["branded"])


def shown_of(shown: int, total: int, noun: str) -> str:
    return f"The chart shows {shown} of {count(total, noun)}." if shown < total else ""


def full_table(noun: str, columns: list[str], rows: list[list[str]]) -> Table:
    heading = f"See all {count(len(rows), noun)}" if len(rows) > 1 else f"See the {noun} in full"
    if len(rows) > TABLE_ROWS:
        heading = f"See the first {TABLE_ROWS:,} of {count(len(rows), noun)}"
    return Table(heading, columns, rows[:TABLE_ROWS])
