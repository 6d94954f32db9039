"""One look at what is left to do, which takes no lock."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func
from sqlalchemy.orm import defer
from sqlmodel import Session, col, or_, select

from howoften.data.collect import ledger
from howoften.data.collect.providers.registry import provider_for
from howoften.data.store.collection_tables import Batch, Lane, Study, Task


@dataclass(frozen=True)
class Work:
    """What one lane has to do. Its batches come without bodies."""

    study: Study
    lane: Lane
    can_send: bool
    """Whether tasks are due, and the cap and the study's state let one go."""
    next_poll: datetime | None
    batches: list[Batch]
    wait_until: datetime | None
    """The end of any wait that its provider asked for, in whichever study."""


def rounds_due(session: Session, project_id: int | None, now: datetime) -> list[int]:
    """The recurring studies whose next round should start, unless their cap is used up."""
    due = select(Study).where(Study.state == "active", col(Study.next_round_at) <= now)
    return [
        study.id
        for study in session.exec(due)
        if project_id in (None, study.project_id)
        and any(
            lane.asks and not ledger.is_capped(study, lane)
            for lane in ledger.lanes_of(session, study.id)
        )
    ]


def survey(session: Session, project_id: int | None, now: datetime) -> list[Work]:
    of_lane = Task.lane_id == Lane.id
    next_send, next_poll = (
        select(func.min(Task.due_at)).where(of_lane, Task.state == state).scalar_subquery()
        for state in ("planned", "waiting")
    )
    calling = col(Lane.id).in_(select(Batch.lane_id))
    query = select(Study, Lane, next_send, next_poll).join(Lane)
    query = query.where(or_(next_send <= now, next_poll.is_not(None), calling))
    if project_id is not None:
        query = query.where(Study.project_id == project_id)
    rows = session.exec(query.order_by(col(Lane.id))).all()
    if not rows:
        return []
    slim = [defer(column) for column in (Batch.requests, Batch.task_keys)]  # type: ignore[arg-type]
    batches = session.exec(select(Batch).options(*slim)).all()
    waiting = session.exec(select(Lane).where(col(Lane.wait_until) > now)).all()
    return [
        Work(
            study,
            lane,
            bool(send_at and send_at <= now and ledger.room(session, study, lane)),
            poll_at,
            [batch for batch in batches if batch.lane_id == lane.id],
            max(
                (
                    other.wait_until
                    for other in waiting
                    if other.wait_until and provider_for(other.engine) is provider_for(lane.engine)
                ),
                default=None,
            ),
        )
        for study, lane, send_at, poll_at in rows
    ]
