"""Stored runs, read back as the records that went in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import starmap
from typing import Any, NamedTuple

from sqlalchemy import null, select
from sqlmodel import Session, col

from howoften.core.records import BrandLabel, Correction, RunRecord, Source
from howoften.data.store.bulk import chunks
from howoften.data.store.tables import Answer, Cell, Prompt, Review, Run

RUNS_PER_READ = 500


class StoredRun(NamedTuple):
    id: int
    day: int
    cell_id: int
    record: RunRecord


def load_runs(
    session: Session, ids: Iterable[int], *, payloads: bool = False
) -> Iterator[StoredRun]:
    """These runs in the order given, a few hundred in memory at a time."""
    bulky = {"payload", "retrieved"}
    answer = [
        column if payloads or column.name not in bulky else null().label(column.name)
        for column in Answer.metadata.tables["answer"].columns
    ]
    run = [each for each in Run.metadata.tables["run"].columns if each.name != "abstained"]
    place: tuple[Any, ...] = (
        col(Prompt.text).label("prompt"),
        col(Prompt.topic),
        col(Cell.market),
        col(Cell.engine),
    )
    query = select(*run, *answer, *place).select_from(Run).join(Answer).join(Cell).join(Prompt)
    for some in chunks(map(int, ids), RUNS_PER_READ):
        corrections = _corrections(session, some)
        rows = {
            row.id: row for row in session.connection().execute(query.where(col(Run.id).in_(some)))
        }
        for row in filter(None, map(rows.get, some)):
            yield StoredRun(row.id, row.day, row.cell_id, _record(row, corrections[row.id]))


def ids_after(session: Session, project_id: int, after: int, limit: int) -> list[int]:
    later = select(col(Run.id)).where(col(Run.project_id) == project_id, col(Run.id) > after)
    return list(session.scalars(later.order_by(col(Run.id)).limit(limit)))


def all_runs(session: Session, project_id: int) -> Iterator[StoredRun]:
    """Every run of a project with its payload, in the order stored."""
    after = 0
    while ids := ids_after(session, project_id, after, RUNS_PER_READ):
        yield from load_runs(session, ids, payloads=True)
        after = ids[-1]


def _corrections(session: Session, ids: list[int]) -> dict[int, list[Correction]]:
    fields = [getattr(Review, name) for name in Correction._fields]
    query = select(col(Review.run_id), *fields).where(col(Review.run_id).in_(ids))
    found = defaultdict(list)
    for run_id, *values in session.connection().execute(query.order_by(col(Review.brand))):
        found[run_id].append(Correction._make(values))
    return found


def _record(row: Any, corrections: list[Correction]) -> RunRecord:
    def each(kind: Any, values: list[list[Any]] | None) -> Any:
        return None if values is None else tuple(starmap(kind, values))

    return RunRecord(
        key=row.key,
        prompt=row.prompt,
        engine=row.engine,
        market=row.market,
        collected_at=row.collected_at or date.fromordinal(row.day),
        answer=row.text,
        brands=None if row.brands is None else tuple(row.brands),
        entities=tuple(row.entities or ()),
        citations=each(Source, row.citations),
        retrieved=each(Source, row.retrieved) or (),
        status=row.status,
        error=row.error,
        model=row.model,
        topic=row.topic,
        design=row.design,
        conditions=row.conditions or {},
        searched=row.searched,
        cost=row.cost,
        payload=row.payload,
        labels=each(BrandLabel, row.labels) or (),
        abstained=row.abstained,
        model_labels=each(BrandLabel, row.model_labels),
        corrections=tuple(corrections),
        simulated=row.simulated,
    )
