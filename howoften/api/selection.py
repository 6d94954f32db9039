"""Turning a caller's arguments into a scope."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

from howoften.api.flags import Day, Names, Range
from howoften.core.engines import engine_among, engine_name
from howoften.core.errors import HowoftenError
from howoften.core.markets import market_code
from howoften.core.stats.periods import Period, Periods, parse_period
from howoften.data.analysis.outline import outline
from howoften.data.analysis.scope import Scope
from howoften.data.store.database import Database, database_to_read
from howoften.data.store.projects import require_project


def select(
    project: str | None,
    brand: str | None = None,
    start: Day | None = None,
    end: Day | None = None,
    engines: Names = None,
    markets: Names = None,
    topics: Names = None,
) -> tuple[Database, Scope]:
    """A filter that matches nothing is refused, since it is most likely a slip."""
    db = database_to_read()
    project_id = require_project(db, project).id
    first, last = (None if day is None else read_day(day) for day in (start, end))
    if first and last:
        Period(first, last)  # Refuses an end that comes before the start.
    scope = Scope(
        project_id,
        brand,
        first,
        last,
        tuple(map(engine_name, as_tuple(engines))),
        tuple(map(market_code, as_tuple(markets))),
        as_tuple(topics),
    )
    if engines or markets or topics:
        known = outline(db, Scope(project_id))
        engines = tuple(engine_among(each, known.engines) for each in scope.engines)
        scope = replace(scope, engines=engines)
        for kind in ("engines", "markets", "topics"):
            if unknown := set(getattr(scope, kind)) - set(getattr(known, kind)):
                choices = ", ".join(getattr(known, kind)) or "none"
                raise HowoftenError(f'No answer has "{min(unknown)}". The {kind} are: {choices}.')
    return db, scope


def check_choice(what: str, given: object, allowed: Collection[str]) -> None:
    if given not in allowed:
        raise HowoftenError(f'"{given}" is not a {what}. Choose from: {", ".join(allowed)}.')


def as_tuple(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names or ())


def read_day(day: Day) -> date:
    try:
        return (
            date.fromisoformat(day) if isinstance(day, str) else date.fromordinal(day.toordinal())
        )
    except ValueError:
        raise HowoftenError(f'"{day}" is not a date. Write it like 2026-03-01.') from None


def read_periods(before: Range | None, after: Range | None) -> Periods | None:
    if before is None and after is None:
        return None
    if before is None or after is None:
        raise HowoftenError("Give both periods, before and after, or neither.")
    return Periods(
        *(
            parse_period(each) if isinstance(each, str) else Period(*map(read_day, each))
            for each in (before, after)
        )
    )
