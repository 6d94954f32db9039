"""Did a finished action work? A campaign check on its prompts, looked at on set days only."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

import numpy as np

from howoften.core.stats.campaign import Lift, campaign_lift
from howoften.core.stats.counts import Bools, Counts
from howoften.core.stats.intervals import cell_rates, z_score
from howoften.core.stats.likeness import with_likeness
from howoften.core.stats.periods import Period, Periods
from howoften.core.stats.variance import by_run

State = Literal["too_early", "worked", "no_effect", "unmeasured"]

LOOKS = (14, 28, 56)
"""Days after which a verdict is given. A look every day would find an effect sooner or later."""
BASELINE_DAYS = 56
USEFUL_BOUND = 0.10
"""At the first look, "no effect" is only worth saying if it rules out this much."""


@dataclass(frozen=True)
class Proof:
    state: State
    """`unmeasured`: its prompts have too few answers before it, or still too few after."""
    days_left: int = 0
    """For `too_early`."""
    periods: Periods | None = None
    lift: Lift | None = None
    """At the latest look."""
    effect: float | None = None
    """With `low` and `high`: the lift or, if not `controlled`, the prompts' own change."""
    low: float | None = None
    high: float | None = None
    controlled: bool = True
    """Whether other prompts or engines could show what would have happened anyway."""


def prove(
    counts: Counts,
    targeted: Bools,
    done: date,
    picked_on: Collection[date],
    latest: date,
    *,
    confidence: float = 0.95,
) -> Proof:
    """`counts` holds unbranded cells, and `latest` is the project's last day with runs."""
    start = done.toordinal()
    before = Period(date.fromordinal(max(start - BASELINE_DAYS, 1)), done - timedelta(1))
    counts = with_likeness(counts, before, Period(done, max(done, latest)))
    fresh = _without(counts, np.isin(counts.days, [day.toordinal() for day in picked_on]))
    # With no other days to take a baseline from, the lift allows for the rebound instead.
    apart = bool(before.of(fresh).runs[targeted].any())
    counts = fresh if apart else counts
    if not before.of(counts).runs[targeted].any():
        return Proof("unmeasured")

    passed = (latest - done).days + 1
    reached = [days for days in LOOKS if days <= passed]
    if not reached:
        enough = _likely_margin(before.of(counts), targeted, confidence) <= USEFUL_BOUND
        return Proof("too_early", LOOKS[0 if enough else 1] - passed)
    periods = Periods(before, Period(done, done + timedelta(reached[-1] - 1)))
    lift = campaign_lift(counts, periods, targeted, confidence=confidence, picked_apart=apart)
    controlled = bool(lift.untouched.cells)
    own = lift.targeted
    verdict, effect, low, high = (
        (lift.verdict, lift.lift, lift.low, lift.high)
        if controlled
        else (own.verdict, own.difference, own.low, own.high)
    )
    found = Proof("worked", 0, periods, lift, effect, low, high, controlled)
    if verdict == "up":
        return found
    vague = len(reached) == 1 and (found.high or 0) > USEFUL_BOUND
    if verdict != "insufficient" and not vague:
        return replace(found, state="no_effect")
    if len(reached) == len(LOOKS):
        return Proof("unmeasured")
    return replace(found, state="too_early", days_left=LOOKS[len(reached)] - passed)


def _without(counts: Counts, days: Bools) -> Counts:
    runs, hits = counts.runs[:, ~days], counts.hits[:, ~days]
    return replace(counts, runs=runs, hits=hits, days=counts.days[~days])


def _likely_margin(before: Counts, targeted: Bools, confidence: float) -> float:
    """At the first look, if answers keep coming as they did."""
    asked = before.runs.sum(axis=1) > 0
    before, targeted = before.of_cells(asked), targeted[asked]
    weights = targeted / targeted.sum() - ~targeted / max((~targeted).sum(), 1)
    days = before.days[before.runs.any(axis=0)]
    spacing = np.median(np.diff(days)) if len(days) > 1 else 1
    variance = by_run(cell_rates(before), weights) * (1 + len(days) * spacing / LOOKS[0])
    return float(z_score(confidence) * np.sqrt(variance))
