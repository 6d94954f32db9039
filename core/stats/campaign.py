"""Did a campaign work? The change in the prompts it targeted, less the change in the others."""

from dataclasses import dataclass

from howoften.core.stats.change import Change, Split, Verdict, judge, mean_change, split
from howoften.core.stats.contrast import Contrast, contrast
from howoften.core.stats.counts import Bools, Counts
from howoften.core.stats.incomplete_days import Incomplete
from howoften.core.stats.periods import Periods

_FEWEST_PRIOR_DAYS = 4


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


def campaign_lift(
    counts: Counts, periods: Periods, targeted: Bools, *, confidence: float = 0.95
) -> Lift:
    """A difference in differences. `counts` holds unbranded cells; `targeted` marks some rows.

    Whatever moves all prompts alike, such as a new model, cancels out.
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
    verdict: Verdict = "noise"
    if abs(found.estimate) > margin:
        verdict = "up" if found.estimate > 0 else "down"
    if any(aimed.more_runs + rest.more_runs) or both.withholds(verdict):
        verdict = "insufficient"
    drift = _prior_drift(both.before, targeted)
    return Lift(
        verdict,
        aimed,
        rest,
        found.estimate,
        found.estimate - margin,
        found.estimate + margin,
        prior_drift=drift.estimate if drift else None,
        drifting=drift is not None and abs(drift.estimate) > drift.margin(confidence),
        incomplete=both.incomplete,
    )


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
