"""Bringing stored scores up to date, in short steps that any process can take.

After a brand edit, only runs that hold a changed name are scored again, and the old scores stay
on show until the last step. After a change of rules or of prompts there are no old scores worth
showing, so every run is scored in place and readers wait.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from sqlalchemy import delete, exists, func, select
from sqlmodel import Session, col

from howoften.core.matching.edits import Edit
from howoften.core.reading.scoring import Score
from howoften.core.records import Progress
from howoften.data.store import pending_scores
from howoften.data.store.citations import replace_citations
from howoften.data.store.database import Database
from howoften.data.store.runs import ids_after, load_runs
from howoften.data.store.scoring import (
    Scorer,
    replace_scores,
    scorer_for,
    scorer_of,
    snapshot,
    spec_of,
    specs_in,
    tracked_brands,
)
from howoften.data.store.tables import Answer, Brand, Project, Review, Run

RUNS_PER_RESCORE = 1000


def before_a_brand_edit(session: Session, project_id: int, brands: Sequence[Brand]) -> bool:
    """Inside `db.edit`, with the tracked brands as they still are. False if no run is stored."""
    project = session.get_one(Project, project_id)
    if project.rescore_after is not None:
        pending_scores.discard(session, project_id)
    elif ids_after(session, project_id, 0, 1):
        project.scored_brands = snapshot(brands)
    else:
        return False
    project.rescore_after = 0
    return True


def outdate_every_score(session: Session, project_id: int) -> None:
    project = session.get_one(Project, project_id)
    pending_scores.discard(session, project_id)
    project.rescore_after, project.scored_brands = 0, None


def rescore_runs(session: Session, project_id: int, ids: Sequence[int]) -> None:
    """Score these runs again, inside the caller's `db.edit` transaction."""
    session.flush()
    replace_scores(session, scorer_for(session, project_id), list(load_runs(session, ids)))
    keep_in_step(session, project_id, ids)


def keep_in_step(session: Session, project_id: int, ids: Sequence[int]) -> None:
    """These runs are new or changed, and the work of a brand edit may have passed them already."""
    project = session.get_one(Project, project_id)
    if project.scored_brands is not None and (
        passed := [each for each in ids if each <= (project.rescore_after or 0)]
    ):
        work = _Work(session, project)
        pending_scores.discard(session, project_id, passed)
        work.keep(session, work.changed_scores(session, passed))


def finish_rescoring(db: Database, project_id: int, progress: Progress | None = None) -> None:
    """Go on from where the work last stopped, in whichever process that was."""
    with db.for_rescoring(project_id) as writable:
        work = None
        while work := _step(writable, project_id, work):
            if progress:
                progress(share_rescored(writable, project_id))


def share_rescored(db: Database, project_id: int) -> float:
    """By run ids, since counting a million runs would cost more than a step."""
    with db.read() as session:
        after = session.scalar(
            select(col(Project.rescore_after)).where(col(Project.id) == project_id)
        )
        first, last = (
            session.scalar(select(end(col(Run.id))).where(col(Run.project_id) == project_id)) or 0
            for end in (func.min, func.max)
        )
    return 1.0 if after is None else min(max((after - first) / (last - first + 1), 0.0), 1.0)


class _Work:
    """What the pending edits amount to, at one revision of the project."""

    def __init__(self, session: Session, project: Project) -> None:
        self.project_id, self.revision = project.id, project.revision
        self._brands = tracked_brands(session, project.id)
        self._edit = None
        if project.scored_brands is not None:
            after = {brand.id: spec_of(brand) for brand in self._brands}
            self._edit = Edit(specs_in(project.scored_brands), after)

    @cached_property
    def scorer(self) -> Scorer:
        return scorer_of(self._brands)

    def changed_scores(self, session: Session, ids: Sequence[int]) -> dict[int, Score]:
        """New scores for those of these runs that could have changed."""
        if self._edit is not None:
            ids = _touched(session, self._edit, ids)
        return {run.id: self.scorer.score(run.record) for run in load_runs(session, ids)}

    def keep(self, session: Session, scores: dict[int, Score]) -> None:
        if scores:
            pending_scores.set_aside(session, self.project_id, self.scorer.ids, scores)


def _step(db: Database, project_id: int, work: _Work | None) -> _Work | None:
    """`None` when nothing is left. Scoring happens before the lock is taken, if it can."""

    def next_scores(
        session: Session, project: Project
    ) -> tuple[_Work, list[int], dict[int, Score]]:
        current = work if work and work.revision == project.revision else _Work(session, project)
        ids = ids_after(session, project_id, project.rescore_after or 0, RUNS_PER_RESCORE)
        return current, ids, current.changed_scores(session, ids)

    with db.read() as session:
        seen = session.get(Project, project_id)
        if seen is None or seen.rescore_after is None:
            return None
        work, ids, scores = next_scores(session, seen)
    with db.write() as session:
        project = session.get(Project, project_id, with_for_update={"key_share": True})
        if project is None or project.rescore_after != seen.rescore_after:
            return work
        if project.revision != seen.revision:
            work, ids, scores = next_scores(session, project)
        work.keep(session, scores)
        if project.scored_brands is None:
            pending_scores.put_in_place(session, project_id)
        if project.stale_citations:  # They do not depend on the brands, only on the rules.
            runs = load_runs(session, ids)
            replace_citations(session, project_id, [(run[:3], run.record) for run in runs])
        if len(ids) == RUNS_PER_RESCORE:
            project.rescore_after = ids[-1]
        else:
            _finish(session, project)
    return work


def _finish(session: Session, project: Project) -> None:
    pending_scores.put_in_place(session, project.id)
    session.exec(delete(Brand).where(col(Brand.project_id) == project.id, col(Brand.removed)))
    project.rescore_after = project.scored_brands = project.stale_citations = None
    project.revision += 1


def _touched(session: Session, edit: Edit, ids: Sequence[int]) -> list[int]:
    """Reviews follow a brand that is renamed or merged, so a reviewed run always counts."""
    if not (edit.changes_names and ids):
        return []
    lists: tuple[Any, ...] = Answer.brands, Answer.entities, Answer.labels, Answer.model_labels
    reviewed = exists().where(col(Review.run_id) == Answer.run_id)
    query = select(col(Answer.run_id), reviewed, col(Answer.text), *lists)
    return [
        run_id
        for run_id, has_review, text, brands, entities, labels, model_labels in (
            session.connection().execute(query.where(col(Answer.run_id).in_(ids)))
        )
        if has_review
        or edit.touches(
            text,
            chain(
                brands or (),
                entities or (),
                (each[0] for each in (labels or []) + (model_labels or [])),
            ),
        )
    ]
