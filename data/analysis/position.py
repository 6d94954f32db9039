"""Where a project's own brand stands, in the few figures that its Overview opens with."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from howoften.core.stats.change import Change
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import Interval
from howoften.core.stats.likeness import with_likeness
from howoften.core.stats.periods import Period, Periods, calendar_period
from howoften.core.stats.trend import Point, default_step, trend
from howoften.data.analysis.change import headline_change, usual_periods
from howoften.data.analysis.competitors import Rival, leading_rival
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.database import Database

RECENT_DAYS = 28
TREND_DAYS = 70


@dataclass(frozen=True)
class Position:
    """Each part is missing where the project has not the brand or the answers for it."""

    brand: str | None = None
    last_day: date | None = None
    """Of the latest usable answer."""
    recent: Period | None = None
    """The days of `rate` and `rival`."""
    rate: Interval | None = None
    periods: Periods | None = None
    change: Change | None = None
    rival: Rival | None = None
    trend: tuple[Point, ...] = ()
    simulated: bool = False


def position(db: Database, project_id: int) -> Position:
    whole = Scope(project_id)
    with reading(db, whole) as reader:
        own = next((each.name for each in reader.brands if not each.competitor), None)
        found = Position(own, reader.last_answered(), simulated=reader.simulated)
        if not (own and (span := reader.span())):
            return found
        recent = Period(span.last - timedelta(RECENT_DAYS - 1), span.last)
        lately = reader.during(recent.first, recent.last)
        counts = with_likeness(lately.counts()).of_cells(~lately.branded())
        found = replace(
            found,
            recent=recent,
            rate=headline(counts, confidence=reader.confidence),
            rival=leading_rival(lately),
            trend=_trend(reader, span),
        )
    periods = usual_periods(db, lately.scope)
    change = headline_change(db, whole, periods) if periods else None
    return replace(found, periods=periods, change=change)


def _trend(reader: Reader, span: Period) -> tuple[Point, ...]:
    first = calendar_period(span.last - timedelta(TREND_DAYS - 1), "week").first
    counts = reader.during(first, span.last).counts().of_cells(~reader.branded())
    step = default_step(max(first, span.first), span.last)
    return tuple(trend(counts, step, confidence=reader.confidence))
