"""How each study stands: its runs, its money, its next runs and its failures."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import func
from sqlmodel import Session, col, select

from howoften.core.engines import engine_label
from howoften.core.errors import HowoftenError
from howoften.core.money import to_usd
from howoften.data.collect import ledger
from howoften.data.collect.keys import key_of
from howoften.data.collect.providers.registry import provider_for
from howoften.data.store import tables
from howoften.data.store.collection_tables import OPEN, UNANSWERED, UNDER_WAY, Lane, Study, Task
from howoften.data.store.database import Database
from howoften.data.store.selections import asked_prompts

StudyState = Literal["running", "stalled", "capped", "paused", "finished", "cancelled"]
"""`stalled` is an engine that is failing or refusing; `capped` is out of money."""

NEXT_RUNS_SHOWN = 10


class Upcoming(NamedTuple):
    at: datetime
    runs: int


class FailedRuns(NamedTuple):
    engine: str
    cause: str
    runs: int
    unknown: bool
    """Whether the reply was lost, so that a retry may pay for them twice."""


@dataclass(frozen=True)
class LaneProgress:
    engine: str
    model: str | None
    labels: bool
    tasks: Counter[str]
    """By state."""
    retired: bool


@dataclass(frozen=True)
class StudyProgress:
    study: Study
    standing: StudyState
    lanes: list[LaneProgress]
    tasks: Counter[str]
    """Runs by state or, for a study that only labels, labels."""
    upcoming: list[Upcoming]
    failures: list[FailedRuns]
    problems: list[str]
    prompts: list[str]
    """Those that it asks now."""

    @property
    def engines(self) -> list[str]:
        return [lane.engine for lane in self.lanes if not (lane.labels or lane.retired)]

    @property
    def pending(self) -> int:
        """Runs and labels that have not ended, due or not."""
        return sum(lane.tasks[state] for lane in self.lanes for state in OPEN)

    @property
    def failed(self) -> int:
        return sum(each.runs for each in self.failures)

    @property
    def is_open(self) -> bool:
        return self.standing not in ("finished", "cancelled")

    @property
    def undecided_cells(self) -> int | None:
        """How many cells it asks, if it left out those that had a class."""
        return self.tasks.total() // self.study.runs if self.study.undecided else None

    @property
    def labels_only(self) -> bool:
        return all(lane.labels for lane in self.lanes)

    @property
    def simulated(self) -> bool:
        return any(provider_for(lane.engine).simulated for lane in self.lanes)

    @property
    def spent(self) -> float:
        return to_usd(self.study.spent)

    @property
    def possibly_billed(self) -> float:
        return to_usd(self.study.doubtful)

    @property
    def reserved(self) -> float:
        return to_usd(self.study.reserved)

    @property
    def cap(self) -> float:
        return to_usd(self.study.cap)

    @property
    def cap_spent(self) -> float:
        """What counts against the cap: this month's spending, if the cap is monthly."""
        return to_usd(ledger.cap_spent(self.study))

    @property
    def renews_at(self) -> datetime | None:
        """When a monthly cap starts afresh, if anything counts against it."""
        return self.study.renews_at if self.cap_spent else None


def study_progress(db: Database, project_id: int | None) -> list[StudyProgress]:
    """The studies of one project or of all, newest first."""
    query = select(Study).order_by(col(Study.id).desc())
    if project_id is not None:
        query = query.where(Study.project_id == project_id)
    with db.read() as session:
        return [_progress(session, study) for study in session.exec(query).all()]


def _progress(session: Session, study: Study) -> StudyProgress:
    lanes = ledger.lanes_of(session, study.id)
    shown = [
        LaneProgress(x.engine, x.model, x.labels, _states(session, x), x.retired) for x in lanes
    ]
    prompts = [each.text for each in asked_prompts(session, study.id).values()]
    counted = [lane for lane in shown if not lane.labels] or shown
    tasks = sum((lane.tasks for lane in counted), Counter[str]())
    open_lanes = [
        lane
        for lane, each in zip(lanes, shown, strict=True)
        if (study.next_round_at and lane.asks) or any(each.tasks[state] for state in OPEN)
    ]
    found = (_missing_key(session, study, lane) or _problem(study, lane) for lane in open_lanes)
    problems = list(dict.fromkeys(filter(None, found)))
    standing: StudyState = "running"
    if study.state == "cancelled":
        standing = "cancelled"
    elif not open_lanes:
        standing = "finished"
    elif study.state == "paused":
        standing = "paused"
    elif not study.reserved and all(ledger.is_capped(study, lane) for lane in open_lanes):
        standing = "capped"
    elif problems:
        standing = "stalled"
    upcoming = (
        _upcoming(session, study, lanes, len(prompts)) if standing in ("running", "stalled") else []
    )
    failures = [each for lane in lanes for each in _failures(session, lane)]
    return StudyProgress(study, standing, shown, tasks, upcoming, failures, problems, prompts)


def _states(session: Session, lane: Lane) -> Counter[str]:
    query = select(Task.state, func.count()).where(
        Task.lane_id == lane.id, Task.state != "withdrawn"
    )
    return Counter(dict(session.exec(query.group_by(col(Task.state))).all()))


def _missing_key(session: Session, study: Study, lane: Lane) -> str | None:
    """Only while work is overdue, since a collector on another machine may have the key."""
    states = OPEN if study.state == "active" else UNDER_WAY
    due = select(Task.id).where(Task.lane_id == lane.id, Task.due_at <= tables.now())
    try:
        if session.exec(due.where(col(Task.state).in_(states)).limit(1)).first():
            key_of(provider_for(lane.engine))
    except HowoftenError as error:
        return str(error)
    return None


def _problem(study: Study, lane: Lane) -> str | None:
    if lane.problem_kind != "failing":
        return lane.problem
    then = "It is tried again now and then."
    if ledger.attempts_left(study, lane) <= 0:
        then = "Nothing more is sent until you resume the study or press Try again."
    failed = f"{lane.failures:,} times in a row" if lane.failures > 1 else "once"
    cause = (lane.problem or "").rstrip(".")
    return f"{engine_label(lane.engine)} has failed {failed}. {cause}. {then}"


def _upcoming(session: Session, study: Study, lanes: list[Lane], prompts: int) -> list[Upcoming]:
    query = select(Task.due_at, func.count()).where(Task.state == "planned")
    query = query.where(col(Task.lane_id).in_([lane.id for lane in lanes]))
    query = query.group_by(col(Task.due_at)).order_by(col(Task.due_at)).limit(NEXT_RUNS_SHOWN)
    upcoming = [Upcoming(*row) for row in session.exec(query)]
    if study.next_round_at and len(upcoming) < NEXT_RUNS_SHOWN:
        cells = prompts * len(study.markets) * sum(lane.asks for lane in lanes)
        at_once = study.runs if study.design == "fixed" else 1
        upcoming.append(Upcoming(study.next_round_at, cells * at_once))
    return upcoming


def _failures(session: Session, lane: Lane) -> list[FailedRuns]:
    query = select(Task.error, Task.state, func.count()).where(Task.lane_id == lane.id)
    query = query.where(col(Task.state).in_(UNANSWERED))
    query = query.group_by(col(Task.error), col(Task.state)).order_by(func.count().desc())
    return [
        FailedRuns(lane.engine, cause or "", runs, state == "unknown")
        for cause, state, runs in session.exec(query)
    ]
