"""A plan tried out in simulation: how its results would scatter, and what stopping early saves."""

from dataclasses import dataclass

import numpy as np

from howoften.core.planning.early_stopping import stop_early
from howoften.core.planning.priced_plan import Plan
from howoften.core.planning.sample_size import changed_rate, headline_variance
from howoften.core.simulated.counts import Noise, simulate, spread
from howoften.core.stats.change import newcombe
from howoften.core.stats.counts import Counts, Floats
from howoften.core.stats.intervals import Interval, cell_rates

_CELLS_STOPPED = 400


@dataclass(frozen=True)
class Repeat:
    value: float
    low: float
    high: float
    good: bool
    """Its range holds the true rate or, in a plan for a change, the change was found."""


@dataclass(frozen=True)
class Rehearsal:
    truth: float
    """A cell's rate or, in a plan for a change, the change."""
    repeats: list[Repeat]


def rehearse(plan: Plan, *, repeats: int = 20, seed: int = 0) -> Rehearsal:
    """Carry the plan out several times over, on a simulated truth that stays the same."""
    rng, brief = np.random.default_rng(seed), plan.brief
    rate = brief.design.hardest_rate

    def measure(truth: float, confidence: float) -> list[Interval]:
        counts = _collect(rng, plan, np.full(repeats, truth))
        rates = cell_rates(counts, confidence=confidence, rho=np.full(repeats, brief.rho))
        return [found for row in range(repeats) if (found := rates[row])]

    if brief.question != "change":
        found = measure(rate, brief.confidence)
        return Rehearsal(
            rate,
            [Repeat(one.value, one.low, one.high, one.low <= rate <= one.high) for one in found],
        )

    if brief.change_in == "headline":
        # Drawn from the headline's sampling distribution, as a plan may hold millions of runs.
        truth = brief.target
        variance = headline_variance(truth, plan.runs_per_cell, brief.design)
        margin = variance.margin(brief.confidence)
        values = rng.normal(truth, np.sqrt(variance.value), repeats).tolist()
        changes = [(value, value - margin, value + margin) for value in values]
    else:
        moved = changed_rate(rate, brief.target)
        truth, confidence = moved - rate, brief.design.confidence_for(brief.change_in)
        pairs = zip(measure(rate, confidence), measure(moved, confidence), strict=True)
        changes = [(new.value - old.value, *newcombe(old, new)) for old, new in pairs]
    return Rehearsal(
        truth,
        [
            Repeat(value, low, high, low > 0 if truth > 0 else high < 0)
            for value, low, high in changes
        ],
    )


def adaptive_saving(plan: Plan) -> float:
    """The share of a plan's runs saved by stopping each cell once it meets the plan's margin."""
    picks = (np.arange(_CELLS_STOPPED) + 0.5) / _CELLS_STOPPED
    rates = np.quantile(plan.brief.rates, picks, method="inverted_cdf")
    full = _collect(np.random.default_rng(0), plan, rates)
    kept = stop_early(full, margin=plan.brief.target, confidence=plan.brief.confidence)
    return float(1 - kept.runs.sum() / full.runs.sum())


def _collect(rng: np.random.Generator, plan: Plan, rates: Floats) -> Counts:
    runs = np.tile(spread(plan.runs_per_cell, plan.days), (len(rates), 1))
    return simulate(rng, rates[:, None], runs, Noise(plan.brief.rho)).counts
