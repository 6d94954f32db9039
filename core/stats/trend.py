"""The headline by day, week or month, freed of changes in which cells were measured."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.headline import headline
from howoften.core.stats.incomplete_days import incomplete_day
from howoften.core.stats.intervals import Interval, implied_runs, is_snapshot, wilson_bounds
from howoften.core.stats.likeness import with_likeness
from howoften.core.stats.periods import Period, Step, calendar_period


@dataclass(frozen=True)
class Point:
    """One day, week or month that has runs. One without has no point."""

    period: Period
    rate: Interval
    """An estimate for all the trend's cells, whichever of them were measured this time."""
    measured: float
    """The plain headline of the cells that were measured."""
    cells: int
    adjusted: bool
    """Some cells have no runs here, so `rate` is not `measured`."""
    segment: int
    """Join only points of one segment. A new one starts after a gap, and where the cells have
    nothing in common with those before."""
    new_cells: bool
    """No cell links this point to the one before, so their levels cannot be compared."""
    snapshot: bool
    """Each cell's runs fall on one day, so the band is only a floor."""
    unfinished: bool
    """The data stop before the period does, or its last day is half finished."""


def trend(counts: Counts, step: Step = "week", *, confidence: float = 0.95) -> list[Point]:
    """The headline over time, as if every cell had been measured every time.

    Rates are fitted as a level for each cell plus a shift for each period, so only a cell's
    movement against itself moves the line: adding ten easy prompts does not. Where all cells are
    always measured, each point is simply that period's headline.
    """
    days = [date.fromordinal(day) for day in counts.days[counts.runs.any(axis=0)]]
    periods = sorted({calendar_period(day, step) for day in days})
    if not periods:
        return []
    counts = with_likeness(counts.of_cells(counts.runs.sum(axis=1) > 0))
    slices = [period.of(counts) for period in periods]
    runs = np.column_stack([part.runs.sum(axis=1) for part in slices])
    rates = divide(np.column_stack([part.hits.sum(axis=1) for part in slices]), runs)
    seen = runs > 0
    panels = _panels(seen)
    levels = _levels(rates, seen, panels)
    linking = seen.sum(axis=1) > 1
    half_finished = incomplete_day(counts)

    points: list[Point] = []
    for at, (period, part) in enumerate(zip(periods, slices, strict=True)):
        # Cells seen only here say nothing about movement, so they do not narrow the band.
        basis = seen[:, at] & linking if (seen[:, at] & linking).any() else seen[:, at]
        band = headline(part.of_cells(basis), confidence=confidence)
        assert band is not None
        adjusted = bool((seen[:, panels == panels[at]].any(axis=1) & ~seen[:, at]).any())
        measured = float(rates[seen[:, at], at].mean())
        level = float(np.clip(levels[at], 0, 1)) if adjusted else measured
        low, high = wilson_bounds(level, implied_runs(band, confidence), confidence)
        new_cells = bool(at and panels[at] != panels[at - 1])
        gap = bool(at and (period.first - periods[at - 1].last).days > 1)
        points.append(
            Point(
                period,
                Interval(level, float(low), float(high), int(runs[:, at].sum())),
                measured,
                cells=int(seen[:, at].sum()),
                adjusted=adjusted,
                segment=points[-1].segment + (gap or new_cells) if points else 0,
                new_cells=new_cells,
                snapshot=is_snapshot(part),
                unfinished=period.unfinished(days[-1])
                or (half_finished is not None and half_finished.day in period),
            )
        )
    return points


def default_step(first: date, last: date) -> Step:
    """The step that gives a readable number of points."""
    span = (last - first).days + 1
    return "day" if span <= 21 else "week" if span <= 270 else "month"


def _panels(seen: Bools) -> Ints:
    """A label for each period, the same for periods that a chain of shared cells connects."""
    linked = seen.T.astype(float) @ seen > 0
    labels = np.arange(len(linked))
    while not np.array_equal(labels, lowest := np.where(linked, labels, len(labels)).min(axis=1)):
        labels = lowest
    return labels


def _levels(rates: Floats, seen: Bools, panels: Ints) -> Floats:
    """Least squares for rate = cell + period, giving each period's mean over its panel's cells."""
    present = seen.astype(float)
    times = present.sum(axis=1)
    means = rates.sum(axis=1) / times
    normal = np.diag(present.sum(axis=0)) - present.T @ (present / times[:, None])
    # A panel's shifts are only known up to a constant: this makes them sum to zero.
    normal += panels[:, None] == panels
    shifts = np.linalg.solve(normal, rates.sum(axis=0) - means @ present)
    cells = means - present @ shifts / times
    panel_of_cell = panels[seen.argmax(axis=1)]
    base = divide(np.bincount(panel_of_cell, cells), np.bincount(panel_of_cell))
    return np.asarray(base[panels] + shifts)
