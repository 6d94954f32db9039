"""A team's own limits on volatility metrics."""

import math
from typing import Any, Literal, get_args

from sqlalchemy import delete
from sqlmodel import Session, col, select

from howoften.core.errors import HowoftenError
from howoften.core.records import Design
from howoften.core.stats.volatility.metrics import IN_PLACES, METRICS, Metric
from howoften.data.store.database import Database
from howoften.data.store.prompts import tidy
from howoften.data.store.tables import Threshold

Direction = Literal["above", "below"]

LONGEST_WINDOW = 366


def project_thresholds(session: Session, project_id: int) -> list[Threshold]:
    mine = select(Threshold).where(Threshold.project_id == project_id)
    return list(session.exec(mine.order_by(col(Threshold.id))))


def set_threshold(
    db: Database,
    project_id: int,
    *,
    brand: str,
    metric: Metric,
    design: Design,
    direction: Direction,
    value: float,
    owner: str,
    consequence: str,
    window_days: int,
) -> None:
    """Replaces the brand's limit on the same metric, design and direction, if it has one."""
    for given, allowed in (
        (metric, METRICS),
        (design, get_args(Design)),
        (direction, get_args(Direction)),
    ):
        if given not in allowed:
            raise HowoftenError(f'"{given}" is not one of: {", ".join(allowed)}.')
    if not (math.isfinite(value) and value >= 0):
        raise HowoftenError("The limit must be a number, 0 or more.")
    if value > 1 and metric not in IN_PLACES:
        raise HowoftenError("This metric never passes 100%, so its limit cannot either.")
    if not (owner := tidy(owner)):
        raise HowoftenError("A threshold needs an owner: who looks into a breach?")
    if not (consequence := tidy(consequence)):
        raise HowoftenError("A threshold needs a consequence: what happens after a breach?")
    if not 1 <= window_days <= LONGEST_WINDOW:
        raise HowoftenError(f"The review window must be 1 to {LONGEST_WINDOW} days.")
    what: dict[str, Any] = {
        "brand": brand,
        "metric": metric,
        "design": design,
        "direction": direction,
    }
    with db.edit(project_id) as session:
        session.exec(delete(Threshold).filter_by(project_id=project_id, **what))
        session.add(
            Threshold(
                project_id=project_id,
                value=value,
                owner=owner,
                consequence=consequence,
                window_days=window_days,
                **what,
            )
        )


def remove_threshold(db: Database, project_id: int, threshold_id: int) -> None:
    with db.edit(project_id) as session:
        session.exec(delete(Threshold).filter_by(project_id=project_id, id=threshold_id))
