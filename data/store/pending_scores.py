"""The scores that a brand edit changes, kept aside until one transaction can show them all."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import delete, exists, insert, select, update
from sqlmodel import Field, Session, SQLModel, col

from howoften.core.reading.scoring import Score, ScoredMention
from howoften.data.store.bulk import insert_rows
from howoften.data.store.tables import Mention, Run, owner_field

_LABELS = ScoredMention._fields[1:]


class PendingRun(SQLModel, table=True):
    run_id: int = owner_field("run", primary_key=True)
    project_id: int
    abstained: bool | None = None
    abstained_source: str | None = None


class PendingMention(SQLModel, table=True):
    """A `Mention` without its day and cell, which may change before it is shown."""

    __table_args__ = ({"sqlite_with_rowid": False},)

    run_id: int = Field(foreign_key="pendingrun.run_id", ondelete="CASCADE", primary_key=True)
    brand_id: int = Field(primary_key=True)
    rank: int
    named_source: str
    recommendation: str | None = None
    recommendation_source: str | None = None
    sentiment: str | None = None
    sentiment_source: str | None = None


def set_aside(
    session: Session, project_id: int, brand_ids: Sequence[int], scores: Mapping[int, Score]
) -> None:
    """Keep those of these runs' scores that differ from what is stored."""
    stored = _stored(session, list(scores))
    runs, mentions = [], []
    for run_id, score in scores.items():
        named = {(brand_ids[each.brand], *each[1:]) for each in score.mentions}
        if (named, *score[1:]) != stored[run_id]:
            runs.append((run_id, project_id, *score[1:]))
            mentions += [(run_id, *each) for each in named]
    insert_rows(session, "pendingrun", "run_id, project_id, abstained, abstained_source", runs)
    insert_rows(session, "pendingmention", ", ".join(["run_id", "brand_id", *_LABELS]), mentions)


def discard(session: Session, project_id: int, run_ids: Sequence[int] | None = None) -> None:
    """Those of some runs, or of all."""
    pending = delete(PendingRun).where(col(PendingRun.project_id) == project_id)
    session.connection().execute(
        pending if run_ids is None else pending.where(col(PendingRun.run_id).in_(run_ids))
    )


def put_in_place(session: Session, project_id: int) -> None:
    execute, ours = session.connection().execute, col(PendingRun.project_id) == project_id
    run_ids = select(col(PendingRun.run_id)).where(ours)
    if not session.scalar(select(exists(run_ids))):
        return
    execute(delete(Mention).where(col(Mention.run_id).in_(run_ids)))
    columns = [getattr(PendingMention, name) for name in ("run_id", "brand_id", *_LABELS)]
    columns += [Run.day, Run.cell_id]
    placed = select(*columns).join(Run, col(Run.id) == PendingMention.run_id)
    execute(
        insert(Mention).from_select(
            [each.key for each in columns], placed.where(col(PendingMention.run_id).in_(run_ids))
        )
    )
    execute(
        update(Run)
        .where(
            ours,
            col(Run.id) == PendingRun.run_id,
            col(Run.abstained).is_distinct_from(col(PendingRun.abstained))
            | col(Run.abstained_source).is_distinct_from(col(PendingRun.abstained_source)),
        )
        .values(abstained=PendingRun.abstained, abstained_source=PendingRun.abstained_source)
    )
    discard(session, project_id)


def _stored(session: Session, ids: list[int]) -> dict[int, tuple[Any, ...]]:
    execute, named = session.connection().execute, defaultdict(set)
    mentions = select(*(getattr(Mention, name) for name in ("run_id", "brand_id", *_LABELS)))
    for row in execute(mentions.where(col(Mention.run_id).in_(ids))):
        named[row[0]].add(tuple(row[1:]))
    runs = select(col(Run.id), col(Run.abstained), col(Run.abstained_source))
    return {row[0]: (named[row[0]], *row[1:]) for row in execute(runs.where(col(Run.id).in_(ids)))}
