"""From a question (how precise, how small a change, what a budget buys, how long) to a plan."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import islice
from typing import Literal

from howoften.core.engines import engine_label
from howoften.core.errors import HowoftenError
from howoften.core.planning.sample_size import (
    CHANGES_IN,
    MOST_RUNS,
    Alike,
    ChangeIn,
    Measurement,
    detectable_change,
    margin_at,
    margin_of_difference,
    runs_for_change,
    runs_for_margin,
)
from howoften.core.planning.time_to_class import Classed, SeenCell, Tracking, progress
from howoften.core.stats.class_limits import ClassLimits
from howoften.core.stats.classes import DEFAULT_THRESHOLDS

PlanQuestion = Literal["margin", "change", "budget", "classed"]

MOST_DAYS = 365
MOST_PROMPTS = 100_000
DAYS_A_MONTH = 30
PACES = (1 / 7, 1 / 3, 1 / 2, 1, 2, 3, 5, 10, 20)
"""Runs a day for each cell."""
_LOOKS_BEYOND = 3


@dataclass(frozen=True)
class Brief:
    """What the user asks for. Rates, margins and changes are fractions."""

    question: PlanQuestion
    target: float
    """The margin, the change, the budget in US dollars, or the share of cells to have a class."""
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
    """Like `day_swing` and `rho_shown`, as in `Measurement`."""
    rho: float = 0.0
    day_swing: float = 0.0
    phi: float = 0.0
    """Like `rho`, for an engine that is not in `measured`."""
    measured: Mapping[str, Alike] = field(default_factory=dict)
    rho_shown: bool = False
    pace: float = 1
    """One of `PACES`. Like `seen` and `limits`, it is for the question of classes."""
    seen: tuple[SeenCell, ...] = field(default=(), repr=False)
    limits: ClassLimits = DEFAULT_THRESHOLDS

    def __post_init__(self) -> None:
        if self.question == "classed":
            _check_fraction("share with a class", self.target, 0.1, 0.99)
        elif self.question != "budget":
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
    def alike(self) -> dict[str, Alike]:
        return {name: self.measured.get(name, Alike(self.rho, self.phi)) for name in self.prices}

    @property
    def design(self) -> Measurement:
        return Measurement(
            self.rates,
            self.confidence,
            self.power,
            self.days,
            self.prompts,
            self.cells,
            tuple(self.alike.values()),
            self.day_swing,
            self.rho_shown,
        )

    @property
    def tracking(self) -> Tracking:
        return Tracking(
            tuple(sorted(self.alike.items())),
            self.prompts * self.markets,
            self.pace,
            self.seen,
            self.rates[0],
            self.confidence,
            self.limits,
        )


@dataclass(frozen=True)
class Plan:
    """A number of runs, and what it costs and shows. Costs are in US dollars."""

    brief: Brief
    """With more days than were asked for, if those could not reach the target."""
    runs_per_cell: int
    """In each period. It is 0 only where enough cells have a class already."""
    progress: tuple[Classed, ...] = ()
    """For the question of classes: from today until a little after the plan's end."""

    @property
    def classed(self) -> Classed | None:
        """How the cells stand at the end."""
        return next((step for step in self.progress if step.runs == self.runs_per_cell), None)

    @property
    def periods(self) -> int:
        """A change takes two: before and after."""
        return 2 if self.brief.question == "change" else 1

    @property
    def days(self) -> int:
        """The length of one period. A few runs take no more days than they need."""
        apart = self.runs_per_cell > 1 and self.brief.design.persists
        if classed := self.classed:
            return classed.days
        return self.brief.days if apart else min(self.brief.days, self.runs_per_cell)

    @property
    def runs_per_engine(self) -> int:
        return self.runs_per_cell * self.periods * self.brief.prompts * self.brief.markets

    @property
    def total_runs(self) -> int:
        return self.runs_per_engine * len(self.brief.prices)

    @property
    def runs_per_day(self) -> int:
        """Over all cells, on average."""
        return math.ceil(self.total_runs / max(self.days * self.periods, 1))

    @property
    def finish(self) -> date:
        return self.brief.start + timedelta(max(self.days * self.periods - 1, 0))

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
        if not self.runs_per_cell:
            return 0.5
        return min(margin_at(self.runs_per_cell, self.brief.design), 0.5)

    @property
    def margin_of_difference(self) -> float:
        if not self.runs_per_cell:
            return 1.0
        return min(margin_of_difference(self.runs_per_cell, self.brief.design), 1.0)

    def detectable(self, where: ChangeIn) -> float | None:
        """Between two periods of this size; `None` if no change would be found."""
        if not self.runs_per_cell:
            return None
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
    if brief.question == "classed":
        return _until_classed(brief)
    if runs := _needed(brief):
        return Plan(brief, runs)
    # More runs on the same few days add ever less. Find days that cost at most twice the least.
    least = _needed(replace(brief, days=MOST_DAYS))
    if least is None:
        worth = dict(zip(brief.prices, brief.design.worth(MOST_RUNS), strict=True))
        hardest = engine_label(min(worth, key=worth.__getitem__))
        other = f", or leave out {hardest}, whose answers are most alike"
        raise HowoftenError(
            f"Even {MOST_DAYS} days of answers cannot reach that. Choose a larger {brief.question}"
            f"{other * (len(set(worth.values())) > 1)}."
        )
    options = [replace(brief, days=days) for days in range(brief.days, MOST_DAYS + 1)]
    at = bisect_left(options, True, key=lambda option: (_needed(option) or math.inf) <= 2 * least)
    return make_plan(options[at])


def classed_within(brief: Brief) -> Plan:
    """The slowest pace that classes enough cells in the brief's days, or else the quickest plan."""

    def in_time(pace: float) -> bool:
        steps = progress(replace(brief, pace=pace).tracking, brief.days)
        return any(step.share >= brief.target for step in steps)

    return make_plan(replace(brief, pace=next(filter(in_time, PACES), PACES[-1])))


def alternatives(plan: Plan) -> list[Plan]:
    """The same plan with fewer and more runs, for a curve of precision against cost."""
    sizes = {math.ceil(plan.runs_per_cell * 2 ** (step / 6)) for step in range(-15, 13)}
    return [replace(plan, runs_per_cell=runs) for runs in sorted(sizes)]


def slower(plan: Plan) -> Plan | None:
    """The same target over twice the days, if that saves at least a twentieth of the runs."""
    if plan.brief.question in ("budget", "classed"):
        return None
    other = make_plan(replace(plan.brief, days=min(2 * plan.brief.days, MOST_DAYS)))
    return other if other.runs_per_cell <= 0.95 * plan.runs_per_cell else None


def _needed(brief: Brief) -> int | None:
    if brief.question == "margin":
        return runs_for_margin(brief.target, brief.design)
    return runs_for_change(brief.target, brief.change_in, brief.design)


def _until_classed(brief: Brief) -> Plan:
    ahead, steps = progress(brief.tracking, MOST_DAYS), []
    for step in ahead:
        steps.append(step)
        if step.share >= brief.target:
            steps += islice(ahead, _LOOKS_BEYOND)
            return Plan(replace(brief, days=max(step.days, 1)), step.runs, tuple(steps))
    best = math.floor(100 * max(step.share for step in steps))
    raise HowoftenError(
        f"Even {MOST_DAYS} days at this pace give only {best}% of prompts a class. "
        "Choose a smaller share, or ask more often."
    )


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
            f"One answer to every prompt already costs ${one_each:,.3f}. "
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
