"""Which runs are compared with which."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from howoften.core.records import Design
from howoften.core.stats.counts import Bools, Ints

Rule = Literal["adjacent", "all", "baseline"]


@dataclass(frozen=True)
class Pairs:
    """Positions of runs, two by two."""

    earlier: Ints
    later: Ints
    sampled: bool
    """Whether the rule gives more pairs than were drawn."""

    def where(self, kept: Bools) -> "Pairs":
        return Pairs(self.earlier[kept], self.later[kept], self.sampled)


def pair_runs(
    cells: Ints,
    days: Ints,
    *,
    design: Design,
    rule: Rule = "adjacent",
    among: Bools | None = None,
    limit: int | None = None,
) -> Pairs:
    """Pair runs that are sorted by cell and time, never across cells.

    A `fixed` pair lies within one day and a `rolling` pair across days. `adjacent` pairs each run
    with the next and `all` with every later one. `baseline` pairs the first run of the day (fixed)
    or of the cell (rolling) with every later one. Runs outside `among` are passed over as if they
    had not been collected. Past `limit`, a seeded simple random sample is drawn.

    >>> pairs = pair_runs(np.array([0, 0, 0]), np.array([1, 1, 2]), design="rolling", rule="all")
    >>> pairs.earlier.tolist(), pairs.later.tolist()
    ([0, 1], [2, 2])
    """
    rows = np.arange(len(cells)) if among is None else np.flatnonzero(among)
    partners, end = _partners(cells[rows], days[rows], design, rule)
    passed = np.cumsum(partners)
    total = int(partners.sum())

    drawn = np.arange(total) if limit is None or total <= limit else _draw(total, limit)
    earlier = np.searchsorted(passed, drawn, side="right")
    later = end[earlier] - (passed[earlier] - drawn)
    return Pairs(rows[earlier], rows[later], len(drawn) < total)


def count_pairs(cells: Ints, days: Ints, cell_count: int, *, design: Design, rule: Rule) -> Ints:
    """How many pairs the rule gives in each cell."""
    partners, _ = _partners(cells, days, design, rule)
    return np.bincount(cells, partners, cell_count).astype(np.int64)


def _partners(cells: Ints, days: Ints, design: Design, rule: Rule) -> tuple[Ints, Ints]:
    """A run's partners are one stretch of later runs: its length, and where it ends."""
    here = np.arange(len(cells))
    cell_start, cell_end = _spans(cells)
    day_start, day_end = _spans(cells, days)
    first, end = (here + 1, day_end) if design == "fixed" else (day_end, cell_end)
    if rule == "adjacent":
        end = np.minimum(end, here + 2)
    elif rule == "baseline":
        end = np.where(here == (day_start if design == "fixed" else cell_start), end, first)
    return np.maximum(end - first, 0), end


def group_numbers(*keys: Ints) -> Ints:
    """Number the stretches of sorted rows over which no key changes."""
    starts = np.zeros(len(keys[0]), dtype=bool)
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return np.cumsum(starts, dtype=np.int64)


def _spans(*keys: Ints) -> tuple[Ints, Ints]:
    groups = group_numbers(*keys)
    sizes = np.bincount(groups)
    ends = np.cumsum(sizes)
    return (ends - sizes)[groups], ends[groups]


def _draw(total: int, size: int) -> Ints:
    return np.sort(np.random.default_rng(0).choice(total, size, replace=False))
