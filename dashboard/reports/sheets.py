"""The workbook's tables: every figure in full, under the headings that a client reads."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import pandas as pd

from howoften.core.engines import engine_label
from howoften.core.markets import market_label
from howoften.core.volatility import METRICS
from howoften.dashboard.reports.content import Report
from howoften.dashboard.reports.findings import Findings
from howoften.dashboard.reports.movement_pages import events_in
from howoften.dashboard.sentences import change as change_words
from howoften.dashboard.sentences import sources as source_words
from howoften.dashboard.sentences.competitors import STANDING_WORDS, leaderboard_sentence
from howoften.dashboard.sentences.rates import classes_sentence
from howoften.dashboard.sentences.volatility import METRIC_WORDS, is_share, pattern_sentence
from howoften.dashboard.sentences.words import count, group_label, period_text
from howoften.data.analysis.competitors import tone_table
from howoften.data.analysis.figures import figure_columns
from howoften.data.analysis.run_rows import run_rows

MOST_ROWS = 1_048_576 - 3
"""Excel's limit, less the rows above a table."""
Kind = Literal["long", "text", "count", "share", "points", "number", "date", "time"]


class Column(NamedTuple):
    key: str
    heading: str
    kind: Kind = "text"
    words: Callable[[Any], object] | None = None


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    detail: str
    columns: Sequence[Column]
    rows: Iterable[Mapping[Any, Any]]


def _ranged(key: str, heading: str, kind: Kind = "share", prefix: str = "") -> list[Column]:
    """A figure with its likely range and its runs."""
    label = f"{heading}: " if prefix else ""
    return [
        Column(key, heading, kind),
        Column(f"{prefix}low", f"{label}likely from".capitalize(), kind),
        Column(f"{prefix}high", f"{label}likely to".capitalize(), kind),
        Column(f"{prefix}n", f"{label}runs".capitalize(), "count"),
    ]


def _difference(prefix: str = "") -> list[Column]:
    return [
        Column("verdict", "Verdict", words=change_words.VERDICT_WORDS.get),
        Column("difference", "Change (points)", "points"),
        Column(f"{prefix}low", "Change: likely from", "points"),
        Column(f"{prefix}high", "Change: likely to", "points"),
    ]


_CELL = [
    Column("prompt", "Prompt", "long"),
    Column("engine", "Engine", words=engine_label),
    Column("market", "Market", words=market_label),
    Column("topic", "Topic"),
    Column("branded", "Prompt names the brand", "count"),
]
_CHANGE = [
    *_difference(),
    Column("watch", "Worth watching", "count"),
    *_ranged("before_rate", "Before", prefix="before_"),
    *_ranged("after_rate", "After", prefix="after_"),
]


def sheets(report: Report) -> Iterator[Sheet]:
    """Use each sheet's rows before asking for the next."""
    found, sections = report.findings, report.findings.sections
    for section, make in _SHEETS:
        if section in sections:
            yield from make(found, report.dates)


def _records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    return frame.to_dict("records")


def _headline(found: Findings, dates: str) -> Iterator[Sheet]:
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
        row |= figure_columns("rate", rate, "rate_")
        if change:
            row |= vars(change)
            row |= figure_columns("before_rate", change.before, "before_")
            row |= figure_columns("after_rate", change.after, "after_")
        rows.append(row)
    columns = [
        Column("by", "By"),
        Column("name", "Name"),
        *_ranged("rate", "Named", prefix="rate_"),
    ]
    title = f"Answers that name {rates.brand}"
    if changes:
        dates += f". Changes: {change_words.periods_text(changes.periods)}"
        title = change_words.verdict_sentence(changes)
    yield Sheet("Headline", title, dates, columns + _CHANGE * bool(changes), rows)


def _cells(found: Findings, dates: str) -> Iterator[Sheet]:
    columns = [
        *_CELL,
        Column("class", "Class", words=str.capitalize),
        *_ranged("rate", "Named"),
        Column("mentions", "Runs naming the brand", "count"),
        Column("excluded", "Runs excluded", "count"),
        Column("leans", "Leans", words=str.capitalize),
        Column("more_runs", "More runs to settle", "count"),
    ]
    yield Sheet("Cells", classes_sentence(found.rates), dates, columns, _records(found.rates.cells))


def _changes(found: Findings, dates: str) -> Iterator[Sheet]:
    columns = [*_CELL, *_CHANGE, Column("measured_in", "Measured in")]
    if (changes := found.changes) is None:
        yield Sheet("Changes", change_words.NOTHING_TO_COMPARE, dates, columns, [])
        return
    title, dates = change_words.cells_sentence(changes), change_words.periods_text(changes.periods)
    yield Sheet("Changes", title, dates, columns, _records(changes.cells))


def _trend(found: Findings, dates: str) -> Iterator[Sheet]:
    line, span = found.timeline, found.disclosure.span
    columns = [
        Column("first", "From", "date"),
        Column("last", "To", "date"),
        *_ranged("rate", "Named"),
        Column("unfinished", "Unfinished", "count"),
        Column("adjusted", "Adjusted for missing cells", "count"),
        Column("new_cells", "All prompts new", "count"),
        Column("events", "Model changes and events", "long"),
    ]
    rows = [
        vars(each) | vars(each.period) | vars(each.rate) | {"events": events_in(line, each.period)}
        for each in line.points
    ]
    title = f"Answers that name {line.brand}, by {line.step}"
    yield Sheet("Trend", title, period_text(span) if span else dates, columns, rows)


def _competitors(found: Findings, dates: str) -> Iterator[Sheet]:
    board = found.competitors
    columns = [
        Column("name", "Brand"),
        *_ranged("rate", "Named"),
        Column("standing", "Our standing", words=lambda name: STANDING_WORDS[name].capitalize()),
        *_ranged("lead", "Our lead (points)", "points", "lead_"),
        *_ranged("share_of_voice", "Share of voice", prefix="share_of_voice_"),
        *_ranged("first_place", "First place", prefix="first_place_"),
        *_ranged("mean_rank", "Mean rank", "number", "mean_rank_"),
        *_ranged("positive_share", "Positive sentiment", prefix="positive_share_"),
    ]
    rows = _records(board.table().merge(tone_table(found.tones), on="name"))
    yield Sheet("Competitors", leaderboard_sentence(board), dates, columns, rows)


def _sources(found: Findings, dates: str) -> Iterator[Sheet]:
    cited = found.sources
    owner = Column("owner", "Whose", words=source_words.OWNER_WORDS.get)
    columns = [Column("name", "Site"), owner, *_ranged("rate", "Cited in")]
    columns += [Column("citing", "Runs citing it", "count"), *_difference("difference_")]
    compared = f". Changes: {change_words.periods_text(cited.periods)}" if cited.periods else ""
    some = f". The leading {len(cited.top):,} of {count(cited.distinct, 'site')}"
    detail = dates + compared + some * (len(cited.top) < cited.distinct)
    title = source_words.sources_sentence(cited)
    yield Sheet("Sources", title, detail, columns, _records(cited.table()))
    if cited.actions:
        columns = [
            Column("site", "Site"),
            owner,
            Column("gaps", f"Cited when only competitors are named (of {cited.gaps:,})", "count"),
            Column("with_us", f"Cited when the brand is named (of {cited.named:,})", "count"),
            Column("linked", "More than chance explains", "count"),
            Column("prompts", "Prompts", "count"),
            Column("competitors", "Competitors named", "long", ", ".join),
        ]
        title, detail = source_words.actions_sentence(cited), f"{dates}. {source_words.NOT_CAUSE}"
        yield Sheet("Sites to go after", title, detail, columns, map(vars, cited.actions))


def _volatility(found: Findings, dates: str) -> Iterator[Sheet]:
    repeats = found.volatility
    columns = [*_CELL, Column("design", "Design")]
    columns += [Column("pairs", "Pairs", "count"), Column("runs", "Runs", "count")]
    for metric in METRICS:
        name = METRIC_WORDS[metric].name
        columns += [
            Column(metric, name, "share" if is_share(metric) else "number"),
            Column(f"{metric}_pairs", f"{name}: pairs", "count"),
        ]
    detail = f"{dates}. Pairing rule: {repeats.rule}. Fixed is within a day, rolling across days"
    overall = [
        Column("design", "Design"),
        Column("metric", "Metric", "long", lambda key: ": ".join(METRIC_WORDS[key][:2])),
        *_ranged("value", "Value", "number")[:3],
        Column("pairs", "Pairs", "count"),
        Column("runs", "Runs", "count"),
        Column("sampled", "Pairs are a sample", "count"),
    ]
    title = pattern_sentence(repeats)
    yield Sheet("Volatility", title, detail, columns, _records(repeats.cells))
    yield Sheet("Volatility overall", title, detail, overall, _records(repeats.table()))


def _runs(found: Findings, dates: str) -> Iterator[Sheet]:
    columns = [
        Column("day", "Date", "date"),
        Column("time", "Time", "time"),
        *_CELL,
        Column("model", "Model"),
        Column("status", "Status"),
        Column("named", "Named", "count"),
        Column("rank", "Rank", "count"),
        Column("named_source", "Named according to"),
        Column("recommendation", "Recommendation"),
        Column("sentiment", "Sentiment"),
        Column("brands", "Imported brand list", "long"),
        Column("citations", "Citations", "long"),
        Column("answer", "Answer", "long"),
    ]
    how = found.disclosure
    with run_rows(found.db, found.whole_scope, MOST_ROWS) as (total, rows):
        title = f"{count(total, 'run')}, newest first, scored for {found.rates.brand}"
        if total > MOST_ROWS:
            title = f"Only the newest {MOST_ROWS:,} of {total:,} runs: a sheet holds no more."
        detail = f"{period_text(how.span) if how.span else dates}. Times are in {how.timezone}"
        yield Sheet("Runs", title, detail, columns, (row._asdict() for row in rows))


_SHEETS = (
    ("verdict", _headline),
    ("trend", _trend),
    ("prompts", _cells),
    ("changes", _changes),
    ("competitors", _competitors),
    ("sources", _sources),
    ("volatility", _volatility),
    ("runs", _runs),
)
