"""Every client side by side, those that need attention first."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from sqlalchemy import func
from sqlmodel import col, select

from howoften.core.alerts.results import Alert
from howoften.core.money import to_usd
from howoften.core.records import Progress
from howoften.core.stats.change import benjamini_hochberg
from howoften.data.analysis.position import Position
from howoften.data.collect.budgets import Budget, budgets
from howoften.data.collect.trouble import Trouble, troubles_in
from howoften.data.monitor.positions import positions
from howoften.data.store.alerts import all_open_alerts, switched_off
from howoften.data.store.collection_tables import Study
from howoften.data.store.database import Database
from howoften.data.store.tables import Project

FALSE_FALLS = 0.05
Owned = TypeVar("Owned", Budget, Trouble)


@dataclass(frozen=True)
class Client:
    project: Project
    position: Position
    alerts: list[Alert]
    """The open ones, the most urgent first."""
    troubles: list[Trouble]
    """What holds collection up at this moment, and has not been raised as an alert."""
    budgets: list[Budget]
    """Of the studies that have not ended."""
    spent: float
    """By all its studies, ever."""
    fell: bool
    """Its verdict is `down`, and stays so once the number of clients is allowed for."""
    alerts_on: bool = True

    @property
    def needs_attention(self) -> bool:
        return self.fell or bool(self.troubles) or any(x.needs_attention for x in self.alerts)

    @property
    def cap(self) -> float | None:
        return sum(each.cap for each in self.budgets) if self.budgets else None

    @property
    def cap_spent(self) -> float | None:
        return sum(each.spent for each in self.budgets) if self.budgets else None


def clients(
    db: Database, project_ids: Iterable[int] | None = None, progress: Progress | None = None
) -> list[Client]:
    """All of them, or these. Who `fell` is always judged among all."""
    placed = positions(db, progress=progress)
    alerts, fallen = all_open_alerts(db), _fallen({each.id: found for each, found in placed})
    totals = select(Study.project_id, func.sum(Study.spent)).group_by(col(Study.project_id))
    with db.read() as session:
        spent = dict(session.exec(totals).all())
        caps, troubles = _by_project(budgets(session)), _by_project(troubles_in(session, None))
        off = switched_off(session)
    wanted = None if project_ids is None else set(project_ids)
    found = [
        Client(
            project,
            position,
            alerts.get(project.id, []),
            _unraised(troubles[project.id], alerts.get(project.id, [])),
            caps[project.id],
            to_usd(int(spent.get(project.id, 0))),
            project.id in fallen,
            project.id not in off,
        )
        for project, position in placed
        if wanted is None or project.id in wanted
    ]
    return sorted(found, key=_order)


def _fallen(placed: Mapping[int, Position]) -> set[int]:
    """Of twenty steady clients, one is often `down` by chance. That must not call for attention."""
    fallen = set()
    for simulated in (False, True):
        judged = {
            project_id: change
            for project_id, found in placed.items()
            if found.simulated == simulated
            and (change := found.change)
            and change.verdict != "insufficient"
        }
        p_values = np.array([change.p_value for change in judged.values()], float)
        standing = zip(judged.items(), benjamini_hochberg(p_values, FALSE_FALLS), strict=True)
        fallen |= {key for (key, change), stands in standing if stands and change.verdict == "down"}
    return fallen


def _unraised(troubles: Iterable[Trouble], alerts: Iterable[Alert]) -> list[Trouble]:
    raised = {alert.engine for alert in alerts if alert.kind == "provider"}
    return [each for each in troubles if each.needs_attention and each.engine not in raised]


def _by_project(items: Iterable[Owned]) -> dict[int, list[Owned]]:
    grouped = defaultdict(list)
    for each in items:
        grouped[each.project_id].append(each)
    return grouped


def _order(client: Client) -> tuple[object, ...]:
    """Real clients before simulated ones; then collection that has stopped, alerts and falls."""
    pressing = [alert.urgency[0] for alert in client.alerts if alert.needs_attention]
    return (
        client.position.simulated,
        not client.needs_attention,
        0 if client.troubles else min(pressing, default=np.inf),
        client.position.rate is None and not client.needs_attention,
        client.project.name.casefold(),
    )
