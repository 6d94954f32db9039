"""What one run costs on each engine, with a project's own edits."""

import math
import re
from collections.abc import Iterable
from datetime import date

from howoften.core.engines import Price, engine_name
from howoften.core.errors import HowoftenError
from howoften.core.prices import default_price, default_prices
from howoften.data.store import tables
from howoften.data.store.database import Database
from howoften.data.store.projects import get_preference, today
from howoften.data.store.tables import Preference, Project

_PREFERENCE = "prices"


def prices(db: Database, project_id: int | None, also: Iterable[str] = ()) -> dict[str, Price]:
    """Today's price of the usual engines, of those with an edit, and of any others asked for."""
    day = tables.now().date()
    others = {engine: default_price(engine, day) for engine in also}
    return default_prices(day) | others | own_prices(db, project_id)


def own_prices(db: Database, project_id: int | None) -> dict[str, Price]:
    """Only those that were typed in this project."""
    edits = {} if project_id is None else get_preference(db, project_id, _PREFERENCE, {})
    return {
        engine: Price(edit["usd"], date.fromisoformat(edit["dated"]), "Your price")
        for engine, edit in edits.items()
    }


def set_price(db: Database, project_id: int, engine: str, usd: float | None) -> None:
    """Record a project's own price, dated today. `None` goes back to the default."""
    check_price(usd)
    engine = engine_name(engine)
    with db.edit(project_id) as session:
        stored = session.get(Preference, (project_id, _PREFERENCE))
        edits = {
            name: edit for name, edit in (stored.value if stored else {}).items() if name != engine
        }
        if usd is not None:
            dated = today(session.get_one(Project, project_id))
            edits[engine] = {"usd": float(usd), "dated": dated.isoformat()}
        session.merge(Preference(project_id=project_id, name=_PREFERENCE, value=edits))


def read_price(typed: str) -> float | None:
    """A price as people type it, or `None` for a blank.

    >>> [read_price(text) for text in (" $0.002", "0,002", "6e-4", " ")]
    [0.002, 0.002, 0.0006, None]
    """
    text = "".join(typed.replace("$", "").split())
    # In 1,000 the comma could be either kind.
    decimal = text if re.fullmatch(r"[1-9]\d*,\d{3}", text) else text.replace(",", ".")
    try:
        usd = float(decimal) if text else None
    except ValueError:
        raise HowoftenError(f'"{typed[:40]}" is not a price. Write it like 0.002.') from None
    check_price(usd)
    return usd


def check_price(usd: float | None) -> None:
    if usd is not None and not (math.isfinite(usd) and usd >= 0):
        raise HowoftenError(f"A price is in US dollars an answer, zero or more, not {usd:g}.")
