"""The user's own dated events, such as the start of a campaign."""

from datetime import date

from sqlalchemy import delete
from sqlmodel import Session, col, select

from howoften.core.errors import HowoftenError
from howoften.data.store.database import Database
from howoften.data.store.prompts import tidy
from howoften.data.store.tables import Event


def project_events(session: Session, project_id: int) -> list[Event]:
    mine = select(Event).where(Event.project_id == project_id)
    return list(session.exec(mine.order_by(col(Event.day), col(Event.id))))


def list_events(db: Database, project_id: int) -> list[Event]:
    with db.read() as session:
        return project_events(session, project_id)


def add_event(
    db: Database, project_id: int, day: date, label: str, topic: str | None = None
) -> None:
    """Adding the same event again changes nothing."""
    if not (label := tidy(label)):
        raise HowoftenError("An event needs a name.")
    event = Event(project_id=project_id, day=day.toordinal(), label=label, topic=topic)
    with db.edit(project_id) as session:
        known = {(each.day, each.label) for each in project_events(session, project_id)}
        if (event.day, event.label) not in known:
            session.add(event)


def remove_event(db: Database, project_id: int, event_id: int) -> None:
    with db.edit(project_id) as session:
        session.exec(
            delete(Event).where(col(Event.id) == event_id, col(Event.project_id) == project_id)
        )
