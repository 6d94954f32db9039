"""Brands against each other on the same answers."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from howoften.core.stats.bootstrap import t_multiple
from howoften.core.stats.contrast import unseen_days
from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.intervals import CellRates, Interval, cell_rates
from howoften.core.stats.likeness import for_verdict, rests_on_assumption

Standing = Literal["ahead", "behind", "too_close", "insufficient"]

MIN_RUNS = 5
"""Fewer shared answers than this cannot separate two brands, whatever they say."""

# Two or three days say almost nothing about how much days differ. Their variance is blended with
# a prior worth this many degrees of freedom, in which days explain this share of all variance. The
# blend may raise what the days show, never lower it.
PRIOR_DEGREES = 4
PRIOR_DAY_SHARE = 0.01
LARGEST_DAY_SHARE = 0.04
"""The same share in the wildest days allowed for: about 11 points a day in a lead."""

_FEWEST_EFFECTIVE = 1.5
"""A cell whose runs are worth less than this cannot show its own variance."""


@dataclass(frozen=True)
class Answers:
    """The cell and day of each usable run, both numbered from 0."""

    cells: Ints
    days: Ints
    named: tuple[Counts, ...] = ()
    """The same runs, with the mentions of each brand measured: they show how alike the answers are.
    Without them, a cell's runs count as independent."""

    @cached_property
    def rates(self) -> list[CellRates]:
        return list(map(cell_rates, self.named))


@dataclass(frozen=True)
class HeadToHead:
    """Our brand against one competitor, on the answers to prompts that name neither."""

    standing: Standing
    """Where our brand stands."""
    lead: Interval | None
    """Our rate minus theirs. The interval holds for all competitors at once."""
    only_us: int
    only_them: int
    both: int
    assumed: bool = False
    """It rests on one day's repeats, and no other days show ρ: it was judged at `ASSUMED_RHO`."""


def head_to_head(
    answers: Answers,
    ours: Bools,
    theirs: Bools,
    among: Bools,
    *,
    competitors: int,
    confidence: float = 0.95,
) -> HeadToHead:
    """Compare run by run, with Bonferroni's correction for the number of `competitors`.

    >>> answers = Answers(np.zeros(40, dtype=int), np.zeros(40, dtype=int))
    >>> ours, theirs = np.arange(40) < 30, np.arange(40) < 20
    >>> head_to_head(answers, ours, theirs, np.ones(40, dtype=bool), competitors=1).standing
    'ahead'
    """
    difference = ours.astype(float) - theirs
    level = 1 - (1 - confidence) / competitors
    cells = np.flatnonzero(np.bincount(answers.cells[among]))
    judged = replace(answers, named=tuple(map(for_verdict, answers.named)))
    on_one_day = any(rates.snapshot[cells].any() for rates in judged.rates)
    unseen = sum(
        unseen_days(part, cell_rates(part), np.full(len(cells), 1 / len(cells)))
        for part in (counts.of_cells(cells) for counts in judged.named if on_one_day)
    )
    lead = _ratio(judged, difference, np.ones(len(ours)), among, level, (-1, 1), unseen)
    standing: Standing = "insufficient"
    if lead and lead.n >= MIN_RUNS and lead.bounded:
        standing = "ahead" if lead.low > 0 else "behind" if lead.high < 0 else "too_close"
    only_us, only_them, both = (
        int(np.count_nonzero(runs & among))
        for runs in (ours & ~theirs, theirs & ~ours, ours & theirs)
    )
    assumed = any(rests_on_assumption(counts)[cells].any() for counts in answers.named)
    return HeadToHead(standing, lead, only_us, only_them, both, assumed)


def share_of_voice(
    answers: Answers, named: Bools, voices: Ints, among: Bools, *, confidence: float = 0.95
) -> Interval | None:
    """The brand's rate over the sum of all brands' rates; `voices` counts each run's brands."""
    return _ratio(answers, named.astype(float), voices.astype(float), among, confidence, (0, 1))


def mean_rank(
    answers: Answers, ranks: Ints, among: Bools, *, confidence: float = 0.95
) -> Interval | None:
    """The mean place in the answers that name the brand; `ranks` is 0 in the others."""
    named = (ranks > 0).astype(float)
    return _ratio(answers, ranks.astype(float), named, among, confidence, (1, np.inf))


def _ratio(
    answers: Answers,
    top: Floats,
    bottom: Floats,
    among: Bools,
    confidence: float,
    bounds: tuple[float, float],
    unseen: float = 0.0,
) -> Interval | None:
    """A ratio of two means over cells, with the wider of a t interval over runs and one over days.

    Standard errors are those of a linearised ratio with cells as strata (Cochran 1977, Sampling
    Techniques, 6.11). `n` counts the runs that add to the denominator. `unseen` is a variance to
    add for days that the runs cannot show.
    """
    cells, days = answers.cells, answers.days
    if not among.all():
        cells, days, top, bottom = cells[among], days[among], top[among], bottom[among]
    if not (n := int(np.count_nonzero(bottom))):
        return None
    # From here on, an array has an entry for each cell, unless it is indexed by `cells`.
    shape = cells.max() + 1, days.max() + 1
    runs = np.bincount(cells * shape[1] + days, minlength=math.prod(shape)).reshape(shape)
    size = runs.sum(axis=1)
    tops, bottoms = np.bincount(cells, top), np.bincount(cells, bottom)
    weights = divide(1, size) / divide(bottoms, size).sum()
    value = float(weights @ tops)
    if n < 2:
        return Interval.unbounded(value, n)

    effective, persistence = _worth(answers, size)
    means = divide(tops - value * bottoms, size)
    deviations = top - value * bottom - means[cells]
    within = weights**2 * np.bincount(cells, deviations**2)
    # A cell worth one run has no mean of its own to measure from, so it keeps the overall one.
    own = effective >= _FEWEST_EFFECTIVE
    squares = (within + ~own * size * (weights * means) ** 2) * divide(size, effective - own)
    # Two imagined runs, one off by 1 each way, keep answers that all agree from looking certain.
    floor = 2 * float(weights**2 * divide(size, effective) @ np.bincount(cells, bottom > 0)) / n
    spread = np.count_nonzero(runs, axis=1) > 1
    # One day's repeats are worth few runs, but all of them help to measure their variance.
    degrees = min(n - 1, round(float(np.sum(np.where(spread, effective, size) - own))))
    by_run = float(squares.sum()) + floor + unseen
    margin = t_multiple(max(degrees, 1), confidence) * by_run**0.5

    # Only cells that ran on several days can show how days differ.
    if spread.any():
        # Days that hold few of the runs count for less (Kish's effective number).
        shares = (runs[spread] / size[spread, None]).sum(axis=0)
        count = float(shares.sum() ** 2 / (shares**2).sum())
        daily = np.bincount(days, deviations * (spread * weights * np.sqrt(persistence))[cells])
        over_days = _margin_over_days(
            seen=float((daily**2).sum()) * count / (count - 1),
            by_run=float(squares[spread].sum()) + floor,
            shared=float(within[spread].sum() + floor) * (int(size[spread].sum()) / count - 1),
            others=float(squares[~spread].sum()) + unseen,
            days=count,
            confidence=confidence,
        )
        margin = max(margin, over_days)
    return Interval(value, max(value - margin, bounds[0]), min(value + margin, bounds[1]), n)


def _worth(answers: Answers, sizes: Ints) -> tuple[Floats, Floats]:
    """Each cell's effective runs and `persistence`, going by the brand whose answers vary least."""
    effective, persistence = sizes.astype(float), np.ones(len(sizes))
    for rates in answers.rates:
        effective = np.minimum(effective, rates.effective[: len(sizes)])
        persistence = np.maximum(persistence, rates.persistence[: len(sizes)])
    return effective, persistence


def _margin_over_days(
    *, seen: float, by_run: float, shared: float, others: float, days: float, confidence: float
) -> float:
    """The plain t interval over days, kept between what mild and what wild days would give.

    The variances are those `seen` between days, expected `by_run`, added if all of a run's variance
    were `shared` by its day, and of the `others`, cells that ran on one day.
    """

    def margin(degrees: float, variance: float) -> float:
        return t_multiple(degrees, confidence) * math.sqrt(max(seen, variance) + others)

    pooled = days - 1 + PRIOR_DEGREES
    prior = by_run + PRIOR_DAY_SHARE * shared
    mild = margin(pooled, ((days - 1) * seen + PRIOR_DEGREES * prior) / pooled)
    wild = margin(np.inf, by_run + LARGEST_DAY_SHARE * shared)
    return max(mild, min(margin(max(days - 1, 1), seen), wild))
