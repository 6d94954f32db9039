"""The spending rules. A study's totals change only here, and only while it is locked."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import func
from sqlmodel import Session, col, select

from howoften.data.store import tables
from howoften.data.store.collection_tables import UNDER_WAY, Lane, Study, Task, TaskState

FAILURES_TO_PROBE = 12
"""After this many failures in a row, an engine is sent one request at a time."""
LOSSES_TO_PAUSE = 5
"""One more than the calls made at once, all of which a moment's break in the line can lose."""


class Gone(Exception):
    """The study was deleted, with its project, while it was being collected."""


def lock_study(session: Session, study_id: int) -> Study:
    study = session.get(Study, study_id, with_for_update=True)
    if study is None:
        raise Gone
    if _month_is_over(study):
        study.spent_before, study.renews_at = study.spent, this_month(session, study)[1]
    return study


def this_month(session: Session, study: Study) -> tuple[datetime, datetime]:
    """The start of this calendar month and of the next, in the project's time zone."""
    zone = ZoneInfo(session.get_one(tables.Project, study.project_id).timezone)
    today = tables.now().astimezone(zone)
    first = datetime(today.year, today.month, 1, tzinfo=zone)
    return first, (first + timedelta(31)).replace(day=1)


def _month_is_over(study: Study) -> bool:
    return study.renews_at is not None and study.renews_at <= tables.now()


def set_monthly(session: Session, study: Study, *, monthly: bool) -> None:
    """Let the cap count each month afresh, from this one, or the study's whole life."""
    if not monthly:
        study.spent_before, study.renews_at = 0, None
    elif not study.monthly:
        study.spent_before, study.renews_at = earlier(session, study), this_month(session, study)[1]


def earlier(session: Session, study: Study) -> int:
    """What the tasks that were sent before this month have cost."""
    first, _ = this_month(session, study)
    spent = select(func.sum(Task.amount)).join(Lane).where(Lane.study_id == study.id)
    spent = spent.where(col(Task.sent_at) < first, col(Task.state).not_in(UNDER_WAY))
    return int(session.exec(spent).one() or 0)


def lock_lane(session: Session, lane: Lane) -> tuple[Study, Lane]:
    """The lane and its study as they are now, and as they stay until the transaction ends."""
    return lock_study(session, lane.study_id), session.get_one(Lane, lane.id)


def lanes_of(session: Session, study_id: int) -> list[Lane]:
    return list(session.exec(select(Lane).where(Lane.study_id == study_id).order_by(col(Lane.id))))


def move(
    study: Study, task: Task, state: TaskState, amount: int = 0, *, doubtful: bool = False
) -> None:
    """Put a task in a new state, in which it holds or has cost `amount`."""
    _book(study, task, -1)
    task.state, task.amount, task.doubtful = state, amount, doubtful
    _book(study, task, +1)


def _book(study: Study, task: Task, sign: int) -> None:
    if task.state in UNDER_WAY:
        study.reserved += sign * task.amount
    else:
        study.spent += sign * task.amount
        study.doubtful += sign * task.amount * task.doubtful


def cap_spent(study: Study) -> int:
    """What counts against the cap: all that was spent or, if it is monthly, this month's part."""
    return 0 if _month_is_over(study) else max(0, study.spent - study.spent_before)


def unspent(study: Study) -> int:
    return study.cap - cap_spent(study)


def free(study: Study) -> int:
    return unspent(study) - study.reserved


def is_capped(study: Study, lane: Lane) -> bool:
    """Whether another request would pass the cap, even if those under way cost nothing."""
    return lane.reserve > 0 and unspent(study) < lane.reserve


def attempts_left(study: Study, lane: Lane) -> int:
    """Unbilled failures are bounded too: no more in a row than the cap could have paid for."""
    return (study.cap // lane.price if lane.price else 10**9) - lane.failures


def is_halted(study: Study, lane: Lane) -> bool:
    """Whether even calls in doubt, which cost nothing more, are no longer sent again."""
    return lane.failures >= FAILURES_TO_PROBE and attempts_left(study, lane) <= 0


def is_losing(lane: Lane) -> bool:
    """Whether the engine is paused, since each lost reply may be paid for and brings nothing."""
    return (lane.lost or 0) >= LOSSES_TO_PAUSE


def room(session: Session, study: Study, lane: Lane) -> int:
    """How many more of the lane's tasks may be sent now."""
    if study.state != "active" or is_losing(lane):
        return 0
    attempts = attempts_left(study, lane)
    if lane.failures >= FAILURES_TO_PROBE:
        attempts = min(attempts, 1)
    attempts -= count_tasks(session, lane, UNDER_WAY)
    return max(0, min(attempts, free(study) // lane.reserve) if lane.reserve else attempts)


def count_tasks(session: Session, lane: Lane, states: Iterable[str]) -> int:
    counted = select(func.count()).where(Task.lane_id == lane.id, col(Task.state).in_(states))
    return session.exec(counted).one()
