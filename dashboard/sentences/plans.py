"""Plans and prices in words."""

from howoften.core.engines import Price, engine_label
from howoften.core.money import dollars
from howoften.core.planning.priced_plan import Brief, Plan
from howoften.core.planning.rehearsal import Rehearsal
from howoften.core.planning.sample_size import ChangeIn
from howoften.dashboard.sentences.words import count, day_text, listed, percent, points
from howoften.data.analysis.plan import History, Settling

CHANGE_IN: dict[ChangeIn, str] = {
    "headline": "the headline",
    "cell": "one chosen cell",
    "any-cell": "any cell",
}
PLAN_METHOD = (
    "A margin E at rate p takes p(1 − p)(z/E)² runs, or more near 0% and 100%, where the Wilson "
    "interval is wider. A change takes two periods and is sized for the test that the Changes "
    "page applies; for any cell, that includes the correction for looking at all of them. "
    "Answers from one day are alike (ρ), so with stored runs the plan counts them for less, and "
    "more days cost less. Cost is cells × runs × the price of a run. Failed runs come on top."
)


def money(usd: float | None) -> str:
    if usd is None:
        return "unknown"
    return dollars(round(usd, 3) or usd)


def unit_price(usd: float | None) -> str:
    """The price of one run, with all its digits."""
    return "unknown" if usd is None else f"${usd:.8f}".rstrip("0").rstrip(".")


def price_source(price: Price) -> str:
    return f"{price.note} ({day_text(price.dated)})" if price.dated else price.note


def plan_sentence(plan: Plan) -> str:
    brief, runs = plan.brief, count(plan.runs_per_cell, "run")
    if brief.question == "budget":
        return (
            f"{money(brief.target)} buys {runs} a cell, "
            f"which pins each rate to ±{points(plan.margin)}."
        )
    cost = f"{money(plan.cost)} in all" if plan.cost is not None else "at an unknown cost"
    if brief.question == "margin":
        return f"Pinning each rate to ±{points(brief.target)} takes {runs} a cell, {cost}."
    return (
        f"Spotting a change of {points(brief.target)} in {CHANGE_IN[brief.change_in]} takes "
        f"{runs} a cell before and as many after, {cost}."
    )


def size_sentence(plan: Plan) -> str:
    brief = plan.brief
    factors = {"prompt": brief.prompts, "market": brief.markets, "engine": len(brief.prices)}
    cells = " × ".join(count(number, noun) for noun, number in factors.items())
    span = ("two periods of " if plan.periods == 2 else "") + count(plan.days, "day")
    return f"{cells} = {count(brief.cells, 'cell')}: {count(plan.total_runs, 'run')} over {span}."


def reach_sentence(plan: Plan) -> str:
    """What the plan can show besides what was asked of it."""
    if plan.brief.question == "change":
        return (
            f"A real change of that size is found {percent(plan.brief.power)} of the time, and "
            f"each cell's rate is pinned to ±{points(plan.margin)}."
        )
    wheres: list[ChangeIn] = ["headline", "cell"]
    changes = [
        f"{points(change)} in {CHANGE_IN[where]}"
        for where in wheres
        if (change := plan.detectable(where))
    ]
    if not changes:
        return "That is too few runs to spot a change later."
    return f"Measured again later, it would spot a change of {listed(changes, 'or')}."


def plan_warnings(plan: Plan, asked: Brief) -> list[str]:
    warnings = []
    if plan.brief.days != asked.days:
        warnings.append(
            f"No number of runs gets there in {count(asked.days, 'day')}, because answers from "
            f"one day are too alike. This plan takes {plan.brief.days} days instead."
        )
    elif plan.days == 1:
        warnings.append(
            "Runs from a single day are a snapshot: the true margin is at least this wide."
        )
    if unpriced := plan.brief.unpriced:
        names = listed(map(engine_label, unpriced))
        rest = f" The other engines come to {money(plan.known_cost)}." if plan.known_cost else ""
        warnings.append(f"There is no price for {names}, so the total is unknown.{rest}")
    return warnings


def basis_sentence(brief: Brief, stored: History | None) -> str:
    """What the plan assumes. `stored` is the history that informed it, if any."""
    confidence = f"Likely ranges at {brief.confidence * 100:g}% confidence"
    if stored is None:
        return (
            f"{confidence}, for an expected rate of {percent(brief.rates[0])}. Runs are taken "
            "to be independent, which is nearer the truth the more days they are spread over."
        )
    runs = count(stored.runs, "simulated run" if stored.simulated else "stored run")
    alike = (
        f"allowing for answers from one day being alike (ρ = {brief.rho:.2f})"
        if stored.rho_known
        else "but they cannot yet show how alike answers from one day are"
    )
    return f"{confidence}. Planned from {runs} for {stored.brand}, {alike}."


def slower_sentence(plan: Plan, slower: Plan) -> str:
    return (
        f"Over {slower.days} days instead of {plan.days}, the same result takes "
        f"{count(slower.runs_per_cell, 'run')} a cell{_for(slower.cost)}."
    )


def saving_sentence(plan: Plan, saving: float) -> str:
    if saving < 0.005:
        return "This would save next to nothing here: hardly a cell is clear before the end."
    cost = f", bringing the cost to {money(plan.cost * (1 - saving))}" if plan.cost else ""
    return (
        f"Leaving each cell once it is precise enough should save about "
        f"{percent(saving)} of the runs{cost}."
    )


def settling_sentence(settling: Settling) -> str:
    cost = _for(settling.known_cost)
    if settling.unpriced_runs:
        runs = count(settling.unpriced_runs, "run")
        cost += f" plus {runs} with no price" if cost else ", at an unknown cost"
    return (
        f"{count(settling.cells, 'undecided cell')} would get a class after about "
        f"{count(settling.runs, 'more run')}{cost}. The slowest needs "
        f"{count(settling.longest, 'run')}, best taken on separate days."
    )


def rehearsal_sentence(plan: Plan, rehearsal: Rehearsal) -> str:
    repeats = rehearsal.repeats
    good = sum(repeat.good for repeat in repeats)
    if plan.brief.question == "change":
        return (
            f"Simulated: a real change of {points(rehearsal.truth)}, measured {len(repeats)} "
            f"times at this size, was found {count(good, 'time')}."
        )
    values = [repeat.value for repeat in repeats]
    return (
        f"Simulated: a cell whose true rate never moves from {percent(rehearsal.truth)}, measured "
        f"{len(repeats)} times at this size, read from {percent(min(values))} to "
        f"{percent(max(values))}. The likely range held the truth {count(good, 'time')}."
    )


def schedule(plan: Plan) -> dict[str, str]:
    return {
        "Cost": money(plan.cost),
        "Runs a day": f"{plan.runs_per_day:,}",
        "Finishes": day_text(plan.finish),
        "A month, if kept up": money(plan.monthly_cost),
    }


def _for(cost: float | None) -> str:
    return f", for {money(cost)}" if cost else ""
