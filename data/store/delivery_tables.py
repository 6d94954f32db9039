"""Where messages go, and the outbox. Addresses are kept with the keys, never here."""

from datetime import datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from howoften.data.store.tables import UtcTime, id_field, json_field, now, owner_field


class Destination(SQLModel, table=True):
    """One mailbox, channel or webhook."""

    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = id_field()
    token: str = Field(unique=True)
    """Names its address among the keys."""
    service: str
    name: str = ""
    client_id: int | None = Field(default=None, foreign_key="project.id", ondelete="CASCADE")
    """For a client's contact, the one project that they may hear of. `None` for the team."""
    project_ids: list[int] | None = json_field()
    """The projects that the team hears of here. `None` for all, later ones too."""
    gets: list[str] = json_field(nullable=False)
    """Of `alert`, `digest` and `report`."""
    report_format: str = ".pptx"
    home: str = ""
    """A mark of the database that sends to it, which a copy does not match."""
    sends: int = 0
    """Also counted outside the database, which shows when a backup has replaced it."""


class Message(SQLModel, table=True):
    """Something that a destination is owed. It is put into words only as it is sent."""

    __table_args__ = (
        UniqueConstraint("destination_id", "kind", "key"),
        Index("message_by_state", "destination_id", "state"),
    )

    id: int = id_field()
    destination_id: int = owner_field("destination")
    kind: str
    key: str
    """An alert's id, a digest's Monday, or a report's project and month."""
    project_id: int | None = Field(default=None, foreign_key="project.id", ondelete="CASCADE")
    state: str = "waiting"
    """`waiting`, `sending`, `sent`, `failed` once given up, or `skipped`."""
    queued_at: datetime = Field(default_factory=now, sa_type=UtcTime)
    due_at: datetime = Field(default_factory=now, sa_type=UtcTime)
    """The next try or, while it is being sent, when another sender may take over."""
    tries: int = 0
    owner: str | None = None
    tried_at: datetime | None = Field(default=None, sa_type=UtcTime)
    error: str | None = None
