"""The tables of what is said of a brand: each one's columns, and its rows."""

from typing import Any

import pandas as pd

from howoften.core.engines import engine_label
from howoften.dashboard.sentences.said import KIND_WORDS, SHEET_WORDS, STANDING_WORDS
from howoften.dashboard.sentences.words import NOT_MEASURED, dotted, percent, shorten
from howoften.dashboard.tables.columns import Column, Phrase, Ranged, table_of
from howoften.data.analysis.figures import figure_columns
from howoften.data.analysis.said.backing import Backing
from howoften.data.analysis.said.summary import Said

_STANDINGS = {1: "above", 0: None, -1: "below"}
_STANDING_WORDS = {key: STANDING_WORDS[sign] for sign, key in _STANDINGS.items()}


def _engines(engines: list[str]) -> str:
    return ", ".join(map(engine_label, engines))


def _rates(key: str) -> Any:
    def words(rows: list[dict[str, Any]]) -> str:
        shares = (NOT_MEASURED if pd.isna(row["rate"]) else percent(row["rate"]) for row in rows)
        return dotted(*(f"{row[key]} {share}" for row, share in zip(rows, shares, strict=True)))

    return words


_QUOTE = Phrase("Quote", lambda row: shorten(row["quote"], 80))

THEMES = table_of(
    Column("name", "Theme"),
    Column("keywords", "Keywords", "long", ", ".join),
    Column("suggested", "Suggested"),
    Ranged("rate", "Comes up in"),
    Column("standing", "Against rivals", words=_STANDING_WORDS.get),
    Column("rivals", "Rivals", "long", _rates("brand")),
    Column("quotes", "Quotes", "long", " | ".join),
    brief=("name", "suggested", "rate", "standing"),
)
OBJECTIONS = table_of(
    Column("quote", "Objection", "long"),
    Column("answers", "Answers, at least", "count"),
    Column("engines", "Engines", words=_engines),
    brief=(_QUOTE, "answers"),
)
FACTS = table_of(
    Column("kind", "Kind", words=KIND_WORDS.get),
    Column("value", "Stated"),
    Column("answers", "Answers", "count"),
    Column("quote", "Quote", "long"),
    Column("engines", "Engines", words=_engines),
    Column("first", "First seen", "date"),
    Column("last", "Last seen", "date"),
    Column("sheet", "Fact sheet", words=SHEET_WORDS.get),
    Column("mark", "Marked"),
    Column("note", "Note", "long"),
    Column("by_engine", "Repeated by", "long", _rates("engine")),
    brief=("kind", "value", "answers", "sheet", "mark"),
)
PAGES = table_of(
    Column("page", "Page", "long"),
    Column("answers", "Answers", "count"),
    Column("quote", "Quote", "long"),
)


def theme_rows(found: Said) -> list[dict[str, Any]]:
    return [
        {
            "name": each.theme.name,
            "keywords": list(each.theme.keywords),
            "suggested": each.suggested,
            **figure_columns(each.rate),
            "standing": _STANDINGS[each.standing],
            "rivals": [{"brand": name, **figure_columns(r)} for name, r in each.rivals.items()],
            "quotes": [quote.text for quote in each.examples],
        }
        for each in found.themes
    ]


def objection_rows(found: Said) -> list[dict[str, Any]]:
    return [
        {
            "quote": each.quote.text,
            "answers": each.answers,
            "engines": sorted({quote.engine for quote in each.quotes}),
        }
        for each in found.objections
    ]


def fact_rows(found: Said) -> list[dict[str, Any]]:
    return [
        {
            **each.fact._asdict(),
            "answers": each.answers,
            "quote": each.quotes[0].text,
            "engines": each.engines,
            "first": each.first,
            "last": each.last,
            "sheet": each.sheet,
            "mark": each.mark and each.mark.verdict,
            "note": each.mark and each.mark.note,
            "by_engine": [{"engine": e, **figure_columns(r)} for e, r in each.by_engine.items()],
        }
        for each in found.claims
    ]


def page_rows(found: Backing) -> list[dict[str, Any]]:
    return [
        {"page": each.name, "answers": each.answers, "quote": each.quotes[0].text}
        for each in found.pages
    ]
