"""Keeping the derived mentions and labels in step with the brands and the rules."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from sqlalchemy import delete, func, update
from sqlmodel import Session, col, select

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.scoring import Score, score
from howoften.core.records import Progress, RunRecord
from howoften.data.store.bulk import insert_rows
from howoften.data.store.citations import RunPlace, replace_citations
from howoften.data.store.database import Database
from howoften.data.store.runs import ids_after, load_runs
from howoften.data.store.tables import Brand, Mention, Project, Run

RUNS_PER_RESCORE = 1000


class Scorer:
    """A matcher, with the stored id of each of its brands."""

    def __init__(self, ids: tuple[int, ...], specs: tuple[BrandSpec, ...]) -> None:
        self.ids = ids
        self.matcher = Matcher(specs)

    def score(self, run: RunRecord) -> Score:
        return score(self.matcher, run)


_shared_scorer = lru_cache(maxsize=16)(Scorer)


def spec_of(brand: Brand) -> BrandSpec:
    return BrandSpec(brand.name, tuple(brand.aliases), tuple(brand.domains), tuple(brand.exclude))


def tracked_brands(session: Session, project_id: int) -> list[Brand]:
    """Own brands first, then in the order added."""
    mine = select(Brand).where(Brand.project_id == project_id)
    return list(session.exec(mine.order_by(col(Brand.competitor), col(Brand.id))))


def scorer_of(brands: Sequence[Brand]) -> Scorer:
    """The same object for as long as the brands stay the same."""
    return _shared_scorer(tuple(brand.id for brand in brands), tuple(map(spec_of, brands)))


def scorer_for(session: Session, project_id: int) -> Scorer:
    return scorer_of(tracked_brands(session, project_id))


def insert_mentions(
    session: Session, scorer: Scorer, scored: Iterable[tuple[RunPlace, Score]]
) -> None:
    insert_rows(
        session,
        "mention",
        "run_id, day, cell_id, brand_id, rank, named_source, recommendation,"
        " recommendation_source, sentiment, sentiment_source",
        [
            (*place, scorer.ids[mention.brand], *mention[1:])
            for place, result in scored
            for mention in result.mentions
        ],
    )


def rescore_runs(session: Session, project_id: int, ids: Sequence[int]) -> None:
    """Score these runs again, inside the caller's `db.edit` transaction."""
    session.flush()
    _replace(session, *_score(session, project_id, _stored(session, ids)))


def finish_rescoring(db: Database, project_id: int, progress: Progress | None = None) -> None:
    """Bring history up to date after a brand edit or an upgrade, from where it last stopped."""
    with db.for_rescoring(project_id) as writable:
        _finish_rescoring(writable, project_id, progress)


def _finish_rescoring(db: Database, project_id: int, progress: Progress | None) -> None:
    done = total = 0
    while True:
        with db.read() as session:
            seen = session.get(Project, project_id)
            if seen is None or seen.rescore_after is None:
                return
            left = select(func.count()).where(
                Run.project_id == project_id, Run.id > seen.rescore_after
            )
            total = total or session.exec(left).one()
            ids = ids_after(session, project_id, seen.rescore_after, RUNS_PER_RESCORE)
            runs = _stored(session, ids)
            scored = _score(session, project_id, runs)
        with db.edit(project_id) as session:
            project = session.get_one(Project, project_id)
            if project.rescore_after != seen.rescore_after:
                continue
            if project.revision != seen.revision + 1:  # Someone edited while we scored.
                ids = ids_after(session, project_id, seen.rescore_after, RUNS_PER_RESCORE)
                runs = _stored(session, ids)
                scored = _score(session, project_id, runs)
            _replace(session, *scored)
            if project.stale_citations:  # They do not depend on the brands, only on the rules.
                replace_citations(session, project_id, runs)
            project.rescore_after = ids[-1] if len(ids) == RUNS_PER_RESCORE else None
            if project.rescore_after is None:
                project.stale_citations = None
        done += len(ids)
        if progress:
            progress(min(1.0, done / max(total, 1)))


def _stored(session: Session, ids: Sequence[int]) -> list[tuple[RunPlace, RunRecord]]:
    return [((run.id, run.day, run.cell_id), run.record) for run in load_runs(session, ids)]


def _score(
    session: Session, project_id: int, runs: list[tuple[RunPlace, RunRecord]]
) -> tuple[Scorer, list[tuple[RunPlace, Score]]]:
    scorer = scorer_for(session, project_id)
    return scorer, [(place, scorer.score(run)) for place, run in runs]


def _replace(session: Session, scorer: Scorer, scored: list[tuple[RunPlace, Score]]) -> None:
    connection = session.connection()
    ids = [place[0] for place, _ in scored]
    connection.execute(delete(Mention).where(col(Mention.run_id).in_(ids)))
    insert_mentions(session, scorer, scored)
    by_label = defaultdict(list)
    for place, result in scored:
        by_label[result.abstained, result.abstained_source].append(place[0])
    for (abstained, source), same in by_label.items():
        stale = col(Run.abstained).is_distinct_from(abstained) | col(
            Run.abstained_source
        ).is_distinct_from(source)
        connection.execute(
            update(Run)
            .where(col(Run.id).in_(same), stale)
            .values(abstained=abstained, abstained_source=source)
        )
