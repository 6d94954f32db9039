"""How soon cells get a class, settled or probable: simulated, and judged by the pages' rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtri

from howoften.core.planning.sample_size import Alike
from howoften.core.simulated.counts import draw_hits
from howoften.core.stats.class_limits import ClassLimits
from howoften.core.stats.classes import UNDECIDED, class_codes
from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.intervals import effective_runs, wilson_bounds
from howoften.core.stats.likeness import likeness
from howoften.core.stats.probable import SHAPES, likeliest, shape_weights

USUAL_SHARE = 0.8
"""Of studies, those that `Classed.low` and `high` hold."""
_POLARISED = 0.75
"""a + b of the Beta distribution assumed for cells' rates: most are near 0% or 100%."""
_CELLS_SIMULATED, _LARGEST_BRAND, _MOST_BRANDS = 2400, 200, 300
_ROUNDS = (
    tuple(range(1, 15)),
    (*range(15, 22), 23, 25, 28),
    (31, 35, 38, 42, 49, 56),
    (63, 70, 84, 98, 112, 140),
    (168, 210, 252, 308, 365),
)
"""When to look, in days on which cells are asked. A stretch is drawn only if it is needed."""
_ROUNDS_IN_DOUBT = 56
"""After these, an estimate of how alike answers are is as good as the truth."""


class SeenCell(NamedTuple):
    engine: str
    runs: int
    hits: int
    effective: float


class Classed(NamedTuple):
    """The share of cells with a class after some days."""

    days: int
    runs: int
    """New ones, for each cell."""
    share: float
    low: float
    high: float
    settled: float
    """The part of `share` whose class is not merely probable."""


@dataclass(frozen=True)
class Tracking:
    engines: tuple[tuple[str, Alike], ...]
    cells_each: int
    """On each engine. They start from its `seen` cells, as far as those go."""
    pace: float
    """Runs a day for each cell: a whole number, or 1/3 for every third day."""
    seen: tuple[SeenCell, ...]
    rate: float
    """The brand's expected headline, used where nothing has been `seen`."""
    confidence: float
    limits: ClassLimits

    @property
    def runs_a_round(self) -> int:
        return max(round(self.pace), 1)

    @property
    def days_a_round(self) -> int:
        return max(round(1 / self.pace), 1)


class _Brands(NamedTuple):
    """Simulated brands, one a row, with a column for each cell."""

    truth: Floats
    rho: Floats
    phi: Floats
    runs: Ints
    hits: Ints
    effective: Floats


def progress(tracking: Tracking, most_days: int) -> Iterator[Classed]:
    """From today, and then ever further apart."""
    yield _after(tracking, 0, 0)
    for stretch, rounds in enumerate(_ROUNDS):
        for number in rounds:
            if number * tracking.days_a_round <= most_days:
                yield _after(tracking, stretch, number)


@lru_cache(maxsize=1024)
def _after(tracking: Tracking, stretch: int, rounds: int) -> Classed:
    brands, new = _brands(tracking), rounds * tracking.runs_a_round
    if not rounds:
        return _classed(tracking, 0, 0, brands.runs, brands.hits, brands.effective)
    drawn = _hits(tracking, stretch)[..., :rounds].astype(np.int64)
    runs, hits = brands.runs + new, brands.hits + drawn.sum(axis=-1)
    variance = divide(brands.runs**2, brands.effective) + new**2 / _worth(tracking, drawn)
    return _classed(tracking, rounds * tracking.days_a_round, new, runs, hits, runs**2 / variance)


@lru_cache(maxsize=32)
def _hits(tracking: Tracking, stretch: int) -> NDArray[np.int8]:
    """Each cell's hits in each round, up to the end of this stretch."""
    brands, rng = _brands(tracking), np.random.default_rng(stretch + 1)
    earlier = [_hits(tracking, stretch - 1)] if stretch else []
    rounds = _ROUNDS[stretch][-1] - sum(each.shape[-1] for each in earlier)
    asked = np.full((*brands.truth.shape, rounds), tracking.runs_a_round)
    phi = brands.phi**tracking.days_a_round
    drawn = draw_hits(rng, brands.truth[..., None], asked, brands.rho[..., None], phi)
    return np.concatenate([*earlier, drawn.astype(np.int8)], axis=-1)


def _worth(tracking: Tracking, hits: Ints) -> Floats:
    """The effective runs that the pages would find in these rounds."""
    brands, rounds = _brands(tracking), hits.shape[-1]
    days = np.arange(rounds) * tracking.days_a_round
    # One engine of one brand is a block of neighbouring cells.
    size = hits.shape[1] // len(tracking.engines)
    rho, phi = brands.rho.ravel()[::size], brands.phi.ravel()[::size]
    if not tracking.seen and rounds <= _ROUNDS_IN_DOUBT:
        # A new project has to estimate them, and chance likeness costs it some classes.
        rows = np.arange(brands.truth.size)
        hits = hits.reshape(-1, rounds)
        runs = np.full_like(hits, tracking.runs_a_round)
        found = likeness(Counts(runs, hits, days, rows // size, rows))
        # Rounded, so that brands share their records and each is worked out once.
        rho, phi = np.round(np.array([found.rho, found.phi])[:, ::size] * 25) / 25
    asked = np.full((len(rho), rounds), tracking.runs_a_round)
    return effective_runs(asked, rho, phi, days).repeat(size).reshape(brands.truth.shape)


def _classed(
    tracking: Tracking, days: int, new: int, runs: Ints, hits: Ints, effective: Floats
) -> Classed:
    rate = divide(hits, runs)
    bounds = wilson_bounds(np.where(runs > 0, rate, np.nan), effective, tracking.confidence)
    settled: Bools = class_codes(*bounds, tracking.limits) != UNDECIDED
    probable = likeliest(rate, effective, runs, tracking.limits)[0] != UNDECIDED
    shares = (settled | probable).mean(axis=1)
    # A large brand is simulated by a sample of its cells, which scatters more than the whole.
    sampled = runs.shape[1] / (tracking.cells_each * len(tracking.engines))
    share = float(shares.mean())
    reach = float(ndtri((1 + USUAL_SHARE) / 2) * shares.std() * np.sqrt(sampled))
    low, high = max(share - reach, 0.0), min(share + reach, 1.0)
    return Classed(days, new, *(round(x, 4) for x in (share, low, high, float(settled.mean()))))


@lru_cache(maxsize=16)
def _brands(tracking: Tracking) -> _Brands:
    rng, engines = np.random.default_rng(0), len(tracking.engines)
    size = min(tracking.cells_each, max(_LARGEST_BRAND // engines, 1))
    repeats = min(_CELLS_SIMULATED // (size * engines) + 1, _MOST_BRANDS)
    # A last row of zeros stands for a cell that has not been asked yet.
    runs, hits, effective = np.array([*(cell[1:] for cell in tracking.seen), (0, 0, 0)]).T
    picks = np.hstack([_pick(rng, tracking, name, repeats, size) for name, _ in tracking.engines])
    if tracking.seen:
        truth = _likely_rates(rng, hits[:-1] / runs[:-1], effective[:-1], picks)
    else:
        mean = np.clip(tracking.rate, 0.02, 0.98)
        evenly = (rng.permutation(picks.size).reshape(picks.shape) + 0.5) / picks.size
        truth = betaincinv(_POLARISED * mean, _POLARISED * (1 - mean), evenly)
    rho, phi = (
        np.tile(np.repeat(values, size), (repeats, 1))
        for values in np.array([alike for _, alike in tracking.engines], float).T
    )
    so_far = runs.astype(np.int64)[picks], hits.astype(np.int64)[picks], effective[picks]
    return _Brands(truth, rho, phi, *so_far)


def _pick(
    rng: np.random.Generator, tracking: Tracking, engine: str, repeats: int, size: int
) -> Ints:
    """For each brand, some of the engine's cells, as places in `seen` or −1 for a new one."""
    own = [place for place, cell in enumerate(tracking.seen) if cell.engine == engine]
    pool = max(len(own), tracking.cells_each)
    slots = np.array([rng.choice(pool, size, replace=False) for _ in range(repeats)])
    return np.asarray(np.array([*own, -1])[np.minimum(slots, len(own))])


def _likely_rates(rng: np.random.Generator, rate: Floats, effective: Floats, picks: Ints) -> Floats:
    """True rates drawn from each cell's posterior. A new cell is like any of those seen."""
    like = np.where(picks < 0, rng.integers(len(rate), size=picks.shape), picks)
    edges = shape_weights(rate, effective).cumsum(axis=1)[like, :-1]
    a, b = np.moveaxis(SHAPES[(rng.random(like.shape)[..., None] > edges).sum(axis=-1)], -1, 0)
    return np.asarray(rng.beta(a + (effective * rate)[like], b + (effective * (1 - rate))[like]))
