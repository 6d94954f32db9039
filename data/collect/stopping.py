"""Adaptive stopping: skipping the remaining runs of cells that are measured well enough."""

from datetime import datetime

import numpy as np
from sqlalchemy import and_, func, select, update
from sqlmodel import Session, col

from howoften.core.planning.early_stopping import precise_cells
from howoften.core.stats.counts import Counts
from howoften.data.store.collection_tables import Lane, Study, Task
from howoften.data.store.scoring import tracked_brands
from howoften.data.store.tables import Mention, Project, Run


def skip_settled(session: Session, study: Study, lane: Lane, now: datetime) -> None:
    """A cell stops once this round's answers meet the margin for each of the user's own brands."""
    project = session.get_one(Project, study.project_id)
    own = [brand.id for brand in tracked_brands(session, project.id) if not brand.competitor]
    if study.margin is None or not own or project.rescore_after is not None:
        return
    lane.checked_at = now
    finished: list[set[tuple[int, str]]] = []
    for brand_id in own:
        cells, counts = _counts(session, study, lane, brand_id)
        if not cells:
            return
        done = precise_cells(counts, margin=study.margin, confidence=project.confidence)
        finished.append({cell for cell, is_done in zip(cells, done, strict=True) if is_done})
    planned = update(Task).where(col(Task.lane_id) == lane.id, col(Task.state) == "planned")
    for prompt, market in set.intersection(*finished):
        of_cell = planned.where(col(Task.prompt) == prompt, col(Task.market) == market)
        session.connection().execute(of_cell.values(state="skipped"))


def _counts(
    session: Session, study: Study, lane: Lane, brand_id: int
) -> tuple[list[tuple[int, str]], Counts]:
    place = col(Task.prompt), col(Task.market), col(Run.day)
    stored = and_(col(Run.project_id) == study.project_id, col(Run.key) == Task.run_key)
    named = and_(col(Mention.run_id) == Run.id, col(Mention.brand_id) == brand_id)
    query = (
        select(*place, func.count(), func.count(col(Mention.run_id)))
        .select_from(Task)
        .join(Run, stored)
        .outerjoin(Mention, named)
        .where(col(Task.lane_id) == lane.id, col(Task.round) == study.round)
        .where(col(Run.status) == "ok")
        .group_by(*place)
    )
    rows = session.connection().execute(query).all()
    cells = {cell: row for row, cell in enumerate({(each[0], each[1]) for each in rows})}
    numbers = [(cells[prompt, market], *rest) for prompt, market, *rest in rows]
    at, days, runs, hits = np.array(numbers, np.int64).reshape(-1, 4).T
    prompts = np.array([prompt for prompt, _ in cells], np.int64)
    counts = Counts.of_runs(at, days, runs, engines=np.zeros_like(prompts), prompts=prompts)
    return list(cells), counts.with_hits(at, days, hits)
