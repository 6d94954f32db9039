"""How many runs a question takes, and what they cost."""

import pandas as pd

from howoften.api.result import Result
from howoften.api.selection import Names, as_tuple
from howoften.core.engines import engine_name
from howoften.core.errors import HowoftenError
from howoften.core.planning import CHANGES_IN, ChangeIn
from howoften.core.plans import Brief, Question, make_plan
from howoften.core.rehearsal import adaptive_saving
from howoften.dashboard.sentences import plans as sentences
from howoften.data.analysis.plan import history
from howoften.data.analysis.scope import Scope
from howoften.data.prices import UNKNOWN, Price, check_price, prices
from howoften.data.store.database import open_database
from howoften.data.store.projects import find_project, require_project, today
from howoften.data.store.tables import Project


def plan(
    *,
    margin: float | None = None,
    change: float | None = None,
    budget: float | None = None,
    change_in: ChangeIn = "headline",
    rate: float | None = None,
    prompts: int | None = None,
    markets: int | None = None,
    engines: Names = None,
    price: float | None = None,
    days: int = 14,
    confidence: float | None = None,
    power: float = 0.8,
    brand: str | None = None,
    project: str | None = None,
) -> Result:
    """Size and price a measurement. Give one of `margin`, `change` (fractions) or `budget` (USD).

    With `brand`, the plan starts from that brand's stored runs: their rates, same-day correlation,
    prompts, markets and engines. Otherwise it assumes a rate of 50% and 20 prompts in one market
    on ChatGPT. `price` is for one run, and replaces every engine's own.
    """
    targets: dict[Question, float | None] = {"margin": margin, "change": change, "budget": budget}
    asked = [(question, target) for question, target in targets.items() if target is not None]
    if len(asked) != 1:
        raise HowoftenError("Give one of margin, change or budget, like --margin 0.1.")
    if brand is not None and rate is not None:
        raise HowoftenError("Give a rate to assume or a brand whose rates to use, not both.")
    check_price(price)

    db = open_database()
    client = find_project(db) if project is None and brand is None else require_project(db, project)
    stored = history(db, Scope(client.id, brand)) if client and brand is not None else None
    if brand is not None and stored is None:
        raise HowoftenError(f'There are no stored runs to plan from for "{brand}".')
    settings = client or Project(name="")
    known = prices(db, client.id if client else None)
    names = [*map(engine_name, as_tuple(engines))] or (stored.engines if stored else ["chatgpt"])
    chosen = {
        name: known.get(name, UNKNOWN) if price is None else Price(price, None, "Given")
        for name in names
    }
    if prompts is None:
        prompts = stored.prompts if stored else Brief.prompts
    if markets is None:
        markets = stored.markets if stored else Brief.markets
    brief = Brief(
        *asked[0],
        prices={name: each.usd for name, each in chosen.items()},
        start=today(settings),
        change_in=change_in,
        prompts=prompts,
        markets=markets,
        days=days,
        confidence=settings.confidence if confidence is None else confidence,
        power=power,
        rates=Brief.rates if rate is None else (rate,),
    )
    made = make_plan(stored.inform(brief) if stored else brief)
    summary = [
        sentences.plan_sentence(made),
        sentences.size_sentence(made),
        sentences.reach_sentence(made),
        *sentences.plan_warnings(made, brief),
        sentences.basis_sentence(made.brief, stored),
    ]
    return Result(
        " ".join(summary),
        simulated=bool(stored and stored.simulated),
        runs_per_cell=made.runs_per_cell,
        periods=made.periods,
        days=made.days,
        total_runs=made.total_runs,
        runs_per_day=made.runs_per_day,
        finish=made.finish,
        cost=made.cost,
        monthly_cost=made.monthly_cost,
        margin=made.margin,
        margin_of_difference=made.margin_of_difference,
        detectable_change={where: made.detectable(where) for where in CHANGES_IN},
        adaptive_saving=adaptive_saving(made) if stored and margin else None,
        engines=pd.DataFrame(
            {
                "engine": name,
                "runs": made.runs_per_engine,
                "price": each.usd,
                "price_dated": each.dated,
                "cost": made.costs[name],
            }
            for name, each in chosen.items()
        ),
    )
