"""How far repeats of a question give the same shortlist."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from howoften.core.stats.bootstrap import bootstrap_ratio, t_multiple
from howoften.core.stats.counts import Floats, Ints
from howoften.core.stats.intervals import Interval

POSITIONS = 10
"""List positions whose stability is measured."""

Shortlist = Sequence[str]
"""The distinct brands of one run, in order, as keys."""


@dataclass(frozen=True)
class Shortlists:
    """The scored runs of one cell: those with two brands or more."""

    consistency: Interval
    """Mean Jaccard over all pairs of runs; `n` counts the runs."""
    counts: dict[str, int]
    """Runs that list each brand, most first."""
    positions: tuple[float, ...]
    """From first place on: pairs with the same brand there, over pairs that both reach it."""
    reaching: tuple[int, ...]
    """Runs whose list reaches each of those places."""

    @property
    def core(self) -> list[str]:
        return [key for key, count in self.counts.items() if count == self.consistency.n]

    @property
    def tail(self) -> list[str]:
        return [key for key, count in self.counts.items() if count == 1]

    @property
    def returning(self) -> float:
        """The chance that a name on one run's list is also on another's."""
        again = sum(count * (count - 1) for count in self.counts.values())
        return again / ((self.consistency.n - 1) * sum(self.counts.values()))

    @property
    def loose(self) -> list[str]:
        """The tail, and any brand in under half the runs, since many runs empty the tail."""
        runs = self.consistency.n
        return [key for key, count in self.counts.items() if count == 1 or 2 * count < runs]


def score_shortlists(
    lists: Sequence[Shortlist], days: Sequence[int] | Ints, *, confidence: float = 0.95
) -> Shortlists | None:
    """Compare the lists of one cell. `None` if fewer than two of them hold two brands.

    >>> cell = score_shortlists([["a", "b"], ["a", "c"], ["a", "b"], ["z"]], [1, 1, 1, 1])
    >>> round(cell.consistency.value, 3), cell.core, cell.tail
    (0.556, ['a'], ['c'])
    """
    scored = [row for row, brands in enumerate(lists) if len(brands) >= 2]
    if len(scored) < 2:
        return None
    lists = [lists[row] for row in scored]
    counts = dict(Counter(key for brands in lists for key in brands).most_common())
    column = {key: number for number, key in enumerate(counts)}
    sizes = np.array([len(brands) for brands in lists])
    holds = np.zeros((len(lists), len(counts)))
    holds[np.repeat(np.arange(len(lists)), sizes), [column[k] for row in lists for k in row]] = 1
    shared = holds @ holds.T
    overlap = shared / (sizes[:, None] + sizes - shared)
    np.fill_diagonal(overlap, 0)

    positions, reaching = [], []
    for place in range(min(POSITIONS, np.sort(sizes)[-2])):
        holders = Counter(brands[place] for brands in lists if len(brands) > place)
        runs = holders.total()
        positions.append(sum(n * (n - 1) for n in holders.values()) / (runs * (runs - 1)))
        reaching.append(runs)
    consistency = _jackknife(overlap, np.asarray(days)[scored], confidence)
    return Shortlists(consistency, counts, tuple(positions), tuple(reaching))


def _jackknife(overlap: Floats, days: Ints, confidence: float) -> Interval:
    """The mean off the diagonal, leaving out one day at a time, or one run under three days."""
    runs = len(overlap)
    value = float(overlap.sum() / (runs * (runs - 1)))
    if runs < 3:
        return Interval.unbounded(value, runs)
    groups = days if len(set(days.tolist())) >= 3 else np.arange(runs)
    member = (groups == np.unique(groups)[:, None]).astype(float)
    touching = member @ overlap
    left = runs - member.sum(axis=1)
    without = overlap.sum() - 2 * touching.sum(axis=1) + (touching * member).sum(axis=1)
    error = np.sqrt((len(member) - 1) * np.var(without / (left * (left - 1))))
    # Lists that all agree have no spread, yet one more answer could differ.
    margin = max(t_multiple(len(member) - 1, confidence) * float(error), 1 / runs)
    return Interval(value, max(value - margin, 0.0), min(value + margin, 1.0), runs)


def mean_consistency(
    cells: Sequence[Shortlists], prompts: Sequence[int], *, confidence: float = 0.95
) -> Interval | None:
    """The mean over cells, each weighted equally; `n` counts their runs."""
    values = [cell.consistency.value for cell in cells]
    return _mean(values, prompts, sum(cell.consistency.n for cell in cells), confidence)


def mean_returning(
    cells: Sequence[Shortlists], prompts: Sequence[int], *, confidence: float = 0.95
) -> Interval | None:
    """Likewise, the share of a list's names that come back in another."""
    values = [cell.returning for cell in cells]
    return _mean(values, prompts, sum(cell.consistency.n for cell in cells), confidence)


def position_stability(
    cells: Sequence[Shortlists], prompts: Sequence[int], *, confidence: float = 0.95
) -> list[Interval]:
    """From first place on, the mean over the cells whose lists reach that far."""
    places = []
    for place in range(POSITIONS):
        rows = [row for row, cell in enumerate(cells) if len(cell.positions) > place]
        values = [cells[row].positions[place] for row in rows]
        runs = sum(cells[row].reaching[place] for row in rows)
        if mean := _mean(values, [prompts[row] for row in rows], runs, confidence):
            places.append(mean)
    return places


def _mean(
    values: Sequence[float], prompts: Sequence[int], runs: int, confidence: float
) -> Interval | None:
    mean = bootstrap_ratio(
        np.array(values), np.ones(len(values)), np.array(prompts), n=runs, confidence=confidence
    )
    if mean is None or not mean.bounded:
        return mean
    # As in one cell, prompts that all agree still leave room for one answer that differs.
    low, high = min(mean.low, mean.value - 1 / runs), max(mean.high, mean.value + 1 / runs)
    return Interval(mean.value, max(low, 0.0), min(high, 1.0), runs)
