"""How many runs a question takes, and what they cost."""

from typing import Annotated

from howoften.api.flags import Flag, Names, ProjectName
from howoften.api.result import Result, Rows
from howoften.api.selection import as_tuple
from howoften.core.engines import Price, engine_name
from howoften.core.errors import HowoftenError
from howoften.core.planning.priced_plan import Brief, PlanQuestion, classed_within, make_plan
from howoften.core.planning.rehearsal import adaptive_saving
from howoften.core.planning.sample_size import CHANGES_IN, ChangeIn
from howoften.dashboard.sentences import plans as sentences
from howoften.dashboard.sentences.words import joined
from howoften.dashboard.tables.upkeep import ENGINE_COSTS
from howoften.data.analysis.plan import history
from howoften.data.analysis.scope import Scope
from howoften.data.store.database import database_to_read
from howoften.data.store.prices import check_price, prices
from howoften.data.store.projects import find_project, require_project, thresholds_of, today
from howoften.data.store.tables import Project


def plan(
    *,
    margin: Annotated[
        float | None, Flag("--margin E", "How precise? 0.1 is ±10 points a cell.")
    ] = None,
    change: Annotated[
        float | None, Flag("--change E", "How small a change? 0.05 is 5 points.")
    ] = None,
    budget: Annotated[float | None, Flag("--budget USD", "What does this buy?")] = None,
    classed: Annotated[
        float | None, Flag("--classed P", "How long until this share has a class? Such as 0.9.")
    ] = None,
    change_in: Annotated[
        ChangeIn, Flag("--change-in", "`cell` is one chosen in advance.")
    ] = "headline",
    rate: Annotated[float | None, Flag("--rate P", "The rate you expect. Default: 0.5.")] = None,
    prompts: Annotated[int | None, Flag("--prompts N", "How many prompts. Default: 20.")] = None,
    markets: Annotated[int | None, Flag("--markets N", "How many markets. Default: 1.")] = None,
    engines: Annotated[
        Names, Flag("--engine NAME", "Once for each engine. Default: chatgpt.")
    ] = None,
    price: Annotated[float | None, Flag("--price USD", "One run's price, on every engine.")] = None,
    days: Annotated[
        int | None, Flag("--days N", "The days to spread a period's runs over. Default: 14.")
    ] = None,
    confidence: Annotated[float | None, Flag("--confidence P", "Default: the project's.")] = None,
    power: Annotated[float, Flag("--power P", "The chance of spotting a real change.")] = 0.8,
    brand: Annotated[
        str | None, Flag("--brand NAME", "Plan from this brand's stored runs.")
    ] = None,
    project: ProjectName = None,
) -> Result:
    """Size and price a measurement. Give one of a margin, a change, a budget or a classed share.

    `margin`, `change` and `classed` are fractions, and `budget` is in US dollars. `classed` finds
    the days until that share of the cells has a class, settled or probable, at one run a day. With
    `days`, it finds how often to ask instead.

    With `brand`, the plan starts from that brand's stored runs: their rates, how alike they are,
    and their prompts, markets and engines. Otherwise it assumes a rate of 50% and 20 prompts in one
    market on ChatGPT. `price` is for one run, and replaces every engine's own.
    """
    targets: dict[PlanQuestion, float | None] = {
        "margin": margin,
        "change": change,
        "budget": budget,
        "classed": classed,
    }
    asked = [(question, target) for question, target in targets.items() if target is not None]
    if len(asked) != 1:
        raise HowoftenError("Give one of margin, change, budget or classed, like --margin 0.1.")
    if brand is not None and rate is not None:
        raise HowoftenError("Give a rate to assume or a brand whose rates to use, not both.")
    check_price(price)

    db = database_to_read()
    client = find_project(db) if project is None and brand is None else require_project(db, project)
    stored = history(db, Scope(client.id, brand)) if client and brand is not None else None
    if brand is not None and stored is None:
        raise HowoftenError(f'There are no stored runs to plan from for "{brand}".')
    settings = client or Project(name="")
    names = [*map(engine_name, as_tuple(engines))] or (stored.engines if stored else ["chatgpt"])
    known = prices(db, client.id if client else None, names)
    chosen = {name: known[name] if price is None else Price(price, None, "Given") for name in names}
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
        days=Brief.days if days is None else days,
        confidence=settings.confidence if confidence is None else confidence,
        power=power,
        rates=Brief.rates if rate is None else (rate,),
        limits=thresholds_of(settings),
    )
    informed = stored.inform(brief) if stored else brief
    deadline = days if classed is not None else None
    made = classed_within(informed) if deadline else make_plan(informed)
    summary = [
        sentences.too_slow_sentence(made, deadline) if deadline else "",
        sentences.plan_sentence(made),
        sentences.size_sentence(made),
        sentences.reach_sentence(made),
        *sentences.plan_warnings(made, brief, stored),
        sentences.basis_sentence(made.brief, stored),
    ]
    return Result(
        joined(*summary),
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
        classed=made.classed and made.classed.share,
        engines=Rows(
            ENGINE_COSTS,
            [
                (name, made.runs_per_engine, each.usd, each.dated, made.costs[name])
                for name, each in chosen.items()
            ],
        ),
    )
