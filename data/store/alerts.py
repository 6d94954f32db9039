"""The alerts that were raised. Each holds its facts, so showing it reads no runs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Annotated, Any

import pydantic
from sqlalchemy import Index, delete, update
from sqlmodel import Field, Session, SQLModel, col, select

from howoften.core.alerts.results import Alert, Facts, Kind
from howoften.core.errors import HowoftenError
from howoften.data.store.database import Database
from howoften.data.store.tables import (
    Preference,
    Project,
    UtcTime,
    id_field,
    json_field,
    now,
    owner_field,
)

_FACTS: pydantic.TypeAdapter[Facts] = pydantic.TypeAdapter(
    Annotated[Facts, pydantic.Field(discriminator="form")]
)
_SWITCH = "alerts"


class AlertRow(SQLModel, table=True):
    __tablename__ = "alert"
    # Ids are never reused, so a message about one alert cannot pass for another's.
    __table_args__ = (
        Index("alert_by_project", "project_id", "ended"),
        {"sqlite_autoincrement": True},
    )

    id: int = id_field()
    project_id: int = owner_field("project")
    kind: str
    raised: int
    ended: int | None = None
    stored_at: datetime = Field(default_factory=now, sa_type=UtcTime)
    dismissed_at: datetime | None = Field(default=None, sa_type=UtcTime)
    simulated: bool = False
    facts: dict[str, Any] = json_field(nullable=False)


class AlertCheck(SQLModel, table=True):
    """What a project's last check saw, so that the next is made only if something has changed."""

    project_id: int = owner_field("project", primary_key=True)
    revision: int
    day: int


def open_alerts(db: Database, project_id: int) -> list[Alert]:
    """The most urgent first."""
    return all_open_alerts(db, [project_id]).get(project_id, [])


def all_open_alerts(
    db: Database, project_ids: Iterable[int] | None = None
) -> dict[int, list[Alert]]:
    """By project id, in one query. A project without open alerts is left out."""
    query = select(AlertRow).filter_by(ended=None, dismissed_at=None)
    if project_ids is not None:
        query = query.where(col(AlertRow.project_id).in_(list(project_ids)))
    with db.read() as session:
        return _by_project(session.exec(query.order_by(col(AlertRow.id))))


def alerts_in_force(session: Session, kinds: Iterable[Kind]) -> dict[int, list[Alert]]:
    """The same with those that were dismissed, of some kinds."""
    query = select(AlertRow).filter_by(ended=None).where(col(AlertRow.kind).in_(list(kinds)))
    return _by_project(session.exec(query))


def stored_alerts(session: Session, project_id: int) -> list[Alert]:
    """All that a project ever had, oldest first."""
    query = select(AlertRow).filter_by(project_id=project_id).order_by(col(AlertRow.id))
    return [_alert(row) for row in session.exec(query)]


def dismiss_alerts(db: Database, project_id: int, ids: Iterable[int]) -> None:
    """Each stays in force unseen, so that the same matter is not raised again."""
    with db.write() as session:
        rows = {
            row.id: row for row in session.exec(select(AlertRow).filter_by(project_id=project_id))
        }
        for number in ids:
            if number not in rows:
                raise HowoftenError(f"This project has no alert {number}.")
            rows[number].dismissed_at = rows[number].dismissed_at or now()


def switched_off(session: Session) -> set[int]:
    """The ids of the projects that want no alerts."""
    switches = session.exec(select(Preference).filter_by(name=_SWITCH))
    return {each.project_id for each in switches if each.value == "off"}


def switch_alerts(db: Database, project_id: int, *, on: bool) -> None:
    """Off withdraws the open ones, and on lets the next check raise those that still hold."""
    with db.write() as session:
        if not _locked(session, project_id):
            raise HowoftenError("This project no longer exists.")
        session.merge(Preference(project_id=project_id, name=_SWITCH, value="on" if on else "off"))
        session.exec(delete(AlertCheck).filter_by(project_id=project_id))
        if not on:
            still_open = {"project_id": project_id, "ended": None, "dismissed_at": None}
            session.exec(delete(AlertRow).filter_by(**still_open))


def save_alerts(
    db: Database, check: AlertCheck, known: Sequence[Alert], alerts: Sequence[Alert]
) -> list[Alert] | None:
    """Make `alerts` the project's in place of `known`, and give the new ones with their ids.

    `None`, with nothing written, if another check has saved since `known` was read.
    """
    project_id = check.project_id
    with db.write() as session:
        if not _locked(session, project_id) or project_id in switched_off(session):
            return []
        stored = {one.id: one.ended for one in stored_alerts(session, project_id)}
        if stored != {one.id: one.ended for one in known}:
            return None
        session.merge(check)
        withdrawn = stored.keys() - {one.id for one in alerts}
        session.exec(delete(AlertRow).where(col(AlertRow.id).in_(withdrawn)))
        for alert in alerts:
            if alert.id and alert not in known:
                changes = {"ended": _ended(alert), "facts": _facts(alert)}
                session.exec(update(AlertRow).filter_by(id=alert.id).values(changes))
        rows = [_row(project_id, alert) for alert in alerts if alert.id is None]
        session.add_all(rows)
        session.flush()
        return [_alert(row) for row in rows]


def _locked(session: Session, project_id: int) -> bool:
    """Keeps other writers of its alerts waiting. False if the project is gone."""
    mine = select(Project.id).where(Project.id == project_id)
    return session.exec(mine.with_for_update(key_share=True)).first() is not None


def _by_project(rows: Iterable[AlertRow]) -> dict[int, list[Alert]]:
    found = defaultdict(list)
    for row in rows:
        found[row.project_id].append(_alert(row))
    return {key: sorted(some, key=lambda each: each.urgency) for key, some in found.items()}


def _ended(alert: Alert) -> int | None:
    return alert.ended.toordinal() if alert.ended else None


def _facts(alert: Alert) -> Any:
    return _FACTS.dump_python(alert.facts, mode="json")


def _row(project_id: int, alert: Alert) -> AlertRow:
    return AlertRow(
        project_id=project_id,
        kind=alert.kind,
        raised=alert.raised.toordinal(),
        ended=_ended(alert),
        dismissed_at=now() if alert.dismissed else None,
        simulated=alert.simulated,
        facts=_facts(alert),
    )


def _alert(row: AlertRow) -> Alert:
    return Alert(
        facts=_FACTS.validate_python(row.facts),
        raised=date.fromordinal(row.raised),
        ended=date.fromordinal(row.ended) if row.ended else None,
        dismissed=row.dismissed_at is not None,
        simulated=row.simulated,
        id=row.id,
        project_id=row.project_id,
        stored_at=row.stored_at,
    )
