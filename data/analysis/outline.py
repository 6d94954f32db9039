"""What a project holds, for filters and for empty pages."""

from dataclasses import dataclass

from howoften.core.stats.periods import Period
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.database import Database


@dataclass(frozen=True)
class Outline:
    span: Period | None = None
    """The days of the scope's first and last run."""
    engines: tuple[str, ...] = ()
    """Those of the whole project, like `markets` and `topics`."""
    markets: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    simulated: bool = False


@dataclass(frozen=True)
class Thinning:
    """The scope has more than its `most_runs`, so some figures take `read` of its `days`."""

    read: int
    days: int


def thinning(db: Database, scope: Scope) -> Thinning | None:
    with reading(db, scope) as reader:
        some = reader.thinned.only_days
        return Thinning(len(some), len(reader.days())) if some else None


def outline(db: Database, scope: Scope) -> Outline:
    with reading(db, scope) as reader:
        engines, markets, topics = (
            tuple(sorted(reader.all_cells[column].dropna().unique()))
            for column in ("engine", "market", "topic")
        )
        return Outline(reader.span(), engines, markets, topics, reader.simulated)
