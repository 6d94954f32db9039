"""Did a campaign work? The change in the prompts it targeted, less the change in the others."""

from dataclasses import dataclass

import numpy as np

from howoften.core.stats.change import Change, Split, Verdict, judge, mean_change, split
from howoften.core.stats.contrast import Contrast, contrast
from howoften.core.stats.counts import Bools, Counts
from howoften.core.stats.incomplete_days import Incomplete
from howoften.core.stats.intervals import cell_rates
from howoften.core.stats.likeness import for_verdict
from howoften.core.stats.periods import Periods
from howoften.core.stats.variance import FEWEST_UNITS, run_variance

_FEWEST_PRIOR_DAYS = 4
_LOOKS_PICKED = 0.75
"""The share of pairs of a targeted prompt and another in which the targeted one did worse."""
_SMALLEST_REBOUND = 0.005


@dataclass(frozen=True)
class Lift:
    """The numbers are `None` unless both groups have cells measured in both periods."""

    verdict: Verdict
    targeted: Change
    """With its own verdict, as if it were the only comparison; likewise `untouched`."""
    untouched: Change
    lift: float | None = None
    low: float | None = None
    high: float | None = None
    prior_drift: float | None = None
    """The same lift from the first half of the earlier period to the second; `None` if that
    period is too short to tell."""
    drifting: bool = False
    """The groups were already moving apart, so the lift may not be the campaign's doing."""
    incomplete: Incomplete | None = None
    rebound: float = 0.0
    """What was taken off the lift because the targeted prompts were the worst beforehand, and
    such prompts rise by chance alone."""


def campaign_lift(
    counts: Counts,
    periods: Periods,
    targeted: Bools,
    *,
    confidence: float = 0.95,
    picked_apart: bool = False,
) -> Lift:
    """A difference in differences. `counts` holds unbranded cells; `targeted` marks some rows.

    Whatever moves all prompts alike, such as a new model, cancels out. `picked_apart` says that
    the earlier period holds none of the answers by which the targeted rows were chosen.
    """
    both = split(counts, periods)
    groups = both.shared & targeted, both.shared & ~targeted
    aimed, rest = (
        judge([mean_change(both, rows, confidence)], both, confidence)[0] for rows in groups
    )
    if not (aimed.cells and rest.cells):
        return Lift("insufficient", aimed, rest, incomplete=both.incomplete)

    found = contrast(both.before, both.after, *groups)
    margin = found.margin(confidence)
    rebound = (
        0.0 if picked_apart else _rebound(both.before.of_cells(both.shared), targeted[both.shared])
    )
    lift = found.estimate - rebound
    verdict: Verdict = "noise"
    if abs(lift) > margin:
        verdict = "up" if lift > 0 else "down"
    if any(aimed.more_runs + rest.more_runs) or both.withholds(verdict):
        verdict = "insufficient"
    drift = _prior_drift(both.before, targeted)
    return Lift(
        verdict,
        aimed,
        rest,
        lift,
        lift - margin,
        lift + margin,
        prior_drift=drift.estimate if drift else None,
        drifting=drift is not None and abs(drift.estimate) > drift.margin(confidence),
        incomplete=both.incomplete,
        rebound=rebound,
    )


def _rebound(before: Counts, targeted: Bools) -> float:
    """Regression to the mean: the part of the targeted prompts' shortfall that was bad luck.

    Someone who picks prompts by eye has seen every earlier day, so no days are left for a fresh
    baseline. Luck's part of the shortfall is its part of the spread between all the prompts.
    """
    rates = cell_rates(for_verdict(before))
    _, first, units = np.unique(
        2 * before.prompts + targeted, return_index=True, return_inverse=True
    )
    sizes, aimed = np.bincount(units), targeted[first]
    means = np.bincount(units, rates.rate) / sizes
    worse = (1 + np.sign(means[~aimed] - means[aimed, None]).mean()) / 2
    if len(sizes) < FEWEST_UNITS or worse < _LOOKS_PICKED:
        return 0.0
    luck = np.mean(np.bincount(units, run_variance(rates) / rates.effective) / sizes**2)
    shortfall = rates.rate[~targeted].mean() - rates.rate[targeted].mean()
    rebound = float(shortfall * min(luck / means.var(ddof=1), 1))
    return rebound if rebound >= _SMALLEST_REBOUND else 0.0


def _prior_drift(before: Counts, targeted: Bools) -> Contrast | None:
    days = before.days[before.runs.any(axis=0)]
    if len(days) < _FEWEST_PRIOR_DAYS:
        return None
    middle = days[len(days) // 2]
    halves = Split(before.between(days[0], middle - 1), before.between(middle, days[-1]))
    groups = halves.shared & targeted, halves.shared & ~targeted
    if any(any(halves.missing_runs(rows)) for rows in groups):
        return None
    return contrast(halves.before, halves.after, *groups)
