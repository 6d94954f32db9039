"""Two runs of one cell side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import select
from sqlmodel import col

from howoften.core.records import Design
from howoften.core.stats.volatility.similarity import Span, words_missing_from
from howoften.data.analysis.answers import ScoredAnswer, read_answers
from howoften.data.analysis.queries.run_contents import RunContents
from howoften.data.analysis.queries.run_table import RunTable, places_of
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.tables import Run


@dataclass(frozen=True)
class Side:
    """One run. Each brand and site comes with whether the other run lacks it."""

    answer: ScoredAnswer
    differing: list[Span]
    """Where its text has words that the other's lacks."""
    brands: list[tuple[str, bool]]
    sites: list[tuple[str, bool]]


class CellRun(NamedTuple):
    id: int
    day: int
    when: datetime | date
    """In the project's time zone."""
    rank: int
    """The brand's, or 0 where it is not named."""


def runs_in_cell(db: Database, scope: Scope, cell_id: int) -> list[CellRun]:
    """The usable runs, in the order that pairs follow."""
    with reading(db, scope) as reader:
        zone = ZoneInfo(reader.project.timezone)
        reader = reader.spread(scope.most_runs, latest=True)
        ranks = dict(np.transpose(places_of(reader, reader.brand)).tolist())
        columns = col(Run.day), col(Run.collected_at).nulls_first(), col(Run.id)
        query = (
            select(col(Run.id), col(Run.day), col(Run.collected_at))
            .where(col(Run.cell_id) == cell_id, col(Run.status) == "ok", *reader.where(Run))
            .order_by(*columns)
        )
        return [
            CellRun(
                run_id,
                day,
                time.astimezone(zone) if time else date.fromordinal(day),
                ranks.get(run_id, 0),
            )
            for run_id, day, time in reader.session.connection().execute(query)
        ]


def telling_pair(runs: Sequence[CellRun], design: Design | None = None) -> tuple[CellRun, CellRun]:
    """The latest neighbours of that design in which the brand came or went, or else moved."""

    def interest(pair: tuple[CellRun, CellRun]) -> tuple[bool, ...]:
        first, second = pair
        kind = "fixed" if first.day == second.day else "rolling"
        return kind == design, bool(first.rank) != bool(second.rank), first.rank != second.rank

    return max(reversed(list(pairwise(runs))), key=interest)


def compare_runs(db: Database, scope: Scope, first: int, second: int) -> list[Side]:
    """Both sides, or nothing if either run is gone."""
    answers = read_answers(db, scope, (first, second))
    with reading(db, scope) as reader:
        pair = col(Run.id).in_((first, second))
        days = reader.session.scalars(select(col(Run.day)).where(pair, *reader.where(Run)))
        table = RunTable(reader.on_days(np.unique(list(days))), pair)
        rows, contents = table.rows_of(np.array([first, second])), RunContents(table)
        if len(answers) < 2 or rows.min() < 0:
            return []
        brands = [[contents.names[key] for key in keys] for keys in contents.shortlists(rows)]
        sites = [sorted(cited.domains) for cited in contents.citations(rows)]
    texts = [answer.run.answer or "" for answer in answers]
    return [
        Side(
            answers[side],
            words_missing_from(texts[1 - side], texts[side]),
            [(name, name not in brands[1 - side]) for name in brands[side]],
            [(site, site not in sites[1 - side]) for site in sites[side]],
        )
        for side in (0, 1)
    ]
