"""A plan tried out in simulation: how its results would scatter, and what stopping early saves."""

from dataclasses import dataclass, replace

import numpy as np

from howoften.core.planning.early_stopping import stop_early
from howoften.core.planning.priced_plan import Plan
from howoften.core.planning.sample_size import Alike, changed_rate, headline_variance
from howoften.core.simulated.counts import Noise, simulate
from howoften.core.stats.change import newcombe
from howoften.core.stats.counts import Counts, Floats, Likeness
from howoften.core.stats.intervals import Interval, cell_rates

_CELLS_STOPPED, _MOST_LOOKS = 400, 45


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
    design = brief.design.for_verdict if brief.question == "change" else brief.design
    hardest = design.alike[np.argmin(design.worth(plan.runs_per_cell))]

    def measure(truth: float, confidence: float) -> list[Interval]:
        counts = _collect(rng, plan, np.full(repeats, truth), hardest)
        known = replace(counts, likeness=Likeness.given(repeats, *hardest))
        rates = cell_rates(known, confidence=confidence)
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
    rng, brief, engines = np.random.default_rng(0), plan.brief, plan.brief.design.alike
    cells = _CELLS_STOPPED // len(engines) + 1
    rates = np.quantile(brief.rates, (np.arange(cells) + 0.5) / cells, method="inverted_cdf")
    hits = np.vstack([_collect(rng, plan, rates, engine).hits for engine in engines])
    rows, by_day = np.arange(len(hits)), brief.design.by_day(plan.runs_per_cell)
    # Known here, since estimating it anew for every day would hold up the sliders.
    alike = Likeness.given(len(rows), *np.repeat(engines, cells, axis=0).T)
    runs = np.tile(by_day, (len(rows), 1))
    full = Counts(runs, hits, np.arange(len(by_day)), rows // cells, rows, alike)
    every = len(by_day) // _MOST_LOOKS + 1
    kept = stop_early(full, margin=brief.target, confidence=brief.confidence, every=every)
    return float(1 - kept.runs.sum() / runs.sum())


def _collect(rng: np.random.Generator, plan: Plan, rates: Floats, alike: Alike) -> Counts:
    runs = np.tile(plan.brief.design.by_day(plan.runs_per_cell), (len(rates), 1))
    return simulate(rng, rates[:, None], runs, Noise(alike.rho, phi=alike.phi)).counts
