"""Brands against each other on the same answers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from howoften.core.stats.bootstrap import t_multiple
from howoften.core.stats.counts import Bools, Floats, Ints
from howoften.core.stats.intervals import Interval

Standing = Literal["ahead", "behind", "too_close", "insufficient"]

MIN_RUNS = 5
"""Fewer shared answers than this cannot separate two brands, whatever they say."""

# Two or three days say almost nothing about how much days differ. Their variance is blended with
# a prior worth this many degrees of freedom, in which days explain this share of all variance. The
# blend may raise what the days show, never lower it.
PRIOR_DEGREES = 4
PRIOR_DAY_SHARE = 0.01


@dataclass(frozen=True)
class Answers:
    """The cell and day of each usable run, both numbered from 0."""

    cells: Ints
    days: Ints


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
    lead = _ratio(answers, difference, np.ones(len(ours)), among, level, (-1, 1))
    standing: Standing = "insufficient"
    if lead and lead.n >= MIN_RUNS and lead.bounded:
        standing = "ahead" if lead.low > 0 else "behind" if lead.high < 0 else "too_close"
    only_us, only_them, both = (
        int(np.count_nonzero(runs & among))
        for runs in (ours & ~theirs, theirs & ~ours, ours & theirs)
    )
    return HeadToHead(standing, lead, only_us, only_them, both)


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
) -> Interval | None:
    """A ratio of two means over cells, with the wider of a t interval over runs and one over days.

    Standard errors are those of a linearised ratio with cells as strata (Cochran 1977, Sampling
    Techniques, 6.11). `n` counts the runs that add to the denominator.
    """
    if not bottom[among].any():
        return None
    cells, days, top, bottom = answers.cells[among], answers.days[among], top[among], bottom[among]
    sizes = np.bincount(cells)
    size = sizes[cells]
    weights = 1 / size / (bottom / size).sum()
    value, n = float((weights * top).sum()), int(np.count_nonzero(bottom))
    if n < 2:
        return Interval.unbounded(value, n)

    residuals = weights * (top - value * bottom)
    # A cell of one run has no mean of its own to measure from, so it keeps the overall one.
    within = residuals - np.bincount(cells, residuals)[cells] / size * (size > 1)
    # Two imagined runs, one off by 1 each way, keep answers that all agree from looking certain.
    floor = 2 * float(np.mean(weights[bottom > 0] ** 2))
    squares = within**2 * size / np.maximum(size - 1, 1)
    degrees = min(n - 1, len(cells) - int(np.count_nonzero(sizes > 1)))
    margin = t_multiple(degrees, confidence) * (float(squares.sum()) + floor) ** 0.5

    # Only cells that ran on several days can show how days differ.
    last_day = np.zeros(len(sizes), np.int64)
    last_day[cells] = days
    spread = np.bincount(cells, days != last_day[cells])[cells] > 0
    if spread.any():
        # Days that hold few of the runs count for less (Kish's effective number).
        shares = np.bincount(days[spread], 1 / size[spread])
        count = float(shares.sum() ** 2 / (shares**2).sum())
        seen = float((np.bincount(days[spread], within[spread]) ** 2).sum()) * count / (count - 1)
        by_run = float(squares[spread].sum()) + floor
        prior = by_run * (1 + PRIOR_DAY_SHARE * (int(spread.sum()) / count - 1))
        pooled = count - 1 + PRIOR_DEGREES
        blended = ((count - 1) * seen + PRIOR_DEGREES * prior) / pooled
        variance = max(seen, blended) + float(squares[~spread].sum())
        margin = max(margin, t_multiple(pooled, confidence) * variance**0.5)
    return Interval(value, max(value - margin, bounds[0]), min(value + margin, bounds[1]), n)
