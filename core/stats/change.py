"""Did it really change? Verdicts for the headline, for groups of cells and for each cell."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, Literal, TypeVar

import numpy as np
from scipy.special import ndtr

from howoften.core.stats.contrast import contrast
from howoften.core.stats.counts import Bools, Counts, Floats, divide
from howoften.core.stats.headline import headline
from howoften.core.stats.incomplete_days import Incomplete, incomplete_day
from howoften.core.stats.intervals import CellRates, Interval, cell_rates, is_snapshot, z_score
from howoften.core.stats.likeness import for_verdict, rests_on_assumption, with_likeness
from howoften.core.stats.periods import Periods

Verdict = Literal["up", "down", "noise", "insufficient"]
Key = TypeVar("Key")

FEWEST_CELL_RUNS = 5
"""In each period, for a verdict on one cell."""
FEWEST_RUNS = 10
"""In each period, over the cells that both share, for a verdict on the headline or a group."""


@dataclass(frozen=True)
class Change:
    """After minus before. The numbers are `None` where nothing was measured in both periods."""

    verdict: Verdict
    before: Interval | None
    after: Interval | None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    """Before any correction for the number of comparisons."""
    watch: bool = False
    """`noise` that would pass for a change if it were the only comparison: worth watching."""
    more_runs: tuple[int, int] = (0, 0)
    """For `insufficient`: the runs missing before and after, on cells that both periods share."""
    withheld: bool = False
    """For `insufficient`: a drop that rests on a half-finished batch, and waits for the rest."""
    cells: int = 1
    """The cells compared."""
    assumed: bool = False
    """A period is one day's repeats, and no other days show ρ: it was judged at `ASSUMED_RHO`."""

    @property
    def real(self) -> bool:
        return self.verdict in ("up", "down")

    @property
    def narrow(self) -> bool:
        """The two rates' ranges are apart, but on too few prompts or days for a verdict."""
        old, new = self.before, self.after
        return self.verdict == "noise" and bool(
            old and new and (old.high < new.low or new.high < old.low)
        )

    @property
    def hiding(self) -> float | None:
        """The largest change, in either direction, that the runs do not rule out."""
        return None if self.low is None or self.high is None else max(-self.low, self.high)


@dataclass(frozen=True)
class Comparison(Generic[Key]):
    """Everything that is said about two periods."""

    overall: Change
    """The headline, on the cells measured in both periods."""
    cells: list[Change]
    """One for each row. A cell measured in one period only has `None` for the other."""
    groups: dict[Key, Change]
    incomplete: Incomplete | None
    """A half-finished last day in the later period."""
    left_out: bool
    """Whether that day was left out, as it is when the period has other days."""
    snapshot: bool
    """A period's runs fall on one day, so day-to-day swings are allowed for, not measured."""


@dataclass(frozen=True)
class Split:
    """The counts of two periods, with a half-finished last day dealt with."""

    before: Counts
    after: Counts
    incomplete: Incomplete | None = None
    left_out: bool = False

    @property
    def shared(self) -> Bools:
        return np.asarray(self.before.runs.any(axis=1) & self.after.runs.any(axis=1))

    @cached_property
    def assumed(self) -> Bools:
        return self.shared & (rests_on_assumption(self.before) | rests_on_assumption(self.after))

    def missing_runs(self, rows: Bools) -> tuple[int, int]:
        before, after = (int(period.runs[rows].sum()) for period in (self.before, self.after))
        return max(FEWEST_RUNS - before, 0), max(FEWEST_RUNS - after, 0)

    def withholds(self, verdict: Verdict) -> bool:
        return verdict == "down" and self.incomplete is not None and not self.left_out


def split(counts: Counts, periods: Periods) -> Split:
    counts = with_likeness(counts, periods.before, periods.after)
    before, after = periods.before.of(counts), periods.after.of(counts)
    incomplete = incomplete_day(counts)
    if incomplete is None or incomplete.day not in periods.after:
        return Split(before, after)
    finished = after.between(0, incomplete.day.toordinal() - 1)
    left_out = bool(finished.runs.any())
    return Split(before, finished if left_out else after, incomplete, left_out)


def compare(
    counts: Counts,
    periods: Periods,
    *,
    in_headline: Bools | None = None,
    groups: Mapping[Key, Bools] | None = None,
    confidence: float = 0.95,
) -> Comparison[Key]:
    """Compare two periods of `counts`, which should reach to the data's last day.

    `in_headline` marks the rows that count towards the headline and the groups (the unbranded
    ones; by default all). `groups` marks the rows of each engine, market or topic. Cells are
    corrected as one family of comparisons, and all the groups together as another.

    >>> from datetime import date
    >>> from howoften.core.stats.periods import last_days
    >>> hits = np.array([[1, 2, 1, 2, 1, 8, 9, 8, 7, 8]])
    >>> one = np.zeros(1, int)
    >>> counts = Counts(np.full((1, 10), 10), hits, np.arange(1, 11), one, one)
    >>> found = compare(counts, last_days(date.fromordinal(10), 5)).overall
    >>> found.verdict, round(found.difference, 2)
    ('up', 0.66)
    """
    both = split(counts, periods)
    rows = both.shared if in_headline is None else both.shared & in_headline
    groups = groups or {}
    by_group = [mean_change(both, rows & members, confidence) for members in groups.values()]
    return Comparison(
        overall=judge([mean_change(both, rows, confidence)], both, confidence)[0],
        cells=judge(_cell_changes(both, confidence), both, confidence),
        groups=dict(zip(groups, judge(by_group, both, confidence), strict=True)),
        incomplete=both.incomplete,
        left_out=both.left_out,
        snapshot=any(is_snapshot(period.of_cells(rows)) for period in (both.before, both.after)),
    )


def benjamini_hochberg(p_values: Floats, level: float) -> Bools:
    """Which findings stand, keeping the expected share of false ones below `level`.

    Benjamini and Hochberg (1995), Journal of the Royal Statistical Society B 57, 289–300.

    >>> benjamini_hochberg(np.array([0.001, 0.04, 0.6]), 0.05).tolist()
    [True, False, False]
    """
    ordered = np.sort(p_values)
    passing = ordered[ordered * len(ordered) <= level * np.arange(1, len(ordered) + 1)]
    return np.asarray(p_values <= passing.max(initial=-1))


def newcombe(before: Interval, after: Interval) -> tuple[float, float]:
    """The interval of `after` minus `before`, from their Wilson intervals.

    Newcombe (1998), Statistics in Medicine 17, 873–890, method 10.

    >>> from howoften.core.stats.intervals import wilson
    >>> [round(limit, 4) for limit in newcombe(wilson(48, 80), wilson(56, 70))]
    [0.0524, 0.3339]
    """
    difference = after.value - before.value
    return (
        difference - math.hypot(after.value - after.low, before.high - before.value),
        difference + math.hypot(after.high - after.value, before.value - before.low),
    )


def judge(changes: list[Change], both: Split, confidence: float) -> list[Change]:
    """Turn `noise` into `up` or `down` wherever the evidence survives the correction."""
    tested = [row for row, change in enumerate(changes) if change.verdict == "noise"]
    p_values = np.array([changes[row].p_value for row in tested], dtype=float)
    result = list(changes)
    for row, stands in zip(tested, benjamini_hochberg(p_values, 1 - confidence), strict=True):
        change = changes[row]
        assert change.low is not None
        assert change.high is not None
        if stands and not change.low <= 0 <= change.high:
            verdict: Verdict = "up" if change.low > 0 else "down"
            withheld = both.withholds(verdict)
            verdict = "insufficient" if withheld else verdict
            result[row] = replace(change, verdict=verdict, watch=False, withheld=withheld)
    return result


def mean_change(both: Split, rows: Bools, confidence: float) -> Change:
    """The mean change of these shared rows, still to be judged."""
    missing = both.missing_runs(rows)
    if not rows.any():
        return Change("insufficient", None, None, more_runs=missing, cells=0)
    found = contrast(both.before, both.after, rows)
    margin = found.margin(confidence)
    return Change(
        "insufficient" if any(missing) else "noise",
        headline(both.before.of_cells(rows), confidence=confidence),
        headline(both.after.of_cells(rows), confidence=confidence),
        found.estimate,
        max(found.estimate - margin, -1.0),
        min(found.estimate + margin, 1.0),
        found.p_value,
        watch=not any(missing) and abs(found.estimate) > margin,
        more_runs=missing,
        cells=int(rows.sum()),
        assumed=bool(both.assumed[rows].any()),
    )


def _cell_changes(both: Split, confidence: float) -> list[Change]:
    periods = both.before, both.after
    before, after = (cell_rates(period, confidence=confidence) for period in periods)
    judged = before, after
    if both.assumed.any():
        first, second = (cell_rates(for_verdict(each), confidence=confidence) for each in periods)
        judged = first, second
    p_values, plain = _score_test(*judged), _plain_rule(before, after, confidence)
    changes = []
    for row in range(len(before)):
        old, new = before[row], after[row]
        short = [max(FEWEST_CELL_RUNS - (rate.n if rate else 0), 0) for rate in (old, new)]
        missing = short[0], short[1]
        if old is None or new is None:
            changes.append(Change("insufficient", old, new, more_runs=missing, cells=0))
            continue
        assumed = bool(both.assumed[row])
        low, high = newcombe(judged[0][row] or old, judged[1][row] or new)
        verdict: Verdict = "insufficient" if any(missing) else "noise"
        watch = verdict == "noise" and bool(plain[row])
        figures = new.value - old.value, low, high, float(p_values[row])
        changes.append(Change(verdict, old, new, *figures, watch, missing, assumed=assumed))
    return changes


def _score_test(before: CellRates, after: CellRates) -> Floats:
    """Two-sided p-values from the pooled two-proportion test, on effective runs."""
    old, new = before.effective, after.effective
    pooled = divide(before.rate * old + after.rate * new, old + new)
    error = np.sqrt(pooled * (1 - pooled) * divide(old + new, old * new))
    return np.asarray(2 * ndtr(-np.abs(divide(after.rate - before.rate, error))))


def _plain_rule(before: CellRates, after: CellRates, confidence: float) -> Bools:
    """The usual rule: further apart than their standard errors allow, or no overlap."""
    variance = sum(divide(one.rate * (1 - one.rate), one.effective) for one in (before, after))
    apart = np.abs(after.rate - before.rate) > z_score(confidence) * np.sqrt(variance)
    return np.asarray(apart | (after.low > before.high) | (after.high < before.low))
