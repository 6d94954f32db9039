"""The pages on whether the rate moved: the verdict, the trend and the changes."""

from datetime import timedelta
from itertools import chain, zip_longest
from typing import Any

import pandas as pd

from howoften.core.stats.change import Change
from howoften.core.stats.periods import Period, calendar_period
from howoften.dashboard.palette import QUIET, VERDICT_MARKS, Mark
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import (
    Bars,
    Item,
    LeftOut,
    Prose,
    ReportBar,
    ReportPage,
    Slot,
    Tile,
    Trend,
)
from howoften.dashboard.reports.sections.rows import (
    cell_place,
    cells_table,
    full_table,
    rate_bar,
    shown_of,
)
from howoften.dashboard.sentences import change as words
from howoften.dashboard.sentences import rates as rate_words
from howoften.dashboard.sentences.words import (
    count,
    count_range,
    day_text,
    evidence,
    group_label,
    joined,
    likely,
    percent,
    period_text,
    point_range,
    points,
    rate_text,
    some_of,
)
from howoften.dashboard.tables.columns import Phrase
from howoften.dashboard.tables.results import CHANGES
from howoften.data.analysis.change import Changes
from howoften.data.analysis.rates import Rates
from howoften.data.analysis.timeline import Happening, OwnEvent, Timeline

ONE_PERIOD = "There is only one period so far, so nothing can be said about change yet."
_IN_FULL = Phrase("Verdict", lambda cell: words.verdict_text(cell["change"]))
GROUPS_SHOWN, CHANGES_SHOWN, NOISE_SHOWN, EVENTS_SHOWN = 7, 7, 2, 6


def verdict_page(found: Analyses, dates: str) -> ReportPage:
    rates, changes = found.rates, found.changes
    title, tiles = rate_words.headline_sentence(rates), []
    if overall := rates.overall:
        tiles = [Tile(f"Named, {dates}", percent(overall.value), evidence(overall))]
    lead, caveats, covered = ONE_PERIOD, [], dates
    if changes:
        covered = words.periods_text(changes.periods)
        if rates.span != changes.periods.after:
            covered = f"{dates} · compares {covered}"
        elif overall and changes.overall.after and overall.n == changes.overall.after.n:
            tiles = []  # The later period's tile says the same.
        lead, caveats = words.verdict_sentence(changes), words.caveats(changes)
        tiles += _comparison_tiles(changes)
        if changes.overall.verdict != "insufficient":
            title, lead = lead, ""
    if overall and not rates.cells["mentions"].any():
        caveats.insert(0, f"No answer names {rates.brand} under that spelling.")
    if changes and 0 < changes.overall.cells < len(rates.headline_cells):
        caveats.append(
            "Before and after cover only the prompts and engines measured in "
            "both, so they can differ from the overall rate."
        )
    if overall and rates.snapshot:
        caveats.append(rate_words.SNAPSHOT)
    basis = rate_words.basis_sentence(rates)
    return ReportPage(
        "Verdict",
        title,
        covered,
        _group_bars(rates, dates, len(tiles) < 2) if overall else Prose("", [Item("", basis)]),
        lead,
        tiles if len(tiles) > 1 else [],
        [Prose("Bear in mind", [Item("", each) for each in caveats])] if caveats else [],
        joined(basis if overall else "", rate_words.CELL_MEANING),
        rate_words.rates_method(rates),
        appendix=True,
    )


def _comparison_tiles(changes: Changes) -> list[Tile]:
    change, periods = changes.overall, changes.periods
    tiles = [
        Tile(f"{name}, {period_text(period)}", percent(rate.value), evidence(rate))
        for name, period, rate in (
            ("Before", periods.before, change.before),
            ("After", periods.after, change.after),
        )
        if rate
    ]
    if change.verdict != "insufficient":
        size, low, high = _difference(change)
        mark = _mark(change)
        span = f"likely {point_range(low, high)}"
        tiles.append(Tile(words.verdict_word(change), points(size, signed=True), span, mark))
    return tiles


def _mark(change: Change) -> Mark:
    return VERDICT_MARKS[change.verdict] if change.real else QUIET


def _difference(change: Change) -> tuple[float, float, float]:
    return change.difference or 0.0, change.low or 0.0, change.high or 0.0


def _group_bars(rates: Rates, dates: str, with_overall: bool) -> Bars:
    """Whole groupings while they fit, so that no engine or topic is picked over another."""
    rows, names = list[ReportBar](), []
    for grouping, members in rates.groups.items():
        if len(members) > 1 and not (rows and len(rows) + len(members) > GROUPS_SHOWN):
            ranked = sorted(members.items(), key=lambda member: -member[1].value)
            rows += [rate_bar(group_label(grouping, name), rate) for name, rate in ranked]
            names.append(grouping)
    by = f", by {some_of(names)}" * bool(names)
    by += f" (the top {GROUPS_SHOWN} of {len(rows)})" * (len(rows) > GROUPS_SHOWN)
    rows = rows[:GROUPS_SHOWN]
    if rates.overall and (with_overall or not rows):
        rows.insert(0, rate_bar("All answers", rates.overall, strong=True))
    return Bars(f"Answers that name {rates.brand}{by}, {dates}", rows)


def trend_page(found: Analyses, _dates: str) -> ReportPage | LeftOut:
    line, span = found.timeline, found.disclosure.span
    if len(line.points) < 2 or span is None:
        too_short = "There is no trend: too few days have usable answers."
        return LeftOut(too_short if found.periods else ONE_PERIOD)
    if len({point.rate.value for point in line.points}) == 1 and "summary" in found.sections:
        return LeftOut(f"The trend is flat at {percent(line.points[0].rate.value)}.")
    marked = _marked(line)
    events = [
        Item("", f"{number}. {words.happening_text(each)}") for number, each in enumerate(marked, 1)
    ]
    if unmarked := len(line.happenings) - len(marked):
        events.append(Item("", f"Not marked: {count(unmarked, 'other')}."))
    compared = words.compared_sentence(found.periods)
    sizes = [point.rate.n for point in line.points]
    runs = count_range(min(sizes), max(sizes), "answer")
    return ReportPage(
        "Trend",
        _trend_title(line, found.changes),
        period_text(span),
        Trend(f"Answers that name {line.brand}, by {line.step}", _slots(line, marked)),
        joined(compared, f"The latest {line.step}: {rate_text(line.points[-1].rate)}."),
        side=[Prose("Model changes and events", events)] if events else [],
        footnote=joined(
            f"Each point rests on {runs}.",
            words.trend_notes(line, "Its whisker"),
            "An event beside a move does not show that it caused the move." * bool(events),
        ),
        table=full_table(
            line.step,
            pd.DataFrame(
                {
                    "Dates": period_text(point.period),
                    "Named": rate_text(point.rate),
                    "Model changes and events": events_in(line, point.period),
                }
                for point in line.points
            ),
        ),
        appendix=not (found.changes and found.changes.overall.real),
    )


def _trend_title(line: Timeline, changes: Changes | None) -> str:
    """The verdict again, because the line by itself is not a test."""
    if changes is None or changes.overall.verdict == "insufficient":
        return f"It is too early to call a trend for {line.brand}."
    change = changes.overall
    title = f"{line.brand} shows no clear rise or fall"
    if change.real and change.before and change.after:
        title = (
            f"Across all prompts, {line.brand} {'rose' if change.verdict == 'up' else 'fell'} "
            f"from {percent(change.before.value)} to {percent(change.after.value)} of answers"
        )
    return f"{title}."


def events_in(line: Timeline, period: Period) -> str:
    return "; ".join(words.happening_text(each) for each in line.happenings if each.day in period)


def _marked(line: Timeline) -> list[Happening]:
    """Where there are too many, the user's own events and the latest model changes."""
    ranked = sorted(line.happenings, key=lambda each: isinstance(each, OwnEvent))
    return [each for each in line.happenings if each in ranked[-EVENTS_SHOWN:]]


def _slots(line: Timeline, marked: list[Happening]) -> list[Slot]:
    """Every step from the first point to the last, so that a gap in the data is a gap."""
    by_period = {point.period: point for point in line.points}
    periods: list[Period] = [line.points[0].period]
    while periods[-1] < line.points[-1].period:
        periods.append(calendar_period(periods[-1].last + timedelta(1), line.step))
    slots, segment = [], None
    for period in periods:
        point, day = by_period.get(period), period.first
        numbers = [str(number) for number, each in enumerate(marked, 1) if each.day in period]
        slots.append(
            Slot(
                f"{day:%b %Y}" if line.step == "month" else day_text(day, year=False),
                point.rate if point else None,
                joined=bool(point and point.segment == segment),
                unfinished=bool(point and point.unfinished),
                flag="–".join(dict.fromkeys(numbers[:1] + numbers[-1:])),
            )
        )
        segment = point.segment if point else None
    return slots


def changes_page(found: Analyses, _dates: str) -> ReportPage | LeftOut:
    if (changes := found.changes) is None:
        return LeftOut(ONE_PERIOD)
    judged = changes.of_kind("real", "watch", "noise").to_dict("records")
    groups = [
        (group_label(grouping, name), change)
        for grouping, members in changes.groups.items()
        for name, change in members.items()
        if change.verdict != "insufficient"
    ]
    if not judged and len(groups) < 2:
        return LeftOut(words.cells_sentence(changes))
    moved = [
        f"{name} {points(size, signed=True)} (likely {point_range(*span)})"
        for name, change in groups
        if change.real
        for size, *span in [_difference(change)]
    ]
    if not moved and changes.of_kind("real", "watch").empty and "summary" in found.sections:
        return LeftOut("No single prompt, engine, market or topic clearly changed.")
    by_group = "No engine, market or topic clearly changed as a whole." * bool(groups)
    if moved:
        by_group = f"Real changes by engine, market or topic: {some_of(moved, 2)}."
    if judged:
        title, lead = words.cells_sentence(changes), by_group
        rows = [_change_bar(c["prompt"], c["change"], cell_place(c)) for c in _telling(judged)]
        shown = shown_of(len(rows), len(judged), "result")
    else:
        title, lead = by_group, words.cells_sentence(changes)
        groups.sort(key=lambda group: not group[1].real)
        rows = [_change_bar(*group) for group in groups[:CHANGES_SHOWN]]
        shown = shown_of(len(rows), len(groups), "group")
    return ReportPage(
        "Changes",
        title,
        words.periods_text(changes.periods),
        Bars("The largest moves, in percentage points, with likely ranges", rows, "points"),
        lead,
        footnote=joined(
            shown,
            "Grey moves may be only noise: among many comparisons, some look large by luck.",
            rate_words.CELL_MEANING,
        ),
        method=words.change_method(changes.confidence),
        table=cells_table(
            changes.cells, CHANGES.in_words(changes.cells, *CHANGES.brief[:-1], _IN_FULL)
        ),
        appendix=True,
    )


def _telling(cells: list[dict[Any, Any]]) -> list[dict[Any, Any]]:
    """The largest real changes both ways, leaving room for the largest that are not real."""
    up, down = ([cell for cell in cells if cell["verdict"] == way] for way in ("up", "down"))
    real = [cell for cell in chain(*zip_longest(up, down)) if cell]
    rest = [cell for cell in cells if cell["kind"] != "real"]
    real = real[: CHANGES_SHOWN - min(len(rest), NOISE_SHOWN)]
    return [*sorted(real, key=lambda cell: -cell["difference"]), *rest][:CHANGES_SHOWN]


def _change_bar(label: str, change: Change, place: str = "") -> ReportBar:
    rates = [rate for rate in (change.before, change.after) if rate]
    size, low, high = (100 * number for number in _difference(change))
    detail = " → ".join(
        f"{percent(rate.value)} ({likely(rate.low, rate.high)}, {count(rate.n, 'answer')})"
        for rate in rates
    )
    mark = _mark(change)
    runs = sum(rate.n for rate in rates)
    text = words.verdict_text(change)
    return ReportBar(label, size, low, high, runs, text, detail, place, mark, strong=change.real)
