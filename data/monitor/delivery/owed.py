"""What a destination is owed at this moment. Nothing else is ever queued or sent."""

from datetime import date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, func, select

from howoften.core.stats.periods import Period, calendar_period
from howoften.data.store.alerts import all_open_alerts
from howoften.data.store.database import Database
from howoften.data.store.delivery_tables import Destination
from howoften.data.store.projects import list_projects
from howoften.data.store.restricted import ContactDatabase
from howoften.data.store.tables import Brand, Project, Run

KINDS = ("alert", "digest", "report")
MORNING = timedelta(hours=8)
DAYS_FOR_LATE_ANSWERS = 7


class Owed(NamedTuple):
    kind: str
    key: str
    project_id: int | None


def seen_by(db: Database, destination: Destination) -> Database:
    """For a client's contact, a handle on which no other client and no cost can be read."""
    return ContactDatabase(db, destination.client_id) if destination.client_id else db


def projects_of(db: Database, destination: Destination) -> list[Project]:
    """All that it may hear of."""
    chosen = [destination.client_id] if destination.client_id else destination.project_ids
    return [each for each in list_projects(db) if chosen is None or each.id in chosen]


def owed(db: Database, destination: Destination, now: datetime) -> list[Owed]:
    db = seen_by(db, destination)
    projects, found = projects_of(db, destination), []
    if "alert" in destination.gets:
        found += [
            Owed("alert", str(alert.id), project_id)
            for project_id, alerts in all_open_alerts(db, [each.id for each in projects]).items()
            for alert in alerts
        ]
    if "digest" in destination.gets and projects:
        monday = calendar_period(_working_day(projects[0], now), "week").first
        found.append(Owed("digest", str(monday), None))
    if "report" in destination.gets:
        with db.read() as session:
            ready = [each for each in projects if _month_is_in(session, each, now)]
        found += [report_of(each, now) for each in ready]
    return found


def report_of(project: Project, now: datetime) -> Owed:
    return Owed("report", f"{project.id} {_last_month(project, now).first}", project.id)


def month_of(report: Owed) -> Period:
    return calendar_period(date.fromisoformat(report.key.partition(" ")[2]), "month")


def _working_day(project: Project, now: datetime) -> date:
    """It turns over in the morning, so that digests and reports do not come at midnight."""
    return (now.astimezone(ZoneInfo(project.timezone)) - MORNING).date()


def _last_month(project: Project, now: datetime) -> Period:
    return calendar_period(_working_day(project, now).replace(day=1) - timedelta(1), "month")


def _month_is_in(session: Session, project: Project, now: datetime) -> bool:
    """Whether last month has a brand and answers, and has had time for its last ones to arrive."""
    month = _last_month(project, now)
    first, last = month.first.toordinal(), month.last.toordinal()
    answers = select(Run.day).where(Run.project_id == project.id, Run.status != "failed").limit(1)
    brands = select(func.count()).select_from(Brand).filter_by(project_id=project.id)
    waited = (_working_day(project, now) - month.last).days > DAYS_FOR_LATE_ANSWERS
    return bool(
        session.exec(brands.filter_by(competitor=False)).one()
        and session.exec(answers.where(col(Run.day).between(first, last))).first()
        and (waited or session.exec(answers.where(Run.day >= last)).first())
    )
