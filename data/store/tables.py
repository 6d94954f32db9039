"""Projects, runs and what is derived from them.

Days are stored as `date.toordinal()` in the project's time zone, and times in UTC.
"""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, DateTime, Dialect, Index, TypeDecorator, UniqueConstraint, false, true
from sqlmodel import Field, SQLModel


class UtcTime(TypeDecorator[datetime]):
    """An aware time that reads the same from SQLite and PostgreSQL."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def id_field() -> Any:
    return Field(default=None, primary_key=True)


def owner_field(table: str, *, primary_key: bool = False) -> Any:
    """A reference to the row that this one is deleted with."""
    return Field(foreign_key=f"{table}.id", ondelete="CASCADE", primary_key=primary_key)


def flag_field(*, default: bool) -> Any:
    """The database knows the default too, since the rows of an earlier release needed it."""
    return Field(
        default=default, sa_column_kwargs={"server_default": true() if default else false()}
    )


def json_field(*, nullable: bool = True) -> Any:
    column: Any = JSON(none_as_null=True)
    if nullable:
        return Field(default=None, sa_type=column, nullable=True)
    return Field(default_factory=list, sa_type=column)


class Project(SQLModel, table=True):
    """One client."""

    # Ids are never reused, so a cache cannot take a new project for a deleted one.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = id_field()
    name: str = Field(unique=True)
    timezone: str = "UTC"
    confidence: float = 0.95
    stable_from: float = 0.70
    absent_to: float = 0.20
    contested_from: float = 0.10
    contested_to: float = 0.90
    revision: int = 0
    """Raised by every edit; caches key on it."""
    rescore_after: int | None = None
    """Runs past this id still await scoring against the current brands."""
    scored_brands: list[dict[str, Any]] | None = json_field()
    """Meanwhile, the brands that the stored scores follow. `None`: those are not whole."""
    stale_citations: bool | None = None
    """That scoring must also derive their citations again, as after an upgrade."""


class Preference(SQLModel, table=True):
    """A named choice that is only ever read whole, such as prices or a report's colour."""

    project_id: int = owner_field("project", primary_key=True)
    name: str = Field(primary_key=True)
    value: Any = json_field()


class StoredPosition(SQLModel, table=True):
    """Derived: a project's figures on the Clients page, as they were last worked out."""

    project_id: int = owner_field("project", primary_key=True)
    stamp: str
    """The release and the project's revision, for which they hold."""
    figures: str


class Prompt(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("project_id", "key"),)

    id: int = id_field()
    project_id: int = owner_field("project")
    key: str
    """A hash of the text, which can be too long for an index."""
    text: str
    topic: str | None = None
    stage: str | None = None
    """The buying stage."""
    active: bool = flag_field(default=True)
    """A retired prompt keeps its answers, but no study asks it."""
    listed: bool = flag_field(default=False)
    """Whether the user or a study added it, so that undoing an import leaves it."""


class Cell(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("prompt_id", "market", "engine"),)

    id: int = id_field()
    project_id: int = Field(foreign_key="project.id", ondelete="CASCADE", index=True)
    prompt_id: int = owner_field("prompt")
    market: str
    engine: str
    simulated: bool = False
    """Whether any of its runs is simulated."""


class Upload(SQLModel, table=True):
    """One import of one file."""

    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = id_field()
    project_id: int = owner_field("project")
    name: str
    created_at: datetime = Field(default_factory=now, sa_type=UtcTime)
    unfinished: str | None = None
    """`import` or `undo` while one is under way, and after it was cut short."""


class ImportedTopic(SQLModel, table=True):
    """The topic that an upload gave a prompt, so that undoing it takes the topic back."""

    prompt_id: int = owner_field("prompt", primary_key=True)
    upload_id: int = owner_field("upload", primary_key=True)
    topic: str


class Run(SQLModel, table=True):
    __table_args__ = (
        UniqueConstraint("project_id", "key"),
        Index("run_by_day", "project_id", "day", "cell_id", "status", "model"),
        Index("run_by_cell", "cell_id", "day"),
        Index("run_by_project", "project_id", "id"),
    )

    id: int = id_field()
    project_id: int = owner_field("project")
    key: str
    cell_id: int = owner_field("cell")
    day: int
    collected_at: datetime | None = Field(default=None, sa_type=UtcTime)
    """`None` when only the date is known."""
    status: str
    model: str | None = None
    design: str | None = None
    conditions_hash: str | None = None
    searched: bool | None = None
    cost: float | None = None
    has_text: bool
    has_citations: bool
    """Whether citations were recorded, even if there were none."""
    simulated: bool
    abstained: bool | None = None
    abstained_source: str | None = None
    upload_id: int | None = Field(default=None, index=True)
    zoneless: bool | None = None
    """Its time came without a zone, so it keeps its day and hour if the project's zone changes."""


class Overlap(SQLModel, table=True):
    """A run that a later upload also held, so that undoing the first one keeps it."""

    run_id: int = owner_field("run", primary_key=True)
    upload_id: int = owner_field("upload", primary_key=True)


class Answer(SQLModel, table=True):
    """The bulky, raw part of a run, as in `RunRecord`."""

    run_id: int = owner_field("run", primary_key=True)
    brands: list[str] | None = json_field()
    entities: list[str] | None = json_field()
    labels: list[list[Any]] | None = json_field()
    model_labels: list[list[Any]] | None = json_field()
    abstained: bool | None = None
    error: str | None = None
    conditions: dict[str, Any] | None = json_field()
    citations: list[list[Any]] | None = json_field()
    retrieved: list[list[Any]] | None = json_field()
    text: str | None = None
    payload: Any = json_field()


class Brand(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("project_id", "key"),)

    id: int = id_field()
    project_id: int = owner_field("project")
    key: str = ""
    name: str = ""
    competitor: bool = False
    aliases: list[str] = json_field(nullable=False)
    domains: list[str] = json_field(nullable=False)
    exclude: list[str] = json_field(nullable=False)
    removed: bool = flag_field(default=False)
    """It is no longer tracked, and goes with its mentions once history is scored without it."""


class Mention(SQLModel, table=True):
    """Derived: a usable run names a brand. Day and cell are copied here to spare a join."""

    __table_args__ = (
        Index("mention_by_day", "brand_id", "day", "cell_id", "rank"),
        {"sqlite_with_rowid": False},
    )

    run_id: int = owner_field("run", primary_key=True)
    brand_id: int = owner_field("brand", primary_key=True)
    day: int
    cell_id: int
    rank: int
    named_source: str
    """`text`, `entities`, `imported` or `review`."""
    recommendation: str | None = None
    recommendation_source: str | None = None
    sentiment: str | None = None
    sentiment_source: str | None = None


class Citation(SQLModel, table=True):
    """Derived: a usable run cites a page. Its raw and resolved links are in `Answer`."""

    __table_args__ = (
        Index("citation_by_day", "project_id", "day", "cell_id", "domain"),
        {"sqlite_with_rowid": False},
    )

    run_id: int = owner_field("run", primary_key=True)
    position: int = Field(primary_key=True)
    project_id: int
    day: int
    cell_id: int
    domain: str | None = None
    """`None` for a redirect link that hides its publisher."""
    page: str | None = None
    """The normalised URL; `None` when only the domain is known."""


class Review(SQLModel, table=True):
    """A stored `Correction`. It holds the brand's name, so it outlives a removed brand."""

    run_id: int = owner_field("run", primary_key=True)
    brand: str = Field(primary_key=True)
    named: bool | None = None
    recommendation: str | None = None
    sentiment: str | None = None
    abstained: bool | None = None
    note: str = ""


class Event(SQLModel, table=True):
    """Something the user did on a day, such as starting a campaign."""

    id: int = id_field()
    project_id: int = owner_field("project")
    day: int
    label: str
    topic: str | None = None
    """The topic that it targeted, if any."""


class TrackingChange(SQLModel, table=True):
    """A study began or ceased to ask something on a day, which the trend marks."""

    project_id: int = owner_field("project", primary_key=True)
    day: int = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    """`prompt`, `engine` or `market`."""
    subject: str = Field(primary_key=True)
    """Its key or code."""
    added: bool


class Threshold(SQLModel, table=True):
    """A team's own limit on a volatility metric."""

    id: int = id_field()
    project_id: int = owner_field("project")
    brand: str
    metric: str
    design: str
    direction: str
    """Breached when the metric is `above` or `below` the value."""
    value: float
    owner: str
    consequence: str
    window_days: int


class SavedPlan(SQLModel, table=True):
    id: int = id_field()
    project_id: int = owner_field("project")
    name: str
    created_at: datetime = Field(default_factory=now, sa_type=UtcTime)
    details: dict[str, Any] | None = json_field()
