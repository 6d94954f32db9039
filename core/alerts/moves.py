"""A `drop` or `rise` of the headline, and the `drop` of a prompt that an engine used to answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
from scipy.special import ndtri

from howoften.core.alerts.following import BASELINE_DAYS, FEWEST_BASELINE_DAYS, SMALLEST, History
from howoften.core.alerts.results import Alert, Lost, LostCell, Since, Step
from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import Interval
from howoften.core.stats.steps import Sides, columns_in, z_over_answers, z_over_days

WINDOWS = (2, 3, 5, 7, 10, 14)
Z_OVER_DAYS, Z_OVER_ANSWERS = 3.7, 3.3
Z_RETURN = 3.0
LEFT_OF_A_MOVE = 1 / 3
"""A figure has returned when no more than this part of its move is left."""

CELL_WINDOWS = (5, 7, 10, 14, 21)
SMALLEST_LOSS = 0.5
LOSS_CHANCE = 1e-4
"""For one look at one window, shared among all the cells."""
_CELL_RETURN_DAYS = 10


@dataclass(frozen=True)
class Steps:
    history: History

    def covers(self, alert: Alert) -> bool:
        return isinstance(alert.facts, Step) and alert.brand == self.history.brand

    def look(self, day: int, earlier: Sequence[Alert]) -> list[Step]:
        history, columns = self.history, self.history.seen_by(day)
        last = next((one for one in reversed(earlier) if self.covers(one)), None)
        fresh, way = len(columns), 0
        if last and isinstance(last.facts, Step):
            periods = last.facts.periods
            if last.ended:  # The days of a dip that is over are no part of the usual level.
                since = history.after(last.ended, columns)
                columns = np.concatenate([columns_in(history.counts, periods.before), since])
                fresh = len(since)
            else:  # Only a further step from the new level is news; a step back is the return.
                columns = history.after(periods.after.first - timedelta(1), columns)
                fresh, way = len(history.after(last.raised, columns)), _way(last.facts)
        found = []
        for size in WINDOWS:
            if size <= min(fresh, len(columns) - FEWEST_BASELINE_DAYS):
                sides = Sides.of(history.counts, columns[:-size][-BASELINE_DAYS:], columns[-size:])
                if abs(z := z_over_days(sides)) >= Z_OVER_DAYS and z * way >= 0:
                    found.append((z, sides))
        for z, sides in sorted(found, key=lambda each: -abs(each[0])):
            large = sides.difference * np.sign(z) >= SMALLEST
            if large and z_over_answers(sides, z) >= Z_OVER_ANSWERS:
                return [Step(history.brand, sides.periods, *rates_of(sides, history.confidence))]
        return []

    def is_over(self, alert: Alert, day: int) -> bool:
        step, history = alert.facts, self.history
        assert isinstance(step, Step)
        counts, way = history.counts, _way(step)
        usual = columns_in(counts, step.periods.before)
        moved = history.after(step.periods.after.first - timedelta(1), history.seen_by(day))
        fresh = len(history.after(alert.raised, moved))
        for size in (size for size in WINDOWS if size <= fresh):
            away, recent = moved[:-size][-BASELINE_DAYS:], moved[-size:]
            left = way * Sides.of(counts, usual, recent).difference
            if size == WINDOWS[-1] and left < SMALLEST / 2:
                return True
            small = left <= LEFT_OF_A_MOVE * way * Sides.of(counts, usual, away).difference
            if small and -way * z_over_days(Sides.of(counts, away, recent)) >= Z_RETURN:
                return True
        return False


@dataclass(frozen=True)
class Losses:
    history: History

    def covers(self, alert: Alert) -> bool:
        return isinstance(alert.facts, Lost) and alert.brand == self.history.brand

    def look(self, day: int, earlier: Sequence[Alert]) -> list[Lost]:
        history, columns = self.history, self.history.seen_by(day)
        sizes = [size for size in CELL_WINDOWS if len(columns) >= size + FEWEST_BASELINE_DAYS]
        if not sizes:
            return []
        for size, z, needed in zip(
            sizes, *_plain_falls(history.counts, columns, sizes), strict=True
        ):
            if not (z >= needed).any():
                continue
            sides = Sides.of(history.counts, columns[:-size][-BASELINE_DAYS:], columns[-size:])
            lost = [
                self._cell(int(row), alone)
                for row in np.flatnonzero((z >= needed) & ~self._told(sides, earlier))
                for alone in [replace(sides, rows=np.arange(len(z)) == row)]
                if z_over_answers(alone, -1) >= needed
            ]
            if lost:
                lost.sort(key=lambda cell: cell.after.value - cell.before.value)
                return [Lost(history.brand, sides.periods, tuple(lost))]
        return []

    def is_over(self, alert: Alert, day: int) -> bool:
        """When each prompt is back, or is no longer asked."""
        assert isinstance(alert.facts, Lost)
        history, counts = self.history, self.history.counts
        recent = history.after(alert.raised, history.seen_by(day))[-_CELL_RETURN_DAYS:]
        if len(recent) < _CELL_RETURN_DAYS:
            return False
        for cell in alert.facts.cells:
            kept = np.ix_(history.cell_ids == cell.cell_id, recent)
            back = cell.before.value - LEFT_OF_A_MOVE * (cell.before.value - cell.after.value)
            if counts.hits[kept].sum() < back * counts.runs[kept].sum():
                return False
        return True

    def _told(self, sides: Sides, earlier: Sequence[Alert]) -> Bools:
        """The cells whose fall on these days an earlier alert has covered, alone or with all."""
        told, first = np.zeros_like(sides.rows), sides.periods.before.first
        for alert in earlier:
            facts = alert.facts
            if alert.brand != self.history.brand or alert.kind != "drop":
                continue
            if isinstance(facts, Lost) and (alert.ended or first) >= first:
                told |= np.isin(self.history.cell_ids, [cell.cell_id for cell in facts.cells])
            elif isinstance(facts, Step) and alert.raised >= first:
                told |= not alert.ended or alert.ended >= sides.periods.after.first
        return told

    def _cell(self, row: int, alone: Sides) -> LostCell:
        history = self.history
        prompt, engine, market = (history.labels[x][row] for x in ("prompt", "engine", "market"))
        rates = rates_of(alone, history.confidence)
        return LostCell(int(history.cell_ids[row]), prompt, engine, market, *rates)


def still_shown(history: History, facts: Step | Lost) -> bool:
    """Whether its days still show the move, after a new alias, a review or an undone import."""
    sides = Sides.during(history.counts, facts.periods)
    told: Step | LostCell = facts if isinstance(facts, Step) else facts.cells[0]
    if isinstance(told, LostCell):
        sides = replace(sides, rows=sides.rows & (history.cell_ids == told.cell_id))
    return sides.difference / (told.after.value - told.before.value) > LEFT_OF_A_MOVE


def since_raised(history: History, alert: Alert) -> Since | None:
    """The days that raised it were picked for being extreme, and these were not."""
    assert isinstance(alert.facts, Step)
    counts = history.counts
    later = history.after(alert.raised, np.arange(len(counts.days)))[-BASELINE_DAYS:]
    told = Sides.during(counts, alert.facts.periods)
    sides = Sides.of(counts, told.before, later)
    # On fewer cells, the rate could not be set beside the alert's own.
    if not told.rows.any() or not sides.rows[told.rows].all():
        return None
    sides = replace(sides, rows=told.rows)
    return Since(sides.periods.after, rates_of(sides, history.confidence)[1])


def rates_of(sides: Sides, confidence: float) -> tuple[Interval, Interval]:
    before, after = (
        headline(sides.part(columns), confidence=confidence)
        for columns in (sides.before, sides.after)
    )
    assert before is not None
    assert after is not None
    return before, after


def _way(step: Step) -> int:
    return 1 if step.after.value > step.before.value else -1


def _plain_falls(counts: Counts, columns: Ints, sizes: Sequence[int]) -> tuple[Floats, Floats]:
    """For each window, every cell's z if it fell far enough, and the z that a cell needs.

    This two-proportion test is quick, and kinder than the exact one.
    """
    columns = columns[-BASELINE_DAYS - max(sizes) :]
    age, windows = np.arange(len(columns))[::-1], np.array(sizes)[:, None]
    after = age < windows
    before = ~after & (age < windows + BASELINE_DAYS)
    (old_runs, new_runs), (old, new) = (
        np.stack([before, after]).astype(float) @ table.take(columns, 1).T
        for table in (counts.runs, counts.hits)
    )
    shared = (old_runs > 0) & (new_runs > 0)
    fall = divide(old, old_runs) - divide(new, new_runs)
    pooled = divide(old + new, old_runs + new_runs)
    error = np.sqrt(pooled * (1 - pooled) * divide(old_runs + new_runs, old_runs * new_runs))
    needed = -ndtri(LOSS_CHANCE / np.maximum(shared.sum(axis=1), 1))
    return divide(fall, error) * (fall >= SMALLEST_LOSS), needed
