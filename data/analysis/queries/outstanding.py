"""The days on which a study still owes answers."""

from zoneinfo import ZoneInfo

from sqlalchemy import func
from sqlmodel import Session, col, select

from howoften.data.store import tables
from howoften.data.store.collection_tables import OPEN, Lane, Study, Task
from howoften.data.store.tables import Project


def unfinished_days(session: Session, project_id: int) -> set[int]:
    """The ordinals of days on which runs that were due, or are due today, are still outstanding."""
    zone = ZoneInfo(session.get_one(Project, project_id).timezone)
    today = tables.now().astimezone(zone).toordinal()
    began = func.coalesce(Task.sent_at, Task.due_at)
    query = select(func.min(began), func.max(began), Task.state).select_from(Task)
    query = query.join(Lane).join(Study).where(Study.project_id == project_id, ~col(Lane.labels))
    query = query.where(col(Task.state).in_(OPEN))
    days = set()
    for first, last, state in session.exec(query.group_by(col(Task.lane_id), col(Task.state))):
        # Late planned runs will be re-spread, so only the day on which they stalled is cut short.
        for moment in (first,) if state == "planned" else (first, last):
            days.add(moment.astimezone(zone).toordinal())
    return {day for day in days if day <= today}
