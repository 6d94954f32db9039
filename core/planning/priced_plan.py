"""From a question (how precise, how small a change, what a budget buys) to a priced plan."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Literal

from howoften.core.errors import HowoftenError
from howoften.core.planning.sample_size import (
    CHANGES_IN,
    MOST_RUNS,
    ChangeIn,
    Measurement,
    detectable_change,
    margin_at,
    margin_of_difference,
    runs_for_change,
    runs_for_margin,
)

PlanQuestion = Literal["margin", "change", "budget"]

MOST_DAYS = 365
MOST_PROMPTS = 100_000
DAYS_A_MONTH = 30


@dataclass(frozen=True)
class Brief:
    """What the user asks for. Rates, margins and changes are fractions."""

    question: PlanQuestion
    target: float
    """The margin, the change, or the budget in US dollars."""
    prices: Mapping[str, float | None]
    """The engines, each with its price for one run; `None` is unknown."""
    start: date
    change_in: ChangeIn = "headline"
    prompts: int = 20
    markets: int = 1
    days: int = 14
    confidence: float = 0.95
    power: float = 0.8
    rates: tuple[float, ...] = field(default=(0.5,), repr=False)
    """Like `rho` and `day_swing`, as in `Measurement`."""
    rho: float = 0.0
    day_swing: float = 0.0

    def __post_init__(self) -> None:
        if self.question != "budget":
            _check_fraction(self.question, self.target, 0.001, 0.5)
        elif not 0 < self.target < math.inf:
            raise HowoftenError(f"The budget must be more than $0, not {self.target:g}.")
        _check_fraction("confidence", self.confidence, 0.5, 0.9999)
        _check_fraction("power", self.power, 0.5, 0.999)
        for rate in self.rates:
            _check_fraction("rate", rate, 0, 1)
        for name, most in ("prompts", MOST_PROMPTS), ("markets", 1000), ("days", MOST_DAYS):
            if not 1 <= getattr(self, name) <= most:
                raise HowoftenError(f"The number of {name} must be from 1 to {most:,}.")
        if self.change_in not in CHANGES_IN:
            raise HowoftenError(f"A change is in one of: {', '.join(CHANGES_IN)}.")
        if not self.prices:
            raise HowoftenError("Choose at least one engine.")

    @property
    def cells(self) -> int:
        return self.prompts * self.markets * len(self.prices)

    @property
    def unpriced(self) -> list[str]:
        return [engine for engine, price in self.prices.items() if price is None]

    @property
    def design(self) -> Measurement:
        return Measurement(
            self.rates,
            self.confidence,
            self.power,
            self.days,
            self.prompts,
            self.cells,
            self.rho,
            self.day_swing,
        )


@dataclass(frozen=True)
class Plan:
    """A number of runs, and what it costs and shows. Costs are in US dollars."""

    brief: Brief
    """With more days than were asked for, if those could not reach the target."""
    runs_per_cell: int
    """In each period."""

    @property
    def periods(self) -> int:
        """A change takes two: before and after."""
        return 2 if self.brief.question == "change" else 1

    @property
    def days(self) -> int:
        """The days of one period on which something is collected."""
        return min(self.brief.days, self.runs_per_cell)

    @property
    def runs_per_engine(self) -> int:
        return self.runs_per_cell * self.periods * self.brief.prompts * self.brief.markets

    @property
    def total_runs(self) -> int:
        return self.runs_per_engine * len(self.brief.prices)

    @property
    def runs_per_day(self) -> int:
        """Over all cells, on average."""
        return math.ceil(self.total_runs / (self.days * self.periods))

    @property
    def finish(self) -> date:
        return self.brief.start + timedelta(self.days * self.periods - 1)

    @property
    def costs(self) -> dict[str, float | None]:
        return {
            engine: None if price is None else round(price * self.runs_per_engine, 10)
            for engine, price in self.brief.prices.items()
        }

    @property
    def known_cost(self) -> float:
        """Of the engines that have a price."""
        return round(sum(cost or 0 for cost in self.costs.values()), 10)

    @property
    def cost(self) -> float | None:
        return None if self.brief.unpriced else self.known_cost

    @property
    def monthly_cost(self) -> float | None:
        """Of measuring one period after another."""
        if self.cost is None:
            return None
        return self.cost / self.periods * DAYS_A_MONTH / self.brief.days

    @property
    def margin(self) -> float:
        return min(margin_at(self.runs_per_cell, self.brief.design), 0.5)

    @property
    def margin_of_difference(self) -> float:
        return min(margin_of_difference(self.runs_per_cell, self.brief.design), 1.0)

    def detectable(self, where: ChangeIn) -> float | None:
        """Between two periods of this size; `None` if no change would be found."""
        return detectable_change(self.runs_per_cell, where, self.brief.design)


def make_plan(brief: Brief) -> Plan:
    """The smallest plan that meets the target, or the largest that the budget buys.

    >>> prices = {"chatgpt": 0.0006, "gemini": 0.0006}
    >>> plan = make_plan(Brief("margin", 0.15, prices, date(2026, 3, 1)))
    >>> plan.runs_per_cell, plan.costs["chatgpt"], plan.cost
    (43, 0.516, 1.032)
    """
    if brief.question == "budget":
        return Plan(brief, _affordable(brief))
    if runs := _needed(brief):
        return Plan(brief, runs)
    # More runs on the same few days add ever less. Find days that cost at most twice the least.
    least = _needed(replace(brief, days=MOST_DAYS))
    if least is None:
        raise HowoftenError(
            f"Even {MOST_DAYS} days of runs cannot reach that. Choose a larger {brief.question}."
        )
    options = [replace(brief, days=days) for days in range(brief.days, MOST_DAYS + 1)]
    at = bisect_left(options, True, key=lambda option: (_needed(option) or math.inf) <= 2 * least)
    return make_plan(options[at])


def alternatives(plan: Plan) -> list[Plan]:
    """The same plan with fewer and more runs, for a curve of precision against cost."""
    sizes = {math.ceil(plan.runs_per_cell * 2 ** (step / 6)) for step in range(-15, 13)}
    return [replace(plan, runs_per_cell=runs) for runs in sorted(sizes)]


def slower(plan: Plan) -> Plan | None:
    """The same target over twice the days, if that saves at least a twentieth of the runs."""
    if plan.brief.question == "budget":
        return None
    other = make_plan(replace(plan.brief, days=min(2 * plan.brief.days, MOST_DAYS)))
    return other if other.runs_per_cell <= 0.95 * plan.runs_per_cell else None


def _needed(brief: Brief) -> int | None:
    if brief.question == "margin":
        return runs_for_margin(brief.target, brief.design)
    return runs_for_change(brief.target, brief.change_in, brief.design)


def _affordable(brief: Brief) -> int:
    one_each = Plan(brief, 1).cost
    if one_each is None:
        raise HowoftenError(
            f"A budget needs a price for every engine. Give one for {', '.join(brief.unpriced)}."
        )
    if not one_each:
        raise HowoftenError("These engines are free, so a budget sets no limit.")
    if brief.target < one_each:
        raise HowoftenError(
            f"One run of every cell already costs ${one_each:,.3f}. "
            "Raise the budget, or choose fewer prompts, markets or engines."
        )
    return math.floor(min(round(brief.target / one_each, 6), MOST_RUNS))


def _check_fraction(name: str, value: float, least: float, most: float) -> None:
    if least <= value <= most:
        return
    hint = f" For {value:g}%, give {value / 100:g}." if 1 <= value <= 100 * most else ""
    raise HowoftenError(
        f"The {name} must be a fraction from {least:g} to {most:g}, not {value:g}.{hint}"
    )
