"""Adaptive stopping: skipping the remaining runs of cells that are measured well enough."""

from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any

import numpy as np
from sqlalchemy import Select, and_, func, select, update
from sqlmodel import Session, col

from howoften.core.planning.early_stopping import precise_cells
from howoften.core.stats.counts import Counts
from howoften.data.store.collection_tables import Lane, Study, Task
from howoften.data.store.scoring import tracked_brands
from howoften.data.store.tables import Cell, Mention, Project, Run

_OTHER_DAYS = 56


def skip_settled(session: Session, study: Study, lane: Lane, now: datetime) -> None:
    """A cell stops once this round's answers meet the margin for each of the user's own brands."""
    project = session.get_one(Project, study.project_id)
    own = [brand.id for brand in tracked_brands(session, project.id) if not brand.competitor]
    if study.margin is None or not own or project.rescore_after is not None:
        return
    lane.checked_at = now
    finished: list[set[tuple[Any, ...]]] = []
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
) -> tuple[list[tuple[Any, ...]], Counts]:
    """This round's answers, for each prompt's number and market."""
    stored = and_(col(Run.project_id) == study.project_id, col(Run.key) == Task.run_key)
    query = (
        select(col(Task.prompt), col(Task.market))
        .select_from(Task)
        .join(Run, stored)
        .where(col(Task.lane_id) == lane.id, col(Task.round) == study.round)
    )
    cells, counts = _counted(session, query, brand_id)

    def other_days() -> Counts:
        """A study's first days cannot show that the engine repeats itself, but earlier ones can."""
        asked = col(Cell.project_id) == study.project_id, col(Cell.engine) == lane.engine
        recent = col(Run.day) > int(counts.days[-1]) - _OTHER_DAYS
        query = select(col(Cell.id)).select_from(Cell).join(Run).where(*asked, recent)
        return _counted(session, query, brand_id)[1]

    return cells, replace(counts, elsewhere=cache(other_days))


def _counted(
    session: Session, places: Select[*tuple[Any, ...]], brand_id: int
) -> tuple[list[tuple[Any, ...]], Counts]:
    """`places` selects the columns that name each run's cell."""
    named = and_(col(Mention.run_id) == Run.id, col(Mention.brand_id) == brand_id)
    query = (
        places.add_columns(col(Run.day), func.count(), func.count(col(Mention.run_id)))
        .outerjoin_from(Run, Mention, named)
        .where(col(Run.status) == "ok")
        .group_by(*places.selected_columns, col(Run.day))
    )
    rows = session.connection().execute(query).all()
    cells = {cell: row for row, cell in enumerate({tuple(each[:-3]) for each in rows})}
    numbers = [(cells[tuple(each[:-3])], *each[-3:]) for each in rows]
    at, days, runs, hits = np.array(numbers, np.int64).reshape(-1, 4).T
    own = np.arange(len(cells))
    counts = Counts.of_runs(at, days, runs, engines=np.zeros_like(own), prompts=own)
    return list(cells), counts.with_hits(at, days, hits)
