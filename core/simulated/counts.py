"""Seeded counts with a known truth, for calibration and for showing what a plan would measure."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from howoften.core.stats.counts import Counts, Floats, Ints

FIRST_DAY = date(2026, 1, 5)
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(15)


@dataclass(frozen=True)
class Noise:
    """What moves the rates when nothing has really changed. Effects are in log-odds."""

    rho: float = 0.0
    """Correlation between a cell's runs on one day (beta-binomial)."""
    day_effect: float = 0.0
    """The standard deviation of a good or bad day that all cells share."""
    drift: float = 0.0
    """The standard deviation of the daily step in a random walk that a prompt's cells share."""
    phi: float | Floats = 0.0
    """The chance that a cell repeats yesterday's result: one figure, or one for each cell."""


@dataclass(frozen=True)
class Simulation:
    counts: Counts
    truth: Floats
    """Each cell's expected rate on each day: with its drift, without the luck of the day."""


def simulate(
    rng: np.random.Generator, rates: Floats, runs: Ints, noise: Noise, *, cells_per_prompt: int = 1
) -> Simulation:
    """Draw mentions for `runs` (cells × days from `FIRST_DAY`) at `rates` (cells × days, or × 1).

    >>> runs = np.full((1, 200), 50)
    >>> drawn = simulate(np.random.default_rng(1), np.array([[0.3]]), runs, Noise(rho=0.1))
    >>> round(float(drawn.counts.hits.sum() / runs.sum()), 1)
    0.3
    """
    cells, days = runs.shape
    prompts = np.arange(cells) // cells_per_prompt
    walks = rng.normal(0, noise.drift, (prompts[-1] + 1, days)).cumsum(axis=1)
    # Centred on the middle of the span, so that neither half is nearer the given rates.
    level = logit(rates) + (walks - walks[:, [days // 2]])[prompts]
    today = expit(level + rng.normal(0, noise.day_effect, days))
    truth = expit(level[..., None] + noise.day_effect * _NODES) @ _WEIGHTS / _WEIGHTS.sum()
    ordinals = FIRST_DAY.toordinal() + np.arange(days)
    hits = draw_hits(rng, today, runs, noise.rho, noise.phi)
    return Simulation(Counts(runs, hits, ordinals, np.zeros(cells, np.int64), prompts), truth)


def draw_hits(
    rng: np.random.Generator, rates: ArrayLike, runs: Ints, rho: ArrayLike, phi: ArrayLike = 0
) -> Ints:
    """Beta-binomial mentions: each entry of `runs` is one cell on one day, with days last.

    With the chance `phi`, which may differ by cell, a day repeats the result of the day before.
    """
    rates = np.broadcast_to(np.asarray(rates, dtype=float), runs.shape)
    strength = 1 / np.clip(rho, 1e-9, 1 - 1e-9) - 1
    inside = np.clip(rates, 1e-9, 1 - 1e-9)
    today = rng.beta(inside * strength, (1 - inside) * strength)
    if not np.any(phi):
        return np.asarray(rng.binomial(runs, today))
    # A day on which nobody asked still has a result for the next to repeat.
    asked = np.maximum(runs, 1)
    fresh = rng.random(runs.shape) >= np.asarray(phi)[..., None]
    source = np.maximum.accumulate(fresh * np.arange(runs.shape[-1]), axis=-1)
    shares = np.take_along_axis(rng.binomial(asked, today) / asked, source, axis=-1)
    return np.asarray(shares * runs + rng.random(runs.shape), dtype=np.int64)


def spread(runs: int, days: int) -> Ints:
    """Runs shared over days as evenly as they go.

    >>> spread(10, 4).tolist()
    [3, 3, 2, 2]
    """
    return np.asarray(runs // days + (np.arange(days) < runs % days), dtype=np.int64)
