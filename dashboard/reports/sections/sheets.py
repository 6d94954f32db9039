"""The workbook's sheets: every figure in full, under the headings that a client reads."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from howoften.core.stats.volatility.metrics import METRICS
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.sections.movement import events_in
from howoften.dashboard.reports.sections.work import outcomes
from howoften.dashboard.sentences import change as change_words
from howoften.dashboard.sentences import said as said_words
from howoften.dashboard.sentences import sources as source_words
from howoften.dashboard.sentences.competitors import leaderboard_sentence
from howoften.dashboard.sentences.rates import classes_sentence
from howoften.dashboard.sentences.volatility import pattern_sentence
from howoften.dashboard.sentences.words import count, group_label, period_text
from howoften.dashboard.tables import findings as found_tables
from howoften.dashboard.tables import said as said_tables
from howoften.dashboard.tables.columns import Column, ResultTable, table_of
from howoften.dashboard.tables.results import (
    CELLS,
    CHANGES,
    GROUP_CHANGES,
    GROUPS,
    LEADERBOARD,
    RUNS,
    TREND,
    VOLATILITY,
    cited_sources,
    sites_to_go_after,
    volatility_cells,
)
from howoften.data.analysis.figures import figure_columns
from howoften.data.analysis.run_rows import run_rows

MOST_ROWS = 1_048_576 - 3
"""Excel's limit, less the rows above a table."""

_CELL = "prompt", "engine", "market", "topic", "branded"
_CHANGES = CHANGES.led_by(
    *_CELL, "verdict", "difference", "low", "high", "watch", "before_rate", "after_rate"
)


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    detail: str
    table: ResultTable
    rows: pd.DataFrame | Iterable[Mapping[Any, Any]]


def findings(found: Analyses, dates: str) -> Iterator[Sheet]:
    if rows := found_tables.finding_rows(found.findings):
        table = found_tables.FINDINGS.led_by("sentence", "detail", "tone")
        yield Sheet("Findings", "The findings, the most important first", dates, table, rows)


def actions(found: Analyses, dates: str) -> Iterator[Sheet]:
    if rows := found_tables.action_rows(found.findings):
        table = found_tables.ACTIONS.led_by("title", "evidence", "gain")
        yield Sheet("Actions", "What to do, the most promising first", dates, table, rows)


def work_done(found: Analyses, dates: str) -> Iterator[Sheet]:
    if rows := [each._asdict() for each in outcomes(found)]:
        headings = {"work": "Work", "result": "Result", "detail": "Figures"}
        table = table_of(*(Column(key, heading, "long") for key, heading in headings.items()))
        yield Sheet("Work done", "Work done, and what came of it", dates, table, rows)


def said(found: Analyses, dates: str) -> Iterator[Sheet]:
    spoken, words, tables = found.said, said_words, said_tables
    for name, title, table, rows in (
        ("Themes", words.said_sentence, tables.THEMES, tables.theme_rows),
        ("Objections", words.objections_sentence, tables.OBJECTIONS, tables.objection_rows),
        ("Stated facts", words.claims_sentence, tables.FACTS, tables.fact_rows),
    ):
        if spoken.read and (listed := rows(spoken)):
            detail = f"{dates}. Counted in {count(spoken.read, 'answer')} on {spoken.brand}"
            yield Sheet(name, title(spoken), detail, table, listed)


def headline(found: Analyses, dates: str) -> Iterator[Sheet]:
    rates, changes = found.rates, found.changes
    members = [
        (grouping, name, rate, changes and changes.groups[grouping].get(name))
        for grouping, named in rates.groups.items()
        for name, rate in named.items()
    ]
    rows = []
    for grouping, name, rate, change in (
        ("overall", "All answers", rates.overall, changes and changes.overall),
        *members,
    ):
        row = {"by": grouping.capitalize(), "name": group_label(grouping, name)}
        row |= figure_columns(rate, "rate", "rate_")
        if change:
            row |= vars(change)
            row |= figure_columns(change.before, "before_rate", "before_")
            row |= figure_columns(change.after, "after_rate", "after_")
        rows.append(row)
    title = f"Answers that name {rates.brand}"
    if changes:
        dates += f". Changes: {change_words.periods_text(changes.periods)}"
        title = change_words.verdict_sentence(changes)
    yield Sheet(
        "Headline",
        title,
        dates,
        GROUP_CHANGES.led_by("by", "name", "rate", "verdict") if changes else GROUPS,
        rows,
    )


def cells(found: Analyses, dates: str) -> Iterator[Sheet]:
    yield Sheet(
        "Cells",
        classes_sentence(found.rates),
        dates,
        CELLS.led_by(*_CELL, "class", "probable_class", "probable_chance"),
        found.rates.cells,
    )


def changes(found: Analyses, dates: str) -> Iterator[Sheet]:
    if (changes := found.changes) is None:
        yield Sheet("Changes", change_words.NOTHING_TO_COMPARE, dates, _CHANGES, [])
        return
    title, dates = change_words.cells_sentence(changes), change_words.periods_text(changes.periods)
    yield Sheet("Changes", title, dates, _CHANGES, changes.cells)


def trend(found: Analyses, dates: str) -> Iterator[Sheet]:
    line, span = found.timeline, found.disclosure.span
    rows = [
        vars(each)
        | vars(each.period)
        | figure_columns(each.rate)
        | {"events": events_in(line, each.period)}
        for each in line.points
    ]
    title = f"Answers that name {line.brand}, by {line.step}"
    yield Sheet("Trend", title, period_text(span) if span else dates, TREND, rows)


def competitors(found: Analyses, dates: str) -> Iterator[Sheet]:
    board = found.competitors
    yield Sheet(
        "Competitors",
        leaderboard_sentence(board),
        dates,
        LEADERBOARD.led_by("name", "rate", "standing", "lead"),
        board.table(found.tones),
    )


def sources(found: Analyses, dates: str) -> Iterator[Sheet]:
    cited = found.sources
    compared = f". Changes: {change_words.periods_text(cited.periods)}" if cited.periods else ""
    some = f". The leading {len(cited.top):,} of {count(cited.distinct, 'site')}"
    detail = dates + compared + some * (len(cited.top) < cited.distinct)
    title = source_words.sources_sentence(cited)
    yield Sheet(
        "Sources",
        title,
        detail,
        cited_sources(cited).without("brand").led_by("name", "owner", "rate"),
        cited.table(),
    )
    if cited.actions and found.open_sites:
        cited = replace(cited, actions=[a for a in cited.actions if a.site in found.open_sites])
        title, detail = source_words.actions_sentence(cited), f"{dates}. {source_words.NOT_CAUSE}"
        table = sites_to_go_after(cited).led_by(
            "site", "owner", "gaps", "with_us", "linked", "prompts"
        )
        yield Sheet("Sites to go after", title, detail, table, cited.action_table())


def volatility(found: Analyses, dates: str) -> Iterator[Sheet]:
    repeats = found.volatility
    title = pattern_sentence(repeats)
    detail = f"{dates}. Pairing rule: {repeats.rule}. Fixed is within a day, rolling across days"
    paired = (key for metric in METRICS for key in (metric, f"{metric}_pairs"))
    by_cell = volatility_cells().plus(*CELLS.only("topic").fields)
    by_cell = by_cell.led_by(*_CELL, "design", "pairs", "runs", *paired)
    yield Sheet("Volatility", title, detail, by_cell, repeats.cells)
    yield Sheet("Volatility overall", title, detail, VOLATILITY, repeats.table())


def runs(found: Analyses, dates: str) -> Iterator[Sheet]:
    how = found.disclosure
    with run_rows(found.db, found.whole_scope, MOST_ROWS) as (total, rows):
        title = f"{count(total, 'answer')}, newest first, scored for {found.rates.brand}"
        if total > MOST_ROWS:
            title = f"Only the newest {MOST_ROWS:,} of {total:,} answers: a sheet holds no more."
        detail = f"{period_text(how.span) if how.span else dates}. Times are in {how.timezone}"
        yield Sheet(
            "Runs",
            title,
            detail,
            RUNS.led_by("day", "time", *_CELL),
            (row._asdict() for row in rows),
        )
