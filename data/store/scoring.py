"""The brands that stored scores follow, and storing those scores."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import delete, update
from sqlmodel import Session, col, select

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.scoring import Score, score
from howoften.core.records import RunRecord
from howoften.data.store.bulk import insert_rows
from howoften.data.store.citations import RunPlace
from howoften.data.store.runs import StoredRun
from howoften.data.store.tables import Brand, Mention, Project, Run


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
    mine = select(Brand).where(Brand.project_id == project_id, ~col(Brand.removed))
    return list(session.exec(mine.order_by(col(Brand.competitor), col(Brand.id))))


def snapshot(brands: Iterable[Brand]) -> list[dict[str, Any]]:
    return [brand.model_dump() for brand in brands]


def specs_in(taken: Iterable[dict[str, Any]]) -> dict[int, BrandSpec]:
    """Those of a `snapshot`, by id."""
    lists = "aliases", "domains", "exclude"
    return {
        each["id"]: BrandSpec(each["name"], *(tuple(each[name]) for name in lists))
        for each in taken
    }


def scored_brands(session: Session, project: Project) -> list[Brand]:
    """The tracked brands or, until an edit has been scored, the brands as they were before it."""
    if project.scored_brands is None:
        return tracked_brands(session, project.id)
    return [Brand(**each) for each in project.scored_brands]


def scorer_of(brands: Sequence[Brand]) -> Scorer:
    """The same object for as long as the brands stay the same."""
    return _shared_scorer(tuple(brand.id for brand in brands), tuple(map(spec_of, brands)))


def scorer_for(session: Session, project_id: int) -> Scorer:
    return scorer_of(scored_brands(session, session.get_one(Project, project_id)))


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
