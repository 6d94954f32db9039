"""The brands that stored scores follow, and storing those scores."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import delete, update
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.scoring import Score, score
from howoften.core.records import RunRecord
from howoften.data.store.bulk import insert_rows
from howoften.data.store.citations import RunPlace
from howoften.data.store.runs import StoredRun
from howoften.data.store.tables import Brand, Mention, Project, Run

Snapshot = list[dict[str, Any]]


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
    return list(session.exec(_tracked(project_id)))


def snapshot(session: Session, project_id: int) -> Snapshot:
    """`tracked_brands` as plain values, which are quicker to load than models."""
    session.flush()
    rows = session.connection().execute(_tracked(project_id))
    names = list(rows.keys())
    return [dict(zip(names, row, strict=True)) for row in rows.all()]


def _tracked(project_id: int) -> SelectOfScalar[Brand]:
    mine = select(Brand).where(Brand.project_id == project_id, ~col(Brand.removed))
    return mine.order_by(col(Brand.competitor), col(Brand.id))


def specs_in(taken: Snapshot) -> dict[int, BrandSpec]:
    """By id."""
    return {
        each["id"]: BrandSpec(
            each["name"], tuple(each["aliases"]), tuple(each["domains"]), tuple(each["exclude"])
        )
        for each in taken
    }


def scored_brands(session: Session, project: Project) -> list[Brand]:
    """The tracked brands or, until an edit has been scored, the brands as they were before it."""
    if project.scored_brands is None:
        return tracked_brands(session, project.id)
    return [Brand(**each) for each in project.scored_brands]


def scorer_of(specs: Mapping[int, BrandSpec]) -> Scorer:
    """The same object for as long as the brands stay the same."""
    return _shared_scorer(tuple(specs), tuple(specs.values()))


def scorer_for(session: Session, project_id: int) -> Scorer:
    scored = session.get_one(Project, project_id).scored_brands
    return scorer_of(specs_in(snapshot(session, project_id) if scored is None else scored))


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


def replace_scores(session: Session, scorer: Scorer, runs: Sequence[StoredRun]) -> None:
    connection = session.connection()
    scored = [(run[:3], scorer.score(run.record)) for run in runs]
    connection.execute(delete(Mention).where(col(Mention.run_id).in_([run.id for run in runs])))
    insert_mentions(session, scorer, scored)
    for (run_id, *_), result in scored:
        connection.execute(
            update(Run)
            .where(col(Run.id) == run_id)
            .values(abstained=result.abstained, abstained_source=result.abstained_source)
        )
