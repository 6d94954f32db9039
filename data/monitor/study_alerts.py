"""Alerts that come from the studies and the clock: caps, providers, and answers that are owed."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import func
from sqlmodel import Session, col, select

from howoften.core.alerts.results import (
    HOLDUP_KINDS,
    Alert,
    Cap,
    ProviderTrouble,
    Silence,
    key_of,
)
from howoften.core.findings.silence import MISSED_DAYS, missed_days
from howoften.core.stats.counts import Ints
from howoften.data.collect.budgets import Budget, budgets
from howoften.data.collect.providers.registry import provider_for
from howoften.data.collect.trouble import Trouble, troubles_in
from howoften.data.store.collection_tables import OPEN, UNANSWERED, Lane, Study, Task
from howoften.data.store.projects import today
from howoften.data.store.tables import Cell, Project, Run

FAILURES_TOLD = 3
"""Fewer in a row are usually over by the next try."""
_OF_THE_ACCOUNT = ("key", "balance", "account", "unreachable")

Holdup = Cap | ProviderTrouble


def holdups(session: Session, project_id: int | None = None) -> dict[int, list[Holdup]]:
    """By project, what holds its collecting up at this moment."""
    found: dict[int, dict[str, Holdup]] = defaultdict(dict)
    for budget in budgets(session, project_id):
        if budget.state == "active" and (budget.reached or budget.near):
            cap = _cap(session, budget)
            found[budget.project_id][key_of(cap)] = cap
    for trouble in troubles_in(session, project_id):
        if trouble.needs_attention and not _is_passing(session, trouble):
            told, ours = _trouble(trouble), found[trouble.project_id]
            if isinstance(first := ours.get(key_of(told)), ProviderTrouble):
                engines = tuple(dict.fromkeys((*first.engines, *told.engines)))
                told = replace(first, engines=engines)
            ours[key_of(told)] = told
    return {key: list(some.values()) for key, some in found.items()}


def with_holdups(alerts: Sequence[Alert], now: Sequence[Holdup], day: date) -> list[Alert]:
    """Trouble that is back within a day or two is the same alert again, and is not sent again."""
    wanted, result = {key_of(facts): facts for facts in now}, []
    for alert in reversed(alerts):
        if alert.kind in HOLDUP_KINDS:
            relapse = alert.kind == "provider" and (alert.ended or day) >= day - timedelta(1)
            holds = wanted.pop(alert.key, None) if relapse or not alert.ended else None
            alert = replace(alert, ended=None if holds else alert.ended or day)
        result.append(alert)
    return [*reversed(result), *(Alert(facts, day) for facts in wanted.values())]


class Expected:
    """The engines that studies collect. Their schedule says when answers are missing.

    So an engine that was retired, or whose study has ended or is paused or capped, is not silent.
    """

    def __init__(self, session: Session, project: Project, answered: dict[str, Ints]) -> None:
        self.session, self.project, self.answered = session, project, answered
        running = {
            (budget.study, engine)
            for budget in budgets(session, project.id)
            if budget.state == "active" and not budget.reached
            for engine in budget.engines
        }
        query = select(Study, Lane).join(Lane).where(Study.project_id == project.id)
        lanes = session.exec(query.where(~col(Lane.labels))).all()
        self.running = [
            (study, lane)
            for study, lane in lanes
            if (study.name, lane.engine) in running and lane.engine in answered
        ]
        self.engines = {
            lane.engine
            for _, lane in lanes
            if lane.engine in answered and not self._was_imported(lane.engine)
        }

    def follow(self, alerts: Sequence[Alert], asked: Ints) -> list[Alert]:
        """`asked` are the project's days with a run."""
        day = today(self.project)
        result = [replace(one, ended=day) if self._is_over(one) else one for one in alerts]
        for study, lane in self.running:
            days = self.answered[lane.engine]
            last = date.fromordinal(days[-1])
            silence = Silence(lane.engine, last, self._missed(study, lane, asked), by_clock=True)
            told = any(one.key == key_of(silence) and not one.ended for one in result)
            if silence.missed >= MISSED_DAYS and not told:
                result.append(Alert(silence, day, simulated=provider_for(lane.engine).simulated))
        return result

    def _is_over(self, alert: Alert) -> bool:
        facts = alert.facts
        if alert.ended or not isinstance(facts, Silence) or facts.engine not in self.answered:
            return False
        if self.answered[facts.engine][-1] > facts.last.toordinal():
            return True
        return facts.by_clock and all(lane.engine != facts.engine for _, lane in self.running)

    def _missed(self, study: Study, lane: Lane, asked: Ints) -> int:
        """Today is not missed until it is over."""
        days, yesterday = self.answered[lane.engine], today(self.project).toordinal() - 1
        pace = max(math.ceil(study.days / max(study.runs, 1)), (study.every or 0) - study.days + 1)
        asked = np.union1d(asked[asked <= yesterday], days[-1:])
        beside_others = min(missed_days(days, asked), int(asked[-1] - days[-1]) // pace)
        owed = self._owed_since(study, lane, date.fromordinal(days[-1]))
        return max(beside_others, (yesterday - owed.toordinal()) // pace + 1 if owed else 0)

    def _owed_since(self, study: Study, lane: Lane, last: date) -> date | None:
        """The first day after `last` on which it was to be asked."""
        zone = ZoneInfo(self.project.timezone)
        moment = func.coalesce(col(Task.sent_at), col(Task.due_at))
        midnight = datetime.combine(last + timedelta(1), time(), zone)
        query = select(func.min(moment)).where(Task.lane_id == lane.id, moment >= midnight)
        first = self.session.exec(query.where(col(Task.state).in_((*OPEN, *UNANSWERED)))).one()
        owed = min(filter(None, [first, study.next_round_at]), default=None)
        return max(owed, midnight).astimezone(zone).date() if owed else None

    def _was_imported(self, engine: str) -> bool:
        """Whether its latest answers came from a file, so that files are what it is kept up by."""
        query = select(Run.id).join(Cell).where(Cell.engine == engine, col(Run.upload_id) > 0)
        latest = Run.project_id == self.project.id, Run.day == int(self.answered[engine][-1])
        return self.session.exec(query.where(*latest).limit(1)).first() is not None


def _cap(session: Session, budget: Budget) -> Cap:
    zone = ZoneInfo(session.get_one(Project, budget.project_id).timezone)
    renews = budget.renews_at.astimezone(zone).date() if budget.renews_at else None
    return Cap(budget.study, budget.spent, budget.cap, budget.reached, renews)


def _trouble(trouble: Trouble) -> ProviderTrouble:
    """One refused key or one stopped collector is one alert, however many engines it holds up."""
    about = (
        provider_for(trouble.engine).label if trouble.kind in _OF_THE_ACCOUNT else trouble.engine
    )
    about = "" if trouble.kind == "uncollected" else about
    return ProviderTrouble(trouble.study, (trouble.engine,), trouble.kind, about, trouble.sentence)


def _is_passing(session: Session, trouble: Trouble) -> bool:
    failures = select(func.max(Lane.failures))
    query = failures.where(Lane.study_id == trouble.study_id, Lane.engine == trouble.engine)
    return trouble.kind == "failing" and session.exec(query).one() < FAILURES_TOLD
