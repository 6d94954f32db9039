"""Studies and their planned runs. Money is in billionths of a US dollar, so that it adds up."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import BigInteger, Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from howoften.data.store.tables import UtcTime, flag_field, id_field, json_field, now, owner_field

TaskState = Literal[
    "planned", "sending", "waiting", "done", "failed", "unknown", "skipped", "withdrawn"
]
UNDER_WAY = ("sending", "waiting")
OPEN = ("planned", *UNDER_WAY)
UNANSWERED = ("failed", "unknown")


def money_field() -> Any:
    return Field(default=0, sa_type=BigInteger)


def time_field() -> Any:
    return Field(default=None, sa_type=UtcTime)


class Study(SQLModel, table=True):
    """Whoever changes a study's lanes, tasks or batches locks this row first."""

    __table_args__ = (UniqueConstraint("project_id", "name"), {"sqlite_autoincrement": True})

    id: int = id_field()
    project_id: int = owner_field("project")
    name: str
    token: str
    """Random, so that two databases on one provider account never share a task key."""
    state: str = "active"
    """`active`, `paused` or `cancelled`."""
    created_at: datetime = Field(default_factory=now, sa_type=UtcTime)
    markets: list[str] = json_field(nullable=False)
    undecided: bool = flag_field(default=False)
    """Whether it left out the cells that had a class."""
    runs: int = 0
    days: int = 1
    design: str = "fixed"
    margin: float | None = None
    """With it, a cell stops once its interval is this narrow."""
    every: int | None = None
    """Days from the start of one round of a recurring study to the next."""
    round: int = 0
    next_round_at: datetime | None = time_field()
    collected_before: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    """Runs that it had collected when it was exported, whose tasks stayed behind."""
    cap: int = money_field()
    spent: int = money_field()
    doubtful: int = money_field()
    """The part of `spent` that may never have been billed."""
    reserved: int = money_field()
    renews_at: datetime | None = time_field()
    """The end of the month that a monthly cap is counting."""
    spent_before: int = Field(
        default=0, sa_type=BigInteger, sa_column_kwargs={"server_default": "0"}
    )
    """The part of `spent` from before that month."""

    @property
    def monthly(self) -> bool:
        return self.renews_at is not None


class StudyPrompt(SQLModel, table=True):
    """A prompt of the project's list that a study asks, or once asked."""

    study_id: int = owner_field("study", primary_key=True)
    number: int = Field(primary_key=True)
    """Counts from 0. It is part of its tasks' keys, so it never changes."""
    prompt_id: int = Field(foreign_key="prompt.id", ondelete="CASCADE", index=True)
    selected: bool = True


class Lane(SQLModel, table=True):
    """A study's work on one engine, which fails and waits on its own."""

    __table_args__ = (
        UniqueConstraint("study_id", "engine", "labels"),
        {"sqlite_autoincrement": True},
    )

    id: int = id_field()
    study_id: int = owner_field("study")
    engine: str
    labels: bool = False
    """Whether it labels stored answers instead of collecting new ones."""
    retired: bool = flag_field(default=False)
    model: str | None = None
    price: int = money_field()
    reserve: int = money_field()
    """Set aside for each request."""
    metered: bool = False
    """Whether a request's cost depends on its reply, instead of being `price`."""
    failures: int = 0
    """Failed attempts since its last answer."""
    wait_until: datetime | None = time_field()
    problem: str | None = None
    problem_kind: str | None = None
    resumes: int = 0
    """Raised by a resume, which tells every collector to try again at once."""
    checked_at: datetime | None = time_field()
    """When adaptive stopping last looked at it."""
    lost: int | None = None
    """Replies lost since its last answer, each of which may have been billed."""
    silent_since: datetime | None = time_field()
    """When its provider was first called without a word coming back since."""
    polled_at: datetime | None = time_field()
    """When its queued tasks were last asked after, to the minute."""
    answered_at: datetime | None = time_field()

    @property
    def asks(self) -> bool:
        """Whether each round has runs for it."""
        return not (self.labels or self.retired)


class Task(SQLModel, table=True):
    """One planned run, or the labelling of one stored run."""

    __table_args__ = (Index("task_by_state", "lane_id", "state", "due_at"),)

    id: int = id_field()
    lane_id: int = owner_field("lane")
    key: str = Field(unique=True)
    """Its idempotency key. A user's retry gives it a new one."""
    round: int = 0
    prompt: int = 0
    """Its number in the study."""
    market: str = ""
    run: int = 0
    state: str = "planned"
    """`planned`, `sending`, `waiting`, then `done`, `failed` or `unknown`; or else `skipped`, or
    `withdrawn` while its prompt, engine or market is retired."""
    due_at: datetime = Field(sa_type=UtcTime)
    """When to send it or, while it is waiting, to ask for its answer."""
    sent_at: datetime | None = time_field()
    tries: int = 0
    ticket: str | None = Field(default=None, index=True)
    """The provider's id for it."""
    amount: int = money_field()
    """Reserved while it is under way, and spent once it has ended."""
    doubtful: bool = False
    run_key: str | None = None
    """The run that it stored, or that it labels."""
    error: str | None = None


class Batch(SQLModel, table=True):
    """A call to a provider, written down before it is made and deleted once its end is known."""

    key: str = Field(primary_key=True)
    """Its idempotency header."""
    lane_id: int = owner_field("lane")
    task_keys: list[str] = json_field(nullable=False)
    requests: list[dict[str, Any]] = json_field(nullable=False)
    created_at: datetime = Field(sa_type=UtcTime)
    attempts: int = 1
    owner: str | None = None
    """The collector that is making the call."""
    lease_until: datetime = Field(sa_type=UtcTime)
