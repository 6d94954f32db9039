"""The answers that hold some words."""

from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import select
from sqlmodel import col

from howoften.core.reading.search import MarkedText, Search
from howoften.core.records import RunRecord
from howoften.data.analysis.queries.day_columns import literal_ids
from howoften.data.analysis.queries.run_table import RunTable
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.bulk import chunks
from howoften.data.store.database import Database
from howoften.data.store.runs import load_runs
from howoften.data.store.tables import Answer, Run

RUNS_PER_READ = 500


@dataclass(frozen=True)
class Matches:
    run_ids: tuple[int, ...]
    """Newest first."""
    searched: int
    """The usable answers with text."""
    simulated: bool


@dataclass(frozen=True)
class Hit:
    id: int
    when: datetime | date
    """In the project's time zone."""
    run: RunRecord
    excerpt: MarkedText


def search(db: Database, scope: Scope, typed: str) -> Matches:
    """Reads the scope's texts, so that imports have no index to keep and both databases agree."""
    wanted = Search(typed)
    with reading(db, scope) as reader:
        table, found = RunTable(reader, col(Run.has_text).is_(True)), list[int]()
        query = select(col(Answer.run_id), col(Answer.text))
        for ids in chunks(table.ids.tolist(), RUNS_PER_READ):
            some = query.where(col(Answer.run_id).in_(literal_ids(ids)))
            texts = reader.session.connection().execute(some).all()
            found += (run_id for run_id, text in texts if wanted.matches(text or ""))
        rows = table.rows_of(np.array(found, np.int64))
        newest = rows[np.lexsort((rows, table.days[rows]))[::-1]]
        return Matches(tuple(table.ids[newest].tolist()), len(table), reader.simulated)


def hits(db: Database, scope: Scope, typed: str, run_ids: tuple[int, ...]) -> list[Hit]:
    wanted = Search(typed)
    with reading(db, scope) as reader:
        zone = ZoneInfo(reader.project.timezone)
        return [
            Hit(
                run_id,
                when.astimezone(zone) if isinstance(when := run.collected_at, datetime) else when,
                run,
                wanted.excerpt(run.answer or ""),
            )
            for run_id, _, _, run in load_runs(reader.session, run_ids)
        ]
