"""How alike an engine's answers are: on one day (ρ), and from one day to the next (φ)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from howoften.core.stats.counts import Bools, Counts, Floats, Likeness, divide
from howoften.core.stats.periods import Period
from howoften.core.stats.shared_steps import after_shared_step

ASSUMED_RHO = 0.3
"""For a verdict on a single day's repeats, where no other days can show ρ."""
MOST_PHI = 0.9
FAR_APART = range(4, 11)
"""Days this far apart stand for independent ones. Longer gaps would add slow drift."""

# Evidence is counted in pairs of days. With less than `_AMPLE` it is worth reading other days.
_AMPLE = 25
_LEAST_FOR_RHO = 5
_LEAST_FOR_PHI = 4
_FADED = 1000
"""The days after which nothing is left even of `MOST_PHI`."""

Evidence = Callable[[Counts], Floats]
"""Three rows to be summed over cells: an estimate's top, its bottom, and the pairs behind it."""


def likeness(counts: Counts, *periods: Period) -> Likeness:
    """ρ and φ for each row, pooled over its engine, unless `counts` already carries them.

    They come from the `periods` (by default all days), each measured against its own rates so that
    a real change between them is not taken for likeness. Where those days show too little, the
    days around them are added.
    """
    if counts.likeness is not None:
        return counts.likeness
    chosen = [period.of(counts) for period in periods] or [counts]
    repeats = np.any([(part.runs > 1).any(axis=1) for part in chosen], axis=0)
    days = np.any([np.count_nonzero(part.runs, axis=1) > 1 for part in chosen], axis=0)

    def gathered(evidence: Evidence, matters: Bools) -> Floats:
        best, wider = _by_engine(evidence, chosen, counts), _surroundings(counts, periods)
        while (thin := matters & (best[2] < _AMPLE)).any() and (parts := next(wider, None)):
            more = _by_engine(evidence, parts, counts)
            # An engine's rows go together, whichever of them needed the estimate.
            better = np.isin(counts.engines, counts.engines[thin]) & (more[2] > best[2])
            best = np.where(better, more, best)
        return best

    near, far, pairs = gathered(_next_day, days)
    # One imagined pair without persistence steadies an estimate from few.
    phi = np.clip((1 - divide(near, far, np.nan)) * pairs / (pairs + 1), 0, MOST_PHI)
    phi[pairs < _LEAST_FOR_PHI] = np.nan
    persisting = dict(zip(counts.engines[phi > 0].tolist(), phi[phi > 0].tolist(), strict=True))
    between, total, contrasts = gathered(partial(_same_day, persisting), repeats)
    rho = np.clip(divide(between, total, np.nan), 0, 1)
    return Likeness(rho, phi, rho_shown=contrasts >= _LEAST_FOR_RHO)


def with_likeness(counts: Counts, *periods: Period) -> Counts:
    """`counts` with its `likeness` fixed, so that any part of it is judged as the whole is."""
    return replace(counts, likeness=likeness(counts, *periods), elsewhere=None)


def rests_on_assumption(counts: Counts) -> Bools:
    """The rows whose runs are repeats on a single day, with nothing to show how alike those are."""
    one_day = (np.count_nonzero(counts.runs, axis=1) == 1) & (counts.runs.sum(axis=1) > 1)
    return np.asarray(one_day & ~likeness(counts).rho_shown)


def for_verdict(counts: Counts) -> Counts:
    """The one-day rule: `counts` with at least `ASSUMED_RHO` where it `rests_on_assumption`."""
    found = likeness(counts)
    assumed = rests_on_assumption(replace(counts, likeness=found))
    rho = np.where(assumed, np.fmax(np.fmax(found.rho, found.phi), ASSUMED_RHO), found.rho)
    return replace(counts, likeness=replace(found, rho=rho))


def _surroundings(counts: Counts, periods: Sequence[Period]) -> Iterator[list[Counts]]:
    """Ever wider sets of days, cut wherever one period ends and the next begins."""
    cuts = sorted(
        day
        for earlier, later in pairwise(periods)
        for day in {earlier.last.toordinal() + 1, later.first.toordinal()}
    )
    spans = list(pairwise([0, *cuts, np.iinfo(np.int64).max]))
    if periods:
        yield [counts.between(first, beyond - 1) for first, beyond in spans]
    if counts.elsewhere and (others := counts.elsewhere()):
        yield [others.between(first, beyond - 1) for first, beyond in spans]


def _by_engine(evidence: Evidence, parts: Sequence[Counts], counts: Counts) -> Floats:
    """The evidence in `parts`, summed over each engine, for each row of `counts`."""
    rows, engines = sum(map(evidence, parts), np.zeros((3, 1))), parts[0].engines
    size = counts.engines.max(initial=0) + 1
    return np.array([np.bincount(engines, row, size)[counts.engines] for row in rows], float)


def _same_day(phis: dict[int, float], counts: Counts) -> Floats:
    """Between-day and total variance by one-way ANOVA, weighted by how well a row shows them.

    Ridout, Demétrio and Firth (1999), Biometrics 55, 137–148. `phis` are by engine.
    """
    if not (counts.runs > 1).any():
        return np.zeros((3, len(counts.runs)))
    n, hits = counts.runs.sum(axis=1), counts.hits.sum(axis=1)
    days = np.count_nonzero(counts.runs, axis=1)
    squares = divide(counts.hits**2, counts.runs).sum(axis=1)
    within = divide(hits - squares, n - days)
    size = n - divide((counts.runs**2).sum(axis=1), n)
    between = (squares - divide(hits**2, n)) / _spread_shown(phis, counts) - (days - 1) * within
    # Solved cell by cell, so that cells sampled unevenly do not pass for a day effect.
    weight = divide(n - days, n) * (days > 1)
    contrasts = np.minimum(days - 1, n - days) * (hits > 0) * (hits < n)
    return np.array([weight * between, weight * (between + size * within), contrasts])


def _spread_shown(phis: dict[int, float], counts: Counts) -> Floats:
    """The share of the variance between days that each row shows, given that they persist."""
    shown, gaps = np.ones(len(counts.runs)), np.abs(counts.days - counts.days[:, None])
    for engine, phi in phis.items():
        asked = counts.runs[counts.engines == engine] > 0
        powers = phi ** np.arange(min(gaps.max(), _FADED) + 1)
        powers[powers < 1e-30] = 0  # Tinier numbers take the processor a hundred times as long.
        days, alike = (
            asked.sum(axis=1),
            (asked @ powers.take(gaps, mode="clip") * asked).sum(axis=1),
        )
        shown[counts.engines == engine] = divide(days**2 - alike, days * (days - 1), 1)
    return shown


def _next_day(counts: Counts) -> Floats:
    """How much adjacent days disagree, and how much days `FAR_APART` do.

    With one run a day, that is the share of pairs in which only one day names the brand. Each row
    is compared with itself, with Mantel and Haenszel's weights, so gaps do not pass for likeness.
    Nor does a step that all prompts took together: days on either side of it are not paired.
    """
    found = np.zeros((3, len(counts.runs)))
    hits = counts.hits.sum(axis=1)
    varies = (hits > 0) & (hits < counts.runs.sum(axis=1))
    if not varies.any() or counts.days[-1] - counts.days[0] < FAR_APART[0]:
        return found
    runs = counts.runs[varies].T
    rates, noise = divide(counts.hits[varies].T, runs), divide(1, runs, np.inf)
    gaps = counts.days - counts.days[:, None]
    side = after_shared_step(counts.of_cells(varies)).T

    def apart(fewest: int, most: int) -> tuple[Floats, Floats, Floats]:
        earlier, later = np.nonzero((gaps >= fewest) & (gaps <= most))
        # Scaled by the pair's runs, so that light days do not seem to disagree more.
        weights = (side[earlier] == side[later]) / (noise[earlier] + noise[later])
        squares = weights * (rates[earlier] - rates[later]) ** 2
        pairs, differing = (np.count_nonzero(each, axis=0) for each in (weights, squares))
        return pairs, divide(squares.sum(axis=0), pairs), divide(differing, pairs)

    (near_pairs, near, _), (far_pairs, far, differing) = (
        apart(1, 1),
        apart(FAR_APART[0], FAR_APART[-1]),
    )
    weight = divide(near_pairs * far_pairs, near_pairs + far_pairs)
    found[:, varies] = weight * np.array([near, far, differing])
    return found
