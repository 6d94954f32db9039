"""The days on which studies began or ceased to ask something."""

from collections.abc import Iterable
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from howoften.data.store import tables
from howoften.data.store.tables import Project, TrackingChange


def tracking_changes(session: Session, project_id: int) -> list[TrackingChange]:
    mine = select(TrackingChange).where(TrackingChange.project_id == project_id)
    order = col(TrackingChange.day), col(TrackingChange.kind), col(TrackingChange.subject)
    return list(session.exec(mine.order_by(*order)))


def retired_engines(session: Session, project_id: int) -> dict[str, int]:
    """The day on which each was retired, unless it has been added since."""
    last = {c.subject: c for c in tracking_changes(session, project_id) if c.kind == "engine"}
    return {engine: change.day for engine, change in last.items() if not change.added}


def note_changes(
    session: Session, project_id: int, changes: Iterable[tuple[str, str, bool]]
) -> None:
    """Each is a kind, a subject and whether it was added. One undone on its day leaves no mark."""
    zone = ZoneInfo(session.get_one(Project, project_id).timezone)
    day = tables.now().astimezone(zone).toordinal()
    today = {(c.kind, c.subject): c for c in tracking_changes(session, project_id) if c.day == day}
    for kind, subject, added in set(changes):
        if (earlier := today.get((kind, subject))) is None:
            session.add(
                TrackingChange(
                    project_id=project_id, day=day, kind=kind, subject=subject, added=added
                )
            )
        elif earlier.added != added:
            session.delete(earlier)
