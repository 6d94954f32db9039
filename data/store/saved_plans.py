"""Saved plans. Each keeps the prices of its day, so that a quote once sent stays the same."""

from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import delete
from sqlmodel import col, select

from howoften.core.engines import Price
from howoften.core.errors import HowoftenError
from howoften.core.planning.priced_plan import Plan
from howoften.data.store.bulk import storable
from howoften.data.store.database import Database
from howoften.data.store.tables import SavedPlan


@dataclass(frozen=True)
class PlanQuote:
    name: str
    plan: Plan
    prices: dict[str, Price]
    basis: str
    """What the plan assumed, in words."""


_QUOTE = TypeAdapter(PlanQuote)


def save_quote(db: Database, project_id: int, quote: PlanQuote) -> None:
    name = " ".join(storable(quote.name).split())
    if not 0 < len(name) <= 100:
        raise HowoftenError("A plan's name needs between 1 and 100 characters.")
    details = _QUOTE.dump_python(quote, mode="json", exclude={"name"})
    with db.write() as session:
        session.add(SavedPlan(project_id=project_id, name=name, details=details))


def saved_quotes(db: Database, project_id: int) -> dict[int, PlanQuote]:
    """By id, the newest first."""
    query = select(SavedPlan).where(SavedPlan.project_id == project_id)
    with db.read() as session:
        return {
            row.id: _QUOTE.validate_python({**(row.details or {}), "name": row.name})
            for row in session.exec(query.order_by(col(SavedPlan.id).desc()))
        }


def delete_quote(db: Database, project_id: int, quote_id: int) -> None:
    mine = col(SavedPlan.project_id) == project_id
    with db.write() as session:
        session.exec(delete(SavedPlan).where(mine, col(SavedPlan.id) == quote_id))
