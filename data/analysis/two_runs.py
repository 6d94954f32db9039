"""Two runs of one cell side by side."""

from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import select
from sqlmodel import col

from howoften.core.similarity import Marked, mark_differences
from howoften.data.analysis.answers import ScoredAnswer, read_answers
from howoften.data.analysis.run_contents import RunContents
from howoften.data.analysis.run_table import RunTable
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.tables import Run


@dataclass(frozen=True)
class Side:
    """One run. Each stretch of text, brand and site is marked if the other run lacks it."""

    answer: ScoredAnswer
    text: Marked
    brands: Marked
    sites: Marked


def runs_in_cell(db: Database, scope: Scope, cell_id: int) -> dict[int, datetime | date]:
    """When each usable run was collected, by id, in the order that pairs follow."""
    with reading(db, scope) as reader:
        zone = ZoneInfo(reader.project.timezone)
        day, time, run_id = col(Run.day), col(Run.collected_at), col(Run.id)
        query = (
            select(run_id, day, time)
            .where(col(Run.cell_id) == cell_id, col(Run.status) == "ok", *reader.where(Run))
            .order_by(day, time.nulls_first(), run_id)
        )
        return {
            row.id: row.collected_at.astimezone(zone)
            if row.collected_at
            else date.fromordinal(row.day)
            for row in reader.session.connection().execute(query)
        }


def compare_runs(db: Database, scope: Scope, first: int, second: int) -> list[Side]:
    """Both sides, or nothing if either run is gone."""
    answers = read_answers(db, scope, (first, second))
    with reading(db, scope) as reader:
        table = RunTable(reader, col(Run.id).in_((first, second)))
        rows, contents = table.rows_of(np.array([first, second])), RunContents(table)
        if len(answers) < 2 or rows.min() < 0:
            return []
        brands = [[contents.names[key] for key in keys] for keys in contents.shortlists(rows)]
        sites = [sorted(cited.domains) for cited in contents.citations(rows)]
    texts = mark_differences(*(answer.run.answer or "" for answer in answers))
    return [
        Side(
            answers[side],
            texts[side],
            [(name, name not in brands[1 - side]) for name in brands[side]],
            [(site, site not in sites[1 - side]) for site in sites[side]],
        )
        for side in (0, 1)
    ]
