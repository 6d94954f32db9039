"""How each study stands: its runs, its money, its next runs and its failures."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import func
from sqlmodel import Session, col, select

from howoften.core.money import to_usd
from howoften.data.collect import ledger
from howoften.data.collect.providers.registry import provider_for
from howoften.data.collect.trouble import Trouble, troubles_in
from howoften.data.store.collection_tables import OPEN, UNANSWERED, Lane, Study, Task
from howoften.data.store.database import Database
from howoften.data.store.selections import asked_prompts

StudyState = Literal["running", "stalled", "capped", "paused", "finished", "cancelled"]
"""`stalled` is an engine whose trouble needs attention; `capped` is out of money."""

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
    troubles: list[Trouble]
    prompts: list[str]
    """Those that it asks now."""

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(each.sentence for each in self.troubles))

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
        troubles = troubles_in(session, project_id)
        return [
            _progress(session, study, [each for each in troubles if each.study_id == study.id])
            for study in session.exec(query).all()
        ]


def _progress(session: Session, study: Study, troubles: list[Trouble]) -> StudyProgress:
    lanes = ledger.lanes_of(session, study.id)
    shown = [
        LaneProgress(x.engine, x.model, x.labels, _states(session, x), x.retired) for x in lanes
    ]
    prompts = [each.text for each in asked_prompts(session, study.id).values()]
    counted = [lane for lane in shown if not lane.labels] or shown
    tasks = sum((lane.tasks for lane in counted), Counter[str](done=study.collected_before))
    open_lanes = [
        lane
        for lane, each in zip(lanes, shown, strict=True)
        if (study.next_round_at and lane.asks) or any(each.tasks[state] for state in OPEN)
    ]
    standing: StudyState = "running"
    if study.state == "cancelled":
        standing = "cancelled"
    elif not open_lanes:
        standing = "finished"
    elif study.state == "paused":
        standing = "paused"
    elif not study.reserved and all(ledger.is_capped(study, lane) for lane in open_lanes):
        standing = "capped"
    elif any(each.needs_attention for each in troubles):
        standing = "stalled"
    going = standing in ("running", "stalled")
    upcoming = _upcoming(session, study, lanes, len(prompts), troubles) if going else []
    failures = [each for lane in lanes for each in _failures(session, lane)]
    return StudyProgress(study, standing, shown, tasks, upcoming, failures, troubles, prompts)


def _states(session: Session, lane: Lane) -> Counter[str]:
    query = select(Task.state, func.count()).where(
        Task.lane_id == lane.id, Task.state != "withdrawn"
    )
    return Counter(dict(session.exec(query.group_by(col(Task.state))).all()))


def _upcoming(
    session: Session, study: Study, lanes: list[Lane], prompts: int, troubles: list[Trouble]
) -> list[Upcoming]:
    """Nothing is due on an engine that is paused, nor before the end of a wait."""
    waits = {each.engine: each.until for each in troubles if each.until}
    lanes = [lane for lane in lanes if not ledger.is_losing(lane)]
    runs = Counter[datetime]()
    for lane in lanes:
        query = select(Task.due_at, func.count()).where(Task.lane_id == lane.id)
        query = query.where(Task.state == "planned").group_by(col(Task.due_at))
        for at, due in session.exec(query.order_by(col(Task.due_at)).limit(NEXT_RUNS_SHOWN)):
            runs[max(at, waits.get(lane.engine, at))] += due
    upcoming = [Upcoming(*each) for each in sorted(runs.items())[:NEXT_RUNS_SHOWN]]
    cells = prompts * len(study.markets) * sum(lane.asks for lane in lanes)
    if study.next_round_at and cells and len(upcoming) < NEXT_RUNS_SHOWN:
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
