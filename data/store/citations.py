"""The derived rows that say which sites and pages a run cites."""

from collections.abc import Iterable

from sqlalchemy import delete, exists, or_
from sqlmodel import Session, col

from howoften.core.reading.links import places_cited
from howoften.core.records import RunRecord
from howoften.data.store.bulk import insert_rows, storable
from howoften.data.store.tables import Citation, Run

RunPlace = tuple[int, int, int]
"""A run's id, day and cell."""

SOURCES_KNOWN = or_(col(Run.has_citations), exists().where(col(Citation.run_id) == Run.id))
"""Whether a run's citations were recorded, or its text has links that stand in for them."""


def insert_citations(
    session: Session, project_id: int, runs: Iterable[tuple[RunPlace, RunRecord]]
) -> None:
    insert_rows(
        session,
        "citation",
        "run_id, day, cell_id, project_id, position, domain, page",
        [
            (*place, project_id, position, domain, page and storable(page))
            for place, run in runs
            if run.status == "ok"
            for position, (domain, page) in enumerate(places_cited(run))
        ],
    )


def replace_citations(
    session: Session, project_id: int, runs: list[tuple[RunPlace, RunRecord]]
) -> None:
    ids = [place[0] for place, _ in runs]
    session.connection().execute(delete(Citation).where(col(Citation.run_id).in_(ids)))
    insert_citations(session, project_id, runs)
