"""Plans and prices in words."""

from howoften.core.engines import SIMULATED_ENGINE, Price, engine_label
from howoften.core.money import dollars
from howoften.core.planning.priced_plan import Brief, Plan
from howoften.core.planning.rehearsal import Rehearsal
from howoften.core.planning.sample_size import Alike, ChangeIn, Measurement
from howoften.core.planning.time_to_class import USUAL_SHARE, Classed
from howoften.dashboard.sentences.words import count, day_text, joined, listed, percent, points
from howoften.data.analysis.plan import History, Settling

CHANGE_IN: dict[ChangeIn, str] = {
    "headline": "the headline",
    "cell": "one chosen prompt",
    "any-cell": "any prompt",
}
_SIMULATED_ANSWER = "simulated answer"
_COST_METHOD = (
    "Cost is prompts × engines × markets × answers × the price of one. Failed tries come on top."
)
PLAN_METHOD = (
    "A margin E at rate p takes p(1 − p)(z/E)² answers, or more near 0% and 100%, where the Wilson "
    "interval is wider. A change takes two periods and is sized for the test that the Changes "
    "page applies; for any prompt, that includes the correction for looking at all of them. "
    "Answers from one day are alike (ρ), and some engines repeat the day before's (φ), so with "
    f"stored answers the plan counts them for less, and more days cost less. {_COST_METHOD}"
)
CLASSED_METHOD = (
    "The study is simulated many times over, and each day's answers are classed by the rules of "
    "the Prompts page. The plan ends on the first day on which the mean share with a class, "
    "settled or probable, reaches yours. Stored prompts start from the answers they have, at true "
    f"rates drawn from what those answers allow. Rates are taken to hold still. {_COST_METHOD}"
)
_USUAL_PERIOD = 28


def money(usd: float | None) -> str:
    if usd is None:
        return "unknown"
    return dollars(round(usd, 3) or usd)


def unit_price(usd: float | None) -> str:
    """The price of one run, with all its digits."""
    return "unknown" if usd is None else f"${usd:.8f}".rstrip("0").rstrip(".")


def price_source(price: Price) -> str:
    return f"{price.note} ({day_text(price.dated)})" if price.dated else price.note


def pace_text(pace: float) -> str:
    """
    >>> [pace_text(pace) for pace in (1 / 7, 1 / 3, 1, 2, 5)]
    ['once a week', 'every 3 days', 'once a day', 'twice a day', '5 times a day']
    """
    usual = {1 / 7: "once a week", 1: "once a day", 2: "twice a day"}
    other = f"{pace:g} times a day" if pace > 1 else f"every {round(1 / pace)} days"
    return usual.get(pace, other)


def answers_each(plan: Plan) -> str:
    """`97 answers a prompt on each engine`"""
    engines = " on each engine" * (len(plan.brief.prices) > 1)
    markets = " in each market" * (plan.brief.markets > 1)
    return f"{count(plan.runs_per_cell, 'answer')} a prompt{engines}{markets}"


def plan_sentence(plan: Plan) -> str:
    brief, runs = plan.brief, answers_each(plan)
    if brief.question == "budget":
        return f"{money(brief.target)} buys {runs}, which pins each rate to ±{points(plan.margin)}."
    cost = f"{money(plan.cost)} in all" if plan.cost is not None else "at an unknown cost"
    if end := plan.classed:
        if not end.days:
            return f"Nothing to wait for: {percent(end.share)} of prompts already have a class."
        most = "nine prompts in ten" if brief.target == 0.9 else f"{brief.target:.0%} of prompts"
        days = count(end.days, "more day" if plan.progress[0].share else "day")
        return f"Asked {pace_text(brief.pace)}, {most} have a class after about {days}, {cost}."
    if brief.question == "margin":
        return f"Pinning each rate to ±{points(brief.target)} takes {runs}, {cost}."
    return (
        f"Spotting a change of {points(brief.target)} in {CHANGE_IN[brief.change_in]} takes "
        f"{runs} before and as many after, {cost}."
    )


def size_sentence(plan: Plan) -> str:
    brief = plan.brief
    factors = {"prompt": brief.prompts, "market": brief.markets, "engine": len(brief.prices)}
    cells = " × ".join(count(number, noun) for noun, number in factors.items())
    size = f"{cells} = {count(brief.cells, 'rate')} to measure"
    if not plan.runs_per_cell:
        return f"{size}."
    span = ("two periods of " if plan.periods == 2 else "") + count(plan.days, "day")
    return f"{size}: {count(plan.total_runs, 'answer')} over {span}."


def reach_sentence(plan: Plan) -> str:
    """What the plan can show besides what was asked of it."""
    if plan.classed:
        return _classed_sentence(plan, plan.classed)
    if plan.brief.question == "change":
        return (
            f"A real change of that size is found {percent(plan.brief.power)} of the time, and "
            f"each prompt's rate is pinned to ±{points(plan.margin)}."
        )
    wheres: list[ChangeIn] = ["headline", "cell"]
    changes = [
        f"{points(change)} in {CHANGE_IN[where]}"
        for where in wheres
        if (change := plan.detectable(where))
    ]
    if not changes:
        return "That is too few answers to spot a change later."
    return f"Measured again later, it would spot a change of {listed(changes, 'or')}."


def _classed_sentence(plan: Plan, end: Classed) -> str:
    today = plan.progress[0].share
    if not end.days:
        return f"{percent(end.settled)} of prompts are settled, counting all stored answers."
    return joined(
        f"Today {percent(today)} of prompts have a class." if today else "",
        f"In {USUAL_SHARE * 10:g} of 10 simulated studies, {end.low * 100:.0f}–{end.high:.0%} of "
        f"prompts had a class by the end, and about {percent(end.settled)} a settled one.",
        "To see that on the results pages, choose a period that holds all the answers."
        if today or end.days > _USUAL_PERIOD
        else "",
    )


def too_slow_sentence(plan: Plan, days: int) -> str:
    return (
        f"Even asking {pace_text(plan.brief.pace)} does not get there in {count(days, 'day')}."
        if plan.days > days
        else ""
    )


def persistence_sentence(engine: str, alike: Alike) -> str:
    daily, spaced = (Measurement(days=21, alike=(alike,)).effective(runs) for runs in (21, 7))
    return (
        f"{engine_label(engine)} tends to repeat the day before's answer, so asking it daily buys "
        f"little. Three weeks of daily answers are worth about {daily:.0f} fresh ones. Asking "
        f"every 3 days gives {percent(spaced / daily)} of that, for a third of the cost."
    )


def resized_sentence(plan: Plan) -> str:
    return (
        "Simulated answers cannot size a paid study, so this one is sized without them, for an "
        f"expected rate of {percent(plan.brief.rates[0])}."
    )


def saved_sentence(name: str, plan: Plan) -> str:
    cost = "" if plan.cost is None else f", when it came to {money(plan.cost)}"
    return f"“{name}” was saved on {day_text(plan.brief.start)}{cost}. The prices here are today's."


def reopened_sentence(name: str, saved: Plan, shown: Plan) -> str:
    if (saved.total_runs, saved.cost) == (shown.total_runs, shown.cost):
        return f"This is “{name}”, saved on {day_text(saved.brief.start)}."
    return (
        f"{saved_sentence(name, saved)} It had {count(saved.total_runs, 'answer')}, and stays as "
        "it was saved."
    )


def plan_warnings(plan: Plan, asked: Brief, stored: History | None = None) -> list[str]:
    """`stored` is the history that informed the plan, if any."""
    warnings, engines = [], plan.brief.prices
    if stored and stored.simulated and set(engines) != {SIMULATED_ENGINE}:
        warnings.append("This plan rests on simulated answers. Do not size a paid study by it.")
    if not plan.classed and plan.brief.days != asked.days:
        warnings.append(
            f"No number of answers gets there in {count(asked.days, 'day')}, because those that "
            f"are close in time are too alike. This plan takes {plan.brief.days} days instead."
        )
    elif plan.days == 1:
        warnings.append(
            "Answers from a single day are a snapshot: the true margin is at least this wide."
        )
    if stored and 2 * plan.runs_per_cell > plan.days:
        persistent = (engine for engine in engines if engine in stored.persistent)
        warnings += [persistence_sentence(each, plan.brief.alike[each]) for each in persistent]
    if unpriced := plan.brief.unpriced:
        names = listed(map(engine_label, unpriced))
        rest = f" The other engines come to {money(plan.known_cost)}." if plan.known_cost else ""
        warnings.append(f"There is no price for {names}, so the total is unknown.{rest}")
    return warnings


def basis_sentence(brief: Brief, stored: History | None) -> str:
    """What the plan assumes. `stored` is the history that informed it, if any."""
    confidence = f"Likely ranges at {brief.confidence * 100:g}% confidence"
    if stored is None:
        apart = ", with most prompts near 0% or 100%" * (brief.question == "classed")
        return (
            f"{confidence}, for an expected rate of {percent(brief.rates[0])}{apart}. "
            "Answers are taken to be independent, which is nearer the truth the more days they "
            "are spread over."
        )
    runs = count(stored.runs, _SIMULATED_ANSWER if stored.simulated else "stored answer")
    rho, phi = map(max, zip(*brief.alike.values(), strict=True))
    alike = (
        f"allowing for answers from one day being alike (ρ up to {rho:.2f})"
        if stored.rho_known
        else "which cannot yet show how alike answers from one day are"
    )
    persist = (
        f"It allows for answers that persist from day to day (φ up to {phi:.2f})."
        if stored.phi_known
        else "They cannot yet show whether answers persist from day to day."
    )
    return f"{confidence}. Planned from {runs} for {stored.brand}, {alike}. {persist}"


def rests_on_simulated(basis: str) -> bool:
    """A saved plan's `basis_sentence` is its only record of that."""
    return _SIMULATED_ANSWER in basis


def slower_sentence(plan: Plan, slower: Plan) -> str:
    return (
        f"Over {slower.days} days instead of {plan.days}, the same result takes "
        f"{answers_each(slower)}{_for(slower.cost)}."
    )


def saving_sentence(plan: Plan, saving: float) -> str:
    if saving < 0.005:
        return "This would save next to nothing here: hardly a prompt is clear before the end."
    cost = f", bringing the cost to {money(plan.cost * (1 - saving))}" if plan.cost else ""
    return (
        f"Leaving each prompt once it is precise enough should save about "
        f"{percent(saving)} of the answers{cost}."
    )


def undecided_sentence(plan: Plan, stored: History, settling: Settling) -> str:
    settled, prices = stored.settled(plan.brief), plan.brief.prices
    runs = plan.runs_per_cell * plan.periods
    saved = sum(cells * runs * (prices[engine] or 0) for engine, cells in settled.items())
    cost = f", bringing the cost to {money(max(plan.cost - saved, 0))}" if plan.cost else ""
    left_out = sum(settled.values())
    return (
        f"Leaving out {count(left_out, 'settled rate')} saves "
        f"{percent(left_out / plan.brief.cells)} of the answers{cost}. "
        f"{_settling_sentence(settling)}"
    )


def _settling_sentence(settling: Settling) -> str:
    cost = _for(settling.known_cost)
    if settling.unpriced_runs:
        runs = count(settling.unpriced_runs, "answer")
        cost += f" plus {runs} with no price" if cost else ", at an unknown cost"
    return (
        f"Settling {count(settling.cells, 'undecided rate')} would take about "
        f"{count(settling.runs, 'answer')}{cost}, and {count(settling.longest, 'day')} for the "
        "slowest at one a day."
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
        f"Simulated: a prompt whose true rate never moves from {percent(rehearsal.truth)}, "
        f"measured {len(repeats)} times at this size, read from {percent(min(values))} to "
        f"{percent(max(values))}. The likely range held the truth {count(good, 'time')}."
    )


def schedule(plan: Plan) -> dict[str, str]:
    return {
        "Cost": money(plan.cost),
        "Answers a day": f"{plan.runs_per_day:,}",
        "Finishes": day_text(plan.finish),
        "A month, if kept up": money(plan.monthly_cost),
    }


def _for(cost: float | None) -> str:
    return f", for {money(cost)}" if cost else ""
