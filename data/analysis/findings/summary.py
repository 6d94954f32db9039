"""The findings and the actions: one analysis for the Overview, Changes and the reports."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from howoften.core.findings.actions import Action, actions
from howoften.core.findings.complaints import objection
from howoften.core.findings.evidence import GROUPINGS, Evidence
from howoften.core.findings.moves import Move
from howoften.core.findings.ranking import gather
from howoften.core.findings.results import Finding
from howoften.core.findings.silence import Silent, silent
from howoften.core.stats.counts import Counts, Ints
from howoften.core.stats.periods import Period, Periods, spread_days
from howoften.data.analysis.findings.answers import MOST_ANSWERS, AnswerReader
from howoften.data.analysis.findings.checks import Checked, checks
from howoften.data.analysis.findings.spoken import complaints, with_themes
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.analysis.timeline import new_models
from howoften.data.store.database import Database
from howoften.data.store.tracking_changes import retired_engines


@dataclass(frozen=True)
class Findings:
    brand: str
    span: Period | None
    """`None` if no prompt without the brand's name has a usable answer."""
    periods: Periods | None
    findings: list[Finding]
    """Most important first."""
    move: Move | None
    """For Changes to explain: the first move or, failing that, any real change of the headline."""
    actions: list[Action]
    """The most promising first, without those that are done."""
    done: list[Checked]
    sampled: bool
    """Rivals, sources and actions were counted on some of the days only. Tests use them all."""
    confidence: float
    simulated: bool


def findings(db: Database, scope: Scope, periods: Periods | None = None) -> Findings:
    """Moves are looked for only if `periods` are given. They may reach outside the scope."""
    with reading(db, scope) as reader:
        brand, done = reader.brand.name, checks(reader)
        wide = _covering(reader, periods)
        evidence = read_evidence(wide, scope, periods)
        if evidence is None:
            about = reader.confidence, reader.simulated
            return Findings(brand, None, periods, [], None, [], done, False, *about)
        caveats, untrue = complaints(db, reader)
        gathered = gather(
            evidence, [*_silent(wide, evidence, scope), *objection(evidence, caveats)]
        )
        move = gathered.move and with_themes(wide, gathered.move)
        found = [move if move and each is gathered.move else each for each in gathered.findings]
        under_way = [(each.done.key, each.done.prompts) for each in done]
        return Findings(
            brand=brand,
            span=evidence.span,
            periods=periods,
            findings=found,
            move=move,
            actions=actions(evidence, found, untrue, under_way),
            done=done,
            sampled=bool(evidence.current.sum() < evidence.standing.runs.sum()),
            confidence=reader.confidence,
            simulated=reader.simulated,
        )


def _covering(reader: Reader, periods: Periods | None) -> Reader:
    """A week to either side, as Changes takes, tells a half-finished batch from a light day."""
    if periods is None:
        return reader
    first = min(periods.before.first.toordinal(), periods.after.last.toordinal() - 7)
    last = min(periods.after.last.toordinal() + 7, date.max.toordinal())
    scope = reader.scope.during(
        reader.scope.first and min(reader.scope.first, date.fromordinal(max(first, 1))),
        reader.scope.last and max(reader.scope.last, date.fromordinal(last)),
    )
    return reader if scope == reader.scope else Reader(reader.session, reader.project, scope)


def read_evidence(reader: Reader, scope: Scope, periods: Periods | None) -> Evidence | None:
    unbranded = ~reader.branded()
    cells, counts = reader.cells[unbranded], reader.counts().of_cells(unbranded)
    days = _days_in(counts, Period(scope.first or date.min, scope.last or date.max))[0]
    if not len(days):
        return None
    span = Period(date.fromordinal(days[0]), date.fromordinal(days[-1]))
    parts = [span, *([periods.before, periods.after] if periods else [])]
    read = [spread_days(*_days_in(counts, part), MOST_ANSWERS // len(parts)) for part in parts]
    if counts.runs.sum() <= MOST_ANSWERS:
        read = [counts.days]
    answers = AnswerReader(reader.on_days(np.unique(np.concatenate(read))), unbranded)
    return Evidence(
        brand=reader.brand.name,
        counts=counts,
        cell_ids=cells["cell_id"].to_numpy(np.int64),
        labels={key: cells[key].fillna("").to_numpy(object) for key in ("prompt", *GROUPINGS)},
        span=span,
        periods=periods,
        answers=answers.with_listed_rivals(),
        profiles=answers.profiles(),
        new_models=new_models(reader.during(periods.before.first, periods.after.last))
        if periods
        else (),
        limits=reader.thresholds,
        confidence=reader.confidence,
    )


def _days_in(counts: Counts, period: Period) -> tuple[Ints, int]:
    part = period.of(counts)
    return part.days[part.runs.any(axis=0)], int(part.runs.sum())


def _silent(reader: Reader, evidence: Evidence, scope: Scope) -> list[Silent]:
    """A search that shows no AI Overview is still an answer. Filters do not hide the latest run."""
    last = (scope.last or date.max).toordinal()
    rows, days, status = reader.unusable
    shown = status == "no_overview"
    rows, days = np.concatenate([reader.usable, [rows[shown], days[shown]]], axis=1)
    answered = {
        engine: np.sort(pd.unique(its[its <= last]))
        for engine, cells in reader.groups("engine").items()
        if len(its := days[cells[rows]])
    }
    asked = np.array([day.toordinal() for day in reader.unfiltered.days()])
    retired = retired_engines(reader.session, scope.project_id)
    # One that answers well after it was retired is still asked by another study.
    return [
        each
        for each in silent(evidence, answered, asked[asked <= last])
        if not each.last.toordinal() - 1 <= retired.get(each.subject or "", 0) <= last
    ]
