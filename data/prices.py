"""What one run costs on each engine: dated defaults, and a project's own edits."""

import math
from dataclasses import dataclass
from datetime import date

from howoften.core.engines import engine_name
from howoften.core.errors import HowoftenError
from howoften.data.store.database import Database
from howoften.data.store.projects import get_preference, today
from howoften.data.store.tables import Preference, Project

_PREFERENCE = "prices"


@dataclass(frozen=True)
class Price:
    usd: float | None
    """For one run. `None` is unknown, which is not the same as free."""
    dated: date | None
    note: str


UNKNOWN = Price(None, None, "No price known")

_ANSWERLINE = Price(0.0006, date(2026, 9, 18), "AnswerLine, Starter tier")
_LISTED = date(2026, 12, 25)
_WITH_SEARCH = "two searches, 20,000 tokens in, 1,000 out"

DEFAULT_PRICES = {
    "chatgpt": _ANSWERLINE,
    "gemini": _ANSWERLINE,
    "copilot": UNKNOWN,
    "ai-mode": UNKNOWN,
    "ai-overview": UNKNOWN,
    "openai-api": Price(0.07, _LISTED, f"Estimate for gpt-6.2-sol: {_WITH_SEARCH}"),
    "anthropic-api": Price(0.07, _LISTED, f"Estimate for claude-sonnet-5-5: {_WITH_SEARCH}"),
    "perplexity-api": Price(0.0125, _LISTED, f"Estimate for sonar: {_WITH_SEARCH}"),
    "gemini-api": Price(
        0.005, _LISTED, "Estimate for gemini-3.8-flash: no search, 1,300 tokens out"
    ),
    "simulated": Price(0.0, None, "Simulated answers are free"),
}


def prices(db: Database, project_id: int | None) -> dict[str, Price]:
    """The price of every engine that has a default or an edit; any other is `UNKNOWN`."""
    edits = {} if project_id is None else get_preference(db, project_id, _PREFERENCE, {})
    return DEFAULT_PRICES | {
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


def check_price(usd: float | None) -> None:
    if usd is not None and not (math.isfinite(usd) and usd >= 0):
        raise HowoftenError(f"A price is in US dollars a run, zero or more, not {usd:g}.")
