"""Prompts that are answered with advice and never with a name, and so measure nothing."""

from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import select
from sqlmodel import col

from howoften.core.discovery.suggestions import names_in
from howoften.core.matching.names import brand_key
from howoften.core.records import RunRecord
from howoften.data.analysis.queries.day_columns import literal_ids
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.brands import dismissed_names
from howoften.data.store.database import Database
from howoften.data.store.runs import load_runs
from howoften.data.store.tables import Mention, Prompt, Run

FEWEST_ANSWERS = 6
"""A prompt that gets names half the time passes for nameless once in 64."""
MOST_READ = 30
"""Of each prompt, the latest."""


class Nameless(NamedTuple):
    prompt: str
    answers: int
    """Those that were read."""


def nameless_prompts(db: Database, scope: Scope) -> list[Nameless]:
    """The active prompts whose answers name no brand, tracked or not. No filter applies."""
    dismissed = set(map(brand_key, dismissed_names(db, scope.project_id)))
    found = []
    with reading(db, Scope(scope.project_id)) as reader:
        active = select(col(Prompt.id)).where(
            col(Prompt.project_id) == scope.project_id, col(Prompt.active)
        )
        cells = reader.cells[reader.cells["prompt_id"].isin(list(reader.session.scalars(active)))]
        for prompt, of_prompt in cells.groupby("prompt", sort=False):
            ids = _latest_without_mention(reader, of_prompt["cell_id"].tolist())
            if len(ids) < FEWEST_ANSWERS:
                continue
            # Most prompts show a name in their first answer, so the rest are seldom loaded.
            runs = (run for some in (ids[:1], ids[1:]) for run in load_runs(reader.session, some))
            if not any(_may_name(run.record, dismissed) for run in runs):
                found.append(Nameless(str(prompt), len(ids)))
    return found


def _latest_without_mention(reader: Reader, cell_ids: list[int]) -> list[int]:
    """The latest usable runs of these cells, or none if one of them names a tracked brand."""
    named = select(col(Mention.run_id)).where(col(Mention.run_id) == Run.id).exists()
    latest = (
        select(col(Run.id), named)
        .where(col(Run.cell_id).in_(literal_ids(cell_ids)), col(Run.status) == "ok")
        .order_by(col(Run.day).desc(), col(Run.id).desc())
    )
    rows = reader.session.connection().execute(latest.limit(MOST_READ)).all()
    return [] if any(row[1] for row in rows) else [row[0] for row in rows]


def _may_name(run: RunRecord, dismissed: set[str]) -> bool:
    """An answer with neither its text nor a list of its brands may have named anyone."""
    if run.answer is None and run.brands is None:
        return True
    labelled = (each.brand for each in run.model_labels or ())
    names = (*(run.brands or ()), *run.entities, *labelled, *_names_in(run.answer or ""))
    return any(brand_key(name) not in dismissed for name in names)


_names_in = lru_cache(maxsize=512)(names_in)
