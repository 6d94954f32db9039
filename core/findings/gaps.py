"""Does one engine, market or topic stand far from the rest?"""

from dataclasses import dataclass
from typing import cast

import numpy as np

from howoften.core.findings.evidence import GROUPINGS, Evidence, label_of
from howoften.core.findings.results import FEWEST_ANSWERS, Finding, Kind, Row
from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.intervals import Interval, cell_rates
from howoften.core.stats.likeness import for_verdict
from howoften.core.stats.variance import FEWEST_UNITS, Variance, by_day, by_prompt, by_run

SMALLEST_GAP = 0.10
SECOND_LOOK = 0.01
"""The p-value that a second subject needs, once the first is no longer among its rest."""
_HANDFUL, _GLARING = 5, 0.4
_FEWEST_DAY_DF = 3
_MOST_ROWS = 6


@dataclass(frozen=True, kw_only=True)
class Gap(Finding):
    grouping: str
    rate: Interval
    rest: Interval
    """On the same prompts, for an engine or a market."""
    others: tuple[str, ...]
    prompts: tuple[str, ...]
    """The subject's prompts that were compared."""
    these_prompts_only: bool
    """They are too few to speak for others like them."""
    named: int
    first: int
    """Of the `named` answers read on the higher side, those that put the brand first."""
    citing_nothing: tuple[str, ...]
    """The engines on the lower side that cited no source, where the higher side did."""
    low_cell_ids: frozenset[int]
    room: float
    """What the headline would gain if the lower side matched the higher."""

    @property
    def above(self) -> bool:
        return self.rate.value > self.rest.value


@dataclass(frozen=True)
class GapTest:
    grouping: str
    name: str
    inside: Bools
    outside: Bools
    estimate: float
    p_value: float
    over_days: bool

    @property
    def strength(self) -> float:
        """The spread between cells that it accounts for."""
        inside, outside = self.inside.sum(), self.outside.sum()
        return float(self.estimate**2 * inside * outside / (inside + outside))


def gap_tests(evidence: Evidence) -> list[GapTest]:
    tests = []
    for grouping in GROUPINGS:
        groups = evidence.groups(grouping, evidence.measured)
        everyone = np.any(list(groups.values()), axis=0)
        found = [
            test
            for name, cells in groups.items()
            if (test := _test(evidence, grouping, name, cells, everyone & ~cells))
        ]
        # Of two, each is the other's rest: it is one comparison, told of the lower.
        tests += sorted(found, key=lambda test: test.estimate)[:1] if len(found) == 2 else found
    return tests


def gaps(evidence: Evidence, standing: list[GapTest]) -> list[Gap]:
    """One low engine makes all the others look high, so each is tried again without it."""
    found: list[Gap] = []
    for grouping in GROUPINGS:
        told = np.zeros_like(evidence.measured)
        ours = (test for test in standing if test.grouping == grouping)
        for test in sorted(ours, key=lambda test: -test.strength):
            if told.any():
                rest = test.outside & ~told
                again = _test(evidence, grouping, test.name, test.inside, rest)
                if (
                    again is None
                    or len(evidence.names(grouping, rest)) < 2
                    or again.p_value > SECOND_LOOK
                    or again.estimate * np.sign(test.estimate) < SMALLEST_GAP
                ):
                    continue
            if gap := _gap(evidence, test):
                found.append(gap)
                told = told | (evidence.labels[grouping] == test.name)
    return found


def _test(
    evidence: Evidence, grouping: str, name: str, inside: Bools, outside: Bools
) -> GapTest | None:
    """Like against like: engines on one prompt and market, topics on one engine and market."""
    counts = _common_days(evidence.standing, inside, outside)
    strata = evidence.strata[grouping]
    asked = counts.runs.any(axis=1)
    ins, outs = (np.bincount(strata, side & asked)[strata] for side in (inside, outside))
    inside, outside = (side & asked & (ins > 0) & (outs > 0) for side in (inside, outside))
    if min(counts.runs[inside].sum(), counts.runs[outside].sum()) < FEWEST_ANSWERS:
        return None
    used = inside | outside
    weights = (inside - outside * divide(ins, outs))[used] / inside.sum()
    counts = for_verdict(counts.of_cells(used))
    rates = cell_rates(counts)
    estimate = float(weights @ rates.rate)

    variances = [Variance(by_run(rates, weights))]
    days = by_day(counts, rates, weights)
    if grouping == "topic":
        prompts = _between_prompts(rates.rate, strata[used], counts.prompts, inside[used])
    else:
        rest = divide(
            np.bincount(strata[used], rates.rate * outside[used])[strata[used]], outs[used]
        )
        own = inside[used]
        prompts = _within_prompts((rates.rate - rest)[own], counts.prompts[own])
    variances += [prompts] if prompts else []
    variances += [days] if days.df >= _FEWEST_DAY_DF or not prompts else []
    p_value = max(variance.p_value(estimate) for variance in variances)
    return GapTest(grouping, name, inside, outside, estimate, p_value, over_days=not prompts)


def _common_days(counts: Counts, inside: Bools, outside: Bools) -> Counts:
    """An engine that joined late or dropped out is compared on the days that it was there."""
    days = [counts.days[counts.runs[side].any(axis=0)] for side in (inside, outside)]
    if not all(map(len, days)):
        return counts
    first, last = max(each[0] for each in days), min(each[-1] for each in days)
    shared = counts.between(first, last)
    enough = min(shared.runs[side].sum() for side in (inside, outside)) >= FEWEST_ANSWERS
    return shared if enough else counts


def _within_prompts(differences: Floats, prompts: Ints) -> Variance | None:
    """`None` where the gap can only be said of these very prompts, and is tested over days."""
    units = np.unique(prompts, return_inverse=True)[1]
    each, mean = np.bincount(units, differences) / np.bincount(units), differences.mean()
    glaring = abs(mean) >= _GLARING and (each * np.sign(mean) > -SMALLEST_GAP).all()
    if len(each) < FEWEST_UNITS or (len(each) <= _HANDFUL and glaring):
        return None
    return by_prompt(differences, prompts)


def _between_prompts(rates: Floats, strata: Ints, prompts: Ints, inside: Bools) -> Variance | None:
    """Student's pooled variance, with each prompt's mean over engines and markets as one unit."""
    units = np.unique(prompts, return_inverse=True)[1]
    sizes = np.bincount(units)
    if len(sizes) < FEWEST_UNITS:
        return None
    groups = 2 * strata + inside
    residuals = rates - divide(np.bincount(groups, rates), np.bincount(groups))[groups]
    df = len(sizes) - 2
    spread = np.sum((np.bincount(units, residuals) / sizes) ** 2) / df
    shares = [np.bincount(units, side) / side.sum() for side in (inside, ~inside)]
    return Variance(float(spread * np.sum(np.square(shares))), df)


def _holds_day_for_day(evidence: Evidence, test: GapTest) -> bool:
    """One of the rest that was only there before a general move must not make a gap."""
    pairs = [
        pair
        for cells in evidence.groups(test.grouping, test.outside).values()
        if (pair := _test(evidence, test.grouping, test.name, test.inside, cells))
    ]
    sizes = [pair.outside.sum() for pair in pairs]
    mean = np.average([pair.estimate for pair in pairs], weights=sizes) if pairs else test.estimate
    return bool(mean * np.sign(test.estimate) >= SMALLEST_GAP)


def _gap(evidence: Evidence, test: GapTest) -> Gap | None:
    grouping, answers = test.grouping, evidence.answers
    rate, rest = evidence.rate(test.inside), evidence.rate(test.outside)
    size = (rate.value - rest.value) * np.sign(test.estimate)
    if min(size, abs(test.estimate)) < SMALLEST_GAP or not _holds_day_for_day(evidence, test):
        return None
    above = test.estimate > 0
    high, low = (test.inside, test.outside) if above else (test.outside, test.inside)
    on_high, on_low = (evidence.current & side[answers.cells] for side in (high, low))
    mute = [
        engine
        for engine, cells in evidence.groups("engine", low).items()
        if grouping == "engine"
        and answers.cites[on_high].any()
        and answers.recorded[theirs := on_low & cells[answers.cells]].any()
        and not answers.cites[theirs].any()
    ]
    others, prompts = evidence.groups(grouping, test.outside), evidence.names("prompt", test.inside)
    return Gap(
        kind=cast(Kind, f"{grouping}_gap"),
        brand=evidence.brand,
        subject=test.name,
        tone="win" if above and rest.value > evidence.limits.absent_to else "risk",
        stake=float(size * test.inside.sum() / evidence.measured.sum()),
        rows=_rows(evidence, test, rate, rest, others),
        cell_ids=frozenset(evidence.cell_ids[test.inside].tolist()),
        grouping=grouping,
        rate=rate,
        rest=rest,
        others=tuple(others),
        prompts=prompts,
        these_prompts_only=test.over_days or len(prompts) < FEWEST_UNITS,
        named=int(answers.named[on_high].sum()),
        first=int((answers.ranks[on_high] == 1).sum()),
        citing_nothing=tuple(mute),
        low_cell_ids=frozenset(evidence.cell_ids[low].tolist()),
        room=float(size * low.sum() / evidence.measured.sum()),
    )


def _rows(
    evidence: Evidence, test: GapTest, rate: Interval, rest: Interval, others: dict[str, Bools]
) -> tuple[Row, ...]:
    rows = [Row(label_of(test.grouping, test.name), rate, evidence.behind_cells(test.inside), True)]
    if len(others) < _MOST_ROWS:
        rows += [
            Row(label_of(test.grouping, name), evidence.rate(cells), evidence.behind_cells(cells))
            for name, cells in others.items()
        ]
    else:
        rows.append(Row(f"Other {test.grouping}s", rest, evidence.behind_cells(test.outside)))
    return tuple(sorted(rows, key=lambda row: -row.rate.value))
