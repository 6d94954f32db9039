"""A scope's runs one by one, with what was scored in each."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pandas as pd

from howoften.core.reading.links import sources_of
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.runs import load_runs

_SCORED = "rank", "named_source", "recommendation", "sentiment"


class RunRow(NamedTuple):
    day: date
    time: time | None
    """In the project's time zone."""
    prompt: str
    engine: str
    market: str
    topic: str | None
    branded: bool
    model: str | None
    status: str
    named: bool | None
    """`None` for a run that counts neither way."""
    rank: int | None
    named_source: str | None
    recommendation: str | None
    sentiment: str | None
    brands: str | None
    """The imported list."""
    citations: str | None
    answer: str | None


@contextmanager
def run_rows(db: Database, scope: Scope, limit: int) -> Iterator[tuple[int, Iterator[RunRow]]]:
    """How many runs there are, and the newest `limit` of them, read a few hundred at a time."""
    with reading(db, scope) as reader:
        runs = reader.runs(usable=False)
        newest = runs.sort_values(["day", "run_id"], ascending=False).head(limit)
        yield len(runs), _rows(reader, newest["run_id"])


def _rows(reader: Reader, ids: "pd.Series[int]") -> Iterator[RunRow]:
    zone = ZoneInfo(reader.project.timezone)
    branded = set(reader.cells.loc[reader.branded(), "cell_id"])
    mentions = reader.mentions("run_id", *_SCORED, brand=reader.brand).set_index("run_id")
    scores = mentions.astype(object).reindex(ids)
    scores = scores.where(scores.notna(), None)
    for stored, scored in zip(
        load_runs(reader.session, ids), scores.itertuples(index=False, name=None), strict=True
    ):
        run, when = stored.record, stored.record.collected_at
        rank, named_source, recommendation, sentiment = scored
        links = [
            each.resolved_url or each.url or each.domain or "" for each in sources_of(run) or ()
        ]
        yield RunRow(
            date.fromordinal(stored.day),
            when.astimezone(zone).time() if isinstance(when, datetime) else None,
            run.prompt,
            run.engine,
            run.market,
            run.topic,
            stored.cell_id in branded,
            run.model,
            run.status,
            rank is not None if run.status == "ok" else None,
            rank,
            named_source,
            recommendation,
            sentiment,
            " | ".join(run.brands or ()) or None,
            " | ".join(links) or None,
            run.answer,
        )
