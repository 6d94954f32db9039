"""What is holding a study's engines up.

It is worked out from the database and the clock at each look, so it shows whichever process
collects, and when that process is itself stuck or gone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, Literal, cast
from zoneinfo import ZoneInfo

from sqlalchemy import func
from sqlmodel import Session, col, or_, select

from howoften.core.engines import engine_label
from howoften.core.errors import HowoftenError
from howoften.data.collect import ledger
from howoften.data.collect.keys import key_of
from howoften.data.collect.providers.registry import provider_for
from howoften.data.store import tables
from howoften.data.store.collection_tables import OPEN, Batch, Lane, Study, Task
from howoften.data.store.database import Database

SILENT_AFTER = timedelta(minutes=4)
OVERDUE_AFTER = timedelta(minutes=15)
"""A started task runs for five minutes at most, and AnswerLine's SDK waits for eleven."""
UNCOLLECTED_AFTER = timedelta(minutes=15)
"""Longer than a collector rests from an engine."""
ABANDONED_AFTER = timedelta(hours=25)
"""A daily cron job leaves work lying for less."""
SHORTEST_WAIT_TOLD = timedelta(seconds=10)

TroubleKind = Literal[
    "no_reply",  # a call has had no reply
    "overdue",  # tasks were taken and have not ended
    "losing",  # paused, since reply after reply was lost
    "failing",  # error after error
    "key",
    "balance",
    "account",
    "unreachable",
    "waiting",  # the provider asked for it
    "uncollected",  # work is due, and no collector is taking it
]


@dataclass(frozen=True)
class Trouble:
    """The one thing that most holds up one engine of one study."""

    kind: TroubleKind
    project_id: int
    study_id: int
    study: str
    engine: str
    headline: str
    """A few words, such as `No reply since 10:42`. Times are in the project's zone."""
    sentence: str
    """It stands alone: the engine, what is wrong, and what happens next."""
    since: datetime | None = None
    until: datetime | None = None
    needs_attention: bool = True
    """False for what is expected to pass by itself, and in a study that the user has paused."""


def open_troubles(db: Database, project_id: int | None) -> list[Trouble]:
    """Those of one project's studies, or of all. It is much cheaper than their progress."""
    with db.read() as session:
        return troubles_in(session, project_id)


def troubles_in(session: Session, project_id: int | None) -> list[Trouble]:
    now = tables.now()
    left = select(Task.id).where(Task.lane_id == Lane.id, col(Task.state).in_(OPEN)).exists()
    repeats = col(Study.next_round_at).is_not(None) & ~col(Lane.labels) & ~col(Lane.retired)
    query = select(Study, Lane, tables.Project.timezone).select_from(Lane).join(Study)
    query = query.join(tables.Project).where(or_(left, repeats))
    if project_id is not None:
        query = query.where(Study.project_id == project_id)
    if not (rows := session.exec(query.order_by(col(Lane.id))).all()):
        return []
    held_up = select(Lane).where(or_(col(Lane.wait_until) > now - UNCOLLECTED_AFTER, _CALLING))
    others = session.exec(held_up).all()
    looks = (_Look(session, study, lane, ZoneInfo(zone), now, others) for study, lane, zone in rows)
    return [trouble for look in looks if (trouble := look.trouble())]


_CALLING = col(Lane.id).in_(select(Batch.lane_id).where(col(Batch.owner).is_not(None)))


@dataclass
class _Look:
    session: Session
    study: Study
    lane: Lane
    zone: ZoneInfo
    now: datetime
    others: Sequence[Lane]
    """Every lane, of any project, that is calling, waiting or has just waited."""
    due: datetime | None = field(init=False)
    """When the oldest task that could be sent fell due."""
    asked: datetime | None = field(init=False)
    """When the oldest task that the provider holds was sent."""

    def __post_init__(self) -> None:
        next_round = self.study.next_round_at if self.lane.asks else None
        first = self._of_tasks(func.min(Task.due_at), "planned") or next_round
        self.due = first if first and first <= self.now and self.study.state == "active" else None
        self.asked = self._of_tasks(func.min(Task.sent_at), "waiting")
        self.provider = provider_for(self.lane.engine)
        self.name = engine_label(self.lane.engine)
        self.others = [each for each in self.others if provider_for(each.engine) is self.provider]
        self.is_calling = self._calls(self.lane)

    def trouble(self) -> Trouble | None:
        if self.study.state != "active" and not (self.asked or self.is_calling):
            stopped = self._losing() or self._refused() or self._failing()
            return stopped and replace(stopped, needs_attention=False)
        return (
            self._missing_key()
            or self._losing()
            or self._no_reply()
            or self._refused()
            or self._waiting()
            or self._failing()
            or self._overdue()
            or self._uncollected()
        )

    def _missing_key(self) -> Trouble | None:
        """Only while work is due, since a collector on another machine may have the key."""
        try:
            if self.due or self.asked or self.is_calling:
                key_of(self.provider)
        except HowoftenError as error:
            return self._told("key", "No key", str(error))
        return None

    def _losing(self) -> Trouble | None:
        if not ledger.is_losing(self.lane) or self.lane.retired:
            return None
        return self._told(
            "losing",
            f"{self.name} is paused",
            f"{self.name} is paused, since {self.lane.lost:,} replies in a row were lost and each "
            "may have been billed. Nothing more is sent to it until you resume the study.",
        )

    def _no_reply(self) -> Trouble | None:
        # Calls that hang for another study take the places that this one's would.
        starved = self.due and not self.is_calling
        lanes = [self.lane, *(each for each in self.others if starved and self._calls(each))]
        since = min(filter(None, (each.silent_since for each in lanes)), default=None)
        if not since or self.now - since < SILENT_AFTER or ledger.is_halted(self.study, self.lane):
            return None
        cause = f"It was asked, and nothing has come back from {self.provider.label}."
        return self._silence("no_reply", since, cause)

    def _refused(self) -> Trouble | None:
        kind, problem = self.lane.problem_kind, self.lane.problem
        if not problem or kind == "failing":
            return None
        headlines = {"key": "Key refused", "unreachable": "Cannot be reached"}
        return self._told(
            cast(TroubleKind, kind), headlines.get(kind or "", "Account stopped"), problem
        )

    def _waiting(self) -> Trouble | None:
        until = max(filter(None, (each.wait_until for each in self.others)), default=self.now)
        if until - self.now < SHORTEST_WAIT_TOLD:
            return None
        # Rounded up, so that the minute shown is never past while the wait goes on.
        minute = until.replace(second=0, microsecond=0) + timedelta(minutes=1)
        headline = f"Waiting until {self._time(minute)}"
        sentence = (
            f"{self.name}: {headline} ({self.zone}). {self.provider.label} asked for a wait, and "
            "collecting then goes on by itself."
        )
        return self._told("waiting", headline, sentence, until=until, needs_attention=False)

    def _failing(self) -> Trouble | None:
        lane = self.lane
        if lane.problem_kind != "failing":
            return None
        then = "It is tried again now and then."
        if ledger.attempts_left(self.study, lane) <= 0:
            then = "Nothing more is sent until you resume the study or press Try again."
        failed = f"{lane.failures:,} times in a row" if lane.failures > 1 else "once"
        cause = (lane.problem or "").rstrip(".")
        sentence = f"{self.name} has failed {failed}. {cause}. {then}"
        return self._told("failing", f"Failed {failed}", sentence)

    def _overdue(self) -> Trouble | None:
        """Only a poll can show it: until then the answers may be lying ready."""
        if not self.asked:
            return None
        since = max(self.asked, self.lane.answered_at or self.asked)
        polled = self.lane.polled_at
        if not polled or polled - since < OVERDUE_AFTER or self._queue_ahead_moves():
            return None
        held = ledger.count_tasks(self.session, self.lane, ["waiting"])
        cause = (
            f"{self.provider.label} has taken {held:,} request{'s' * (held > 1)} and not finished "
            f"{'them' if held > 1 else 'it'}. Nothing is sent twice, and late answers are kept."
        )
        return self._silence("overdue", since, cause)

    def _queue_ahead_moves(self) -> bool:
        """An account has one queue, so these tasks may be behind another study's or engine's."""
        ahead = select(Task.id).where(Task.lane_id == Lane.id, Task.state == "waiting")
        moving = select(Lane.engine).where(
            col(Lane.answered_at) > self.now - OVERDUE_AFTER,
            ahead.where(col(Task.sent_at) <= self.asked).exists(),
        )
        return any(provider_for(engine) is self.provider for engine in self.session.exec(moving))

    def _uncollected(self) -> Trouble | None:
        lane = self.lane
        sendable = self.due if self.due and ledger.room(self.session, self.study, lane) else None
        since = min(filter(None, [sendable, self.asked]), default=self.now)
        if self.now - since < UNCOLLECTED_AFTER or self.is_calling:
            return None
        signs = [self._of_tasks(func.max(Task.sent_at)), lane.polled_at, self.study.renews_at]
        signs += [each.wait_until for each in (lane, *self.others)]
        since = max(each for each in (since, *signs) if each and each <= self.now)
        if self.now - since < UNCOLLECTED_AFTER:
            return None
        headline = f"Not collected since {self._time(since)}"
        sentence = (
            f"{self.name}: {headline} ({self.zone}), though answers are due. They are only "
            "collected while howoften is running."
        )
        late = self.now - since > ABANDONED_AFTER
        return self._told("uncollected", headline, sentence, since=since, needs_attention=late)

    def _silence(self, kind: TroubleKind, since: datetime, cause: str) -> Trouble:
        headline = f"No reply since {self._time(since)}"
        sentence = f"{self.name}: {headline} ({self.zone}). {cause}"
        return self._told(kind, headline, sentence, since=since)

    def _told(self, kind: TroubleKind, headline: str, sentence: str, **more: Any) -> Trouble:
        where = self.study.project_id, self.study.id, self.study.name, self.lane.engine
        return Trouble(kind, *where, headline, sentence, **more)

    def _time(self, moment: datetime) -> str:
        """`10:42`, or `2 Mar, 10:42` on another day."""
        local = moment.astimezone(self.zone)
        today = local.date() == self.now.astimezone(self.zone).date()
        return f"{local:%H:%M}" if today else f"{local.day} {local:%b, %H:%M}"

    def _calls(self, lane: Lane) -> bool:
        return ledger.count_tasks(self.session, lane, ["sending"]) > 0

    def _of_tasks(self, moment: Any, *states: str) -> datetime | None:
        query = select(moment).where(Task.lane_id == self.lane.id)
        found: datetime | None = self.session.exec(
            query.where(col(Task.state).in_(states)) if states else query
        ).one()
        return found
