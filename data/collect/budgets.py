"""Each open study's spending against its cap, read for any number of projects at once."""

from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from sqlmodel import Session, col, or_, select

from howoften.core.money import to_usd
from howoften.data.collect import ledger
from howoften.data.store.collection_tables import OPEN, Lane, Study, Task

NEAR = 0.9
"""The share of a cap from which it is near."""


@dataclass(frozen=True)
class Budget:
    project_id: int
    study: str
    state: str
    """`active` or `paused`."""
    spent: float
    """What counts against the cap: this month's spending, if the cap is monthly."""
    cap: float
    monthly: bool
    renews_at: datetime | None
    """When a monthly cap starts afresh, if anything counts against it."""
    repeats: bool
    engines: tuple[str, ...]
    reached: bool
    """Whether the cap holds work back."""
    near: bool
    """Whether a cap that will end a repeating study is nearly used up. Any other cap is meant to
    be, so it says nothing until it is reached."""


def budgets(session: Session, project_id: int | None = None) -> list[Budget]:
    """Those of the studies that have work left, oldest first."""
    has_work = select(Task.id).where(Task.lane_id == Lane.id, col(Task.state).in_(OPEN)).exists()
    repeats = col(Study.next_round_at).is_not(None) & ~col(Lane.labels) & ~col(Lane.retired)
    query = select(Study, Lane).join(Lane).where(Study.state != "cancelled", or_(repeats, has_work))
    if project_id is not None:
        query = query.where(Study.project_id == project_id)
    rows = session.exec(query.order_by(col(Study.id), col(Lane.id)))
    return [
        _budget(study, [lane for _, lane in its]) for study, its in groupby(rows, lambda r: r[0])
    ]


def asked_engines(session: Session, project_id: int) -> set[str]:
    """The engines from which a study that is not paused still expects answers."""
    running = (each for each in budgets(session, project_id) if each.state == "active")
    return {engine for each in running for engine in each.engines}


def _budget(study: Study, open_lanes: list[Lane]) -> Budget:
    spent, repeats = ledger.cap_spent(study), study.next_round_at is not None
    reached = not study.reserved and all(ledger.is_capped(study, lane) for lane in open_lanes)
    ends = repeats and not study.monthly
    return Budget(
        project_id=study.project_id,
        study=study.name,
        state=study.state,
        spent=to_usd(spent),
        cap=to_usd(study.cap),
        monthly=study.monthly,
        renews_at=study.renews_at if spent else None,
        repeats=repeats,
        engines=tuple(lane.engine for lane in open_lanes if lane.asks),
        reached=reached,
        near=ends and not reached and spent >= NEAR * study.cap > 0,
    )
