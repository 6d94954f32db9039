"""The class that an undecided cell probably has, judging by the brand's other cells."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, betaln

from howoften.core.stats.class_limits import ClassLimits
from howoften.core.stats.classes import DEFAULT_THRESHOLDS, UNDECIDED, class_codes, leanings
from howoften.core.stats.counts import Counts, Floats, Ints, divide
from howoften.core.stats.intervals import CellRates, cell_rates

LEAST_CHANCE = 0.8
FEWEST_ANSWERS = 4
"""With three, the stated chance is too high where rates are spread evenly."""

SHAPES = np.array(
    [(0.5, 30), (1, 9), (2, 6), (4, 6), (6, 6), (6, 4), (6, 2), (9, 1), (30, 0.5), (1, 1)]
)
"""The Beta shapes that the prior is mixed from: hardly ever to nearly always, and a flat one."""
_IMAGINED_CELLS = np.array([0.3] * 9 + [1.0])
"""Kept on each shape, so that a few cells give a cautious prior."""
_EM_STEPS = 60


@dataclass(frozen=True)
class Classed:
    """All that can be said of each row's class. Classes are places in `CLASSES`."""

    rates: CellRates
    settled: Ints
    probable: Ints
    """`UNDECIDED` for a row that is settled, or that has no probable class."""
    chance: Floats
    """That the true rate lies in the probable class's zone; NaN without one."""
    leans: Ints
    """Where an undecided row is heading if its rate holds; `UNDECIDED` for the others."""
    more_runs: Floats
    """The runs, one a day, that would settle it; NaN if it is settled or if none would."""
    more_days: Floats
    """Likewise, the days that would settle it if it is asked as often as it has been."""


def classed(
    counts: Counts,
    thresholds: ClassLimits = DEFAULT_THRESHOLDS,
    *,
    confidence: float = 0.95,
    families: Ints | None = None,
) -> Classed:
    """Each row's rate, its settled or probable class, and what it would take to settle it.

    Rows learn from those with the same code in `families`, by default from all the others: so
    filter the result, not the counts.

    >>> from howoften.core.stats.classes import CLASSES
    >>> hits, rows = np.repeat([[0], [1]], 10, axis=0).repeat(7, axis=1), np.arange(20)
    >>> week = classed(Counts(np.ones_like(hits), hits, np.arange(7), rows * 0, rows))
    >>> CLASSES[week.settled[0]], CLASSES[week.probable[0]], int(week.more_days[0])
    ('undecided', 'absent', 9)
    """
    rates = cell_rates(counts, confidence=confidence)
    settled = class_codes(rates.low, rates.high, thresholds)
    measured = rates.n > 0
    families = np.zeros(len(rates), np.int64) if families is None else families
    probable, chance = np.full(len(rates), UNDECIDED), np.full(len(rates), np.nan)
    for family in np.unique(families[measured]):
        rows = measured & (families == family)
        probable[rows], chance[rows] = likeliest(
            rates.rate[rows], rates.effective[rows], rates.n[rows], thresholds
        )
    waiting = measured & (settled == UNDECIDED)
    probable = np.where(waiting, probable, UNDECIDED)
    leans, needed = leanings(rates.rate, thresholds, confidence)
    short = np.where(waiting & np.isfinite(needed), needed - rates.effective, np.nan)
    return Classed(
        rates,
        settled,
        probable,
        np.where(probable == UNDECIDED, np.nan, chance),
        np.where(waiting, leans, UNDECIDED),
        more_runs=_days_worth(short, np.fmax(rates.phi, 0)),
        more_days=_days_at_its_pace(short, counts, rates),
    )


def _days_worth(independent_days: Floats, phi: Floats) -> Floats:
    """How many further days in a row are worth this many that do not persist."""
    return np.maximum(np.ceil(independent_days * (1 + phi) / (1 - phi)), 1)


def _days_at_its_pace(runs: Floats, counts: Counts, rates: CellRates) -> Floats:
    """The calendar days that bring these effective runs, at each row's pace so far."""
    asked = counts.runs > 0
    days = asked.sum(axis=1)
    first = np.where(asked, counts.days, np.inf).min(axis=1, initial=np.inf)
    last = np.where(asked, counts.days, 0).max(axis=1, initial=0)
    every = np.where(days > 1, divide(last - first, days - 1), 1)
    a_day = divide(rates.effective * rates.persistence, days, 1)
    return np.ceil(_days_worth(runs / a_day, np.fmax(rates.phi, 0) ** every) * every)


def likeliest(
    rate: Floats, effective: ArrayLike, n: ArrayLike, thresholds: ClassLimits = DEFAULT_THRESHOLDS
) -> tuple[Ints, Floats]:
    """The zone that each cell's true rate most likely lies in, and the chance that it does.

    `UNDECIDED` where that chance or the cell's `n` answers are too few. Cells, which all have runs,
    are on the last axis; any axes before it are separate brands.
    """
    posteriors, record_of = _posteriors(rate, effective)
    weights = _mixed(posteriors, record_of)
    absent, not_stable = (
        (weights * betainc(posteriors[0], posteriors[1], limit)[record_of]).sum(axis=-1)
        for limit in (thresholds.absent_to, thresholds.stable_from)
    )
    chances = np.clip([1 - not_stable, not_stable - absent, absent], 0, 1)
    chance = chances.max(axis=0)
    called = (chance >= LEAST_CHANCE) & (np.asarray(n) >= FEWEST_ANSWERS)
    return np.where(called, chances.argmax(axis=0), UNDECIDED), chance


def shape_weights(rate: Floats, effective: ArrayLike) -> Floats:
    """Each cell's posterior, as weights over `SHAPES` to which its hits and misses are added."""
    return _mixed(*_posteriors(rate, effective))


def _posteriors(rate: Floats, effective: ArrayLike) -> tuple[Floats, NDArray[np.intp]]:
    """Each shape's two parameters after each distinct record, and which record each cell has."""
    # A complex number holds hits and misses, so that cells with one record are worked out once.
    records, record_of = np.unique(
        np.asarray(effective) * (rate + 1j * (1 - rate)), return_inverse=True
    )
    seen = np.array([records.real, records.imag])
    return SHAPES.T[:, None] + seen[..., None], record_of.reshape(rate.shape)


def _mixed(posteriors: Floats, record_of: NDArray[np.intp]) -> Floats:
    """Empirical Bayes: fit the prior's weights by EM, and update them for each cell."""
    fit = betaln(*posteriors) - betaln(*SHAPES.T)
    fit = np.exp(fit - fit.max(axis=1, keepdims=True))[record_of]
    prior = _IMAGINED_CELLS[None]
    for _ in range(_EM_STEPS):
        prior = prior * ((1 / (prior @ fit.swapaxes(-1, -2))) @ fit) + _IMAGINED_CELLS
    weights = fit * prior
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
