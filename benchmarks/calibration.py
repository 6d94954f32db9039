"""Do the intervals and verdicts keep their promises? Seeded simulations with a known truth.

    python benchmarks/calibration.py [--reports 1000] [--scenarios] [--only WORDS] [--seed 0]

Every figure comes from the functions that the pages call, and stands beside what the plain
formulas give on the same counts. The exit status is 1 if a promise fails in any scenario.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import product
from pathlib import Path

import numpy as np

from howoften.core.planning.early_stopping import stop_early
from howoften.core.simulated.counts import FIRST_DAY, Noise, simulate, spread
from howoften.core.stats.association import association_p_value
from howoften.core.stats.campaign import campaign_lift
from howoften.core.stats.change import compare
from howoften.core.stats.classes import ABSENT, CONTESTED, STABLE, UNDECIDED, class_codes
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import cell_rates, wilson_bounds
from howoften.core.stats.leaderboard import Answers, head_to_head
from howoften.core.stats.likeness import with_likeness
from howoften.core.stats.periods import around
from howoften.core.stats.probable import classed

CELLS = 40
RATES = (0.05, 0.2, 0.5, 0.8, 0.95)
DESIGNS = ((3, 15), (7, 6), (14, 3), (28, 1))
RHOS = (0, 0.1, 0.3)
PHIS = (0.3, 0.5)
DAY_EFFECT, WILD_DAY_EFFECT, DRIFT = 0.3, 0.6, 0.15
TRACKER_SHAPES = ((0.3, 0.45), (0.2, 1.2))
"""Beta distributions like real trackers' rates, most of which are near 0% or 100%."""
SHAPES = (*TRACKER_SHAPES, (1, 1), (2, 0.5))
RIVALS = 5
Z = 1.96


@dataclass(frozen=True)
class Scenario:
    days: int
    per_day: int
    rho: float = 0
    day_effect: float = 0
    drift: float = 0
    cells_per_prompt: int = 1
    cells: int = CELLS
    phi: float = 0
    shape: tuple[float, float] | None = None
    """The Beta distribution of the cells' rates; by default they are drawn from `RATES`."""
    other_days: int = 0
    """Earlier days that the project holds, outside both periods."""

    def __str__(self):
        extras = [
            f"φ {self.phi}" * bool(self.phi),
            f"Beta{self.shape}" * bool(self.shape),
            f"{self.cells} cells" * (self.cells != CELLS),
            f"{self.other_days} other days" * bool(self.other_days),
            f"shared days {self.day_effect}" * bool(self.day_effect),
            "drift" * bool(self.drift),
            f"{self.cells_per_prompt} cells a prompt" * (self.cells_per_prompt > 1),
        ]
        return ", ".join([f"{self.days}×{self.per_day}", f"ρ {self.rho}", *filter(None, extras)])

    @property
    def periods(self):
        return around(FIRST_DAY + timedelta(self.other_days + self.days), self.days)

    def rates(self, rng):
        if self.shape:
            return rng.beta(*self.shape, self.cells).clip(1e-9, 1 - 1e-9)
        return rng.choice(RATES, self.cells)

    def draw(self, rng, *rates):
        """One period for each array of cell rates."""
        days = [self.other_days + self.days, self.days][: len(rates)]
        daily = np.repeat(np.column_stack(rates), days, axis=1)
        noise = Noise(self.rho, self.day_effect, self.drift, self.phi)
        runs = np.full(daily.shape, self.per_day)
        return simulate(rng, daily, runs, noise, cells_per_prompt=self.cells_per_prompt)

    def totals(self, counts, rows=slice(None)):
        """Mentions and runs of each cell, before and after."""
        parts = self.periods.before.of(counts), self.periods.after.of(counts)
        return [(part.hits[rows].sum(axis=1), part.runs[rows].sum(axis=1)) for part in parts]


CELL_GRID = [Scenario(*design, rho) for design, rho in product(DESIGNS, RHOS)]
HEADLINE_GRID = [
    Scenario(*design, rho, *extras)
    for design, rho in product(DESIGNS, RHOS)
    for extras in [(0, 0), (DAY_EFFECT, 0), (0, DRIFT), (DAY_EFFECT, DRIFT, 4)]
]


def plain_difference(before, after):
    """The difference of two proportions and its variance, as if all runs were independent."""
    (old, old_n), (new, new_n) = ((hits / n, n) for hits, n in (before, after))
    return new - old, old * (1 - old) / old_n + new * (1 - new) / new_n


def plain_pooled(totals):
    return plain_difference(*((hits.sum(), n.sum()) for hits, n in totals))


def plain_call(difference, variance):
    return np.abs(difference) > Z * np.sqrt(variance)


def covered(truth, low, high):
    return np.mean((low <= truth) & (truth <= high))


# A trial simulates one report and gives (our figure, the plain formulas' figure).


def cell_coverage(rng, scenario):
    truth = scenario.rates(rng)
    ours = cell_rates(scenario.draw(rng, truth).counts)
    plain = wilson_bounds(ours.rate, ours.n, 0.95)
    return covered(truth, ours.low, ours.high), covered(truth, *plain)


def cell_width(rng, scenario):
    ours = cell_rates(scenario.draw(rng, rng.choice(RATES, CELLS)).counts)
    low, high = wilson_bounds(ours.rate, ours.n, 0.95)
    return np.mean((ours.high - ours.low) / (high - low)), 1


def headline_coverage(rng, scenario):
    drawn = scenario.draw(rng, rng.choice(RATES, CELLS))
    ours, truth = headline(drawn.counts), drawn.truth.mean()
    plain = wilson_bounds(ours.value, ours.n, 0.95)
    return covered(truth, ours.low, ours.high), covered(truth, *plain)


def false_cell_call(rng, scenario):
    rates = rng.choice(RATES, CELLS)
    counts = scenario.draw(rng, rates, rates).counts
    ours = any(cell.real for cell in compare(counts, scenario.periods).cells)
    return ours, plain_call(*plain_difference(*scenario.totals(counts))).any()


def moved_cells_found(rng, scenario):
    steady = rng.choice(RATES, CELLS - 4)
    counts = scenario.draw(rng, np.r_[[0.3] * 4, steady], np.r_[[0.7] * 4, steady]).counts
    ours = [cell.verdict == "up" for cell in compare(counts, scenario.periods).cells[:4]]
    return np.mean(ours), plain_call(*plain_difference(*scenario.totals(counts)))[:4].mean()


def headline_called(rng, scenario, before, after):
    counts = scenario.draw(rng, before, after).counts
    ours = compare(counts, scenario.periods).overall.real
    return ours, plain_call(*plain_pooled(scenario.totals(counts)))


def false_headline_change(rng, scenario):
    rates = rng.choice(RATES, CELLS)
    return headline_called(rng, scenario, rates, rates)


def headline_change_found(rng, scenario):
    rates = rng.choice(RATES, CELLS)
    room = rates * (1 - rates)  # Cells near 0% and 100% have less room to move.
    return headline_called(rng, scenario, rates, np.minimum(rates + 0.065 * room / room.mean(), 1))


def false_lift(rng, scenario):
    rates, targeted = rng.choice(RATES, CELLS), np.arange(CELLS) < 12
    counts = scenario.draw(rng, rates, rates).counts
    ours = campaign_lift(counts, scenario.periods, targeted).verdict in ("up", "down")
    aimed, rest = (plain_pooled(scenario.totals(counts, rows)) for rows in (targeted, ~targeted))
    return ours, plain_call(aimed[0] - rest[0], aimed[1] + rest[1])


def stopped_early(rng, scenario):
    truth = rng.beta(0.3, 0.45, CELLS)
    runs = np.tile(spread(97, scenario.days), (CELLS, 1))
    full = simulate(rng, truth[:, None], runs, Noise(scenario.rho, phi=scenario.phi)).counts
    return truth, cell_rates(stop_early(full, margin=0.1)), cell_rates(full)


def adaptive_saving(rng, scenario):
    _, ours, _ = stopped_early(rng, scenario)
    return 1 - ours.n.mean() / 97, 0


def adaptive_coverage(rng, scenario):
    truth, ours, full = stopped_early(rng, scenario)
    plain = wilson_bounds(full.rate, full.n, 0.95)
    return covered(truth, ours.low, ours.high), covered(truth, *plain)


def run_by_run(rng, scenario, counts):
    """Each run's cell and day, and whether it is a hit."""
    cells, days, _ = np.indices((*counts.runs.shape, scenario.per_day)).reshape(3, -1)
    hits = np.arange(scenario.per_day) < counts.hits[..., None]
    return cells, days, rng.permuted(hits, axis=2).ravel()


def standings(rng, scenario, lead=0):
    """Against each rival, whose true rate is `lead` below ours: are we ahead (1) or behind (-1)?"""
    rates = scenario.rates(rng)
    scales = [1, *[1 - lead / rates.mean()] * RIVALS]
    own, *rivals = (
        with_likeness(scenario.draw(rng, rng.permutation(rates) * scale).counts) for scale in scales
    )
    cells, days, ours = run_by_run(rng, scenario, own)
    calls = []
    for rival in rivals:
        theirs = run_by_run(rng, scenario, rival)[2]
        answers = Answers(cells, days, (own, rival))
        standing = head_to_head(answers, ours, theirs, cells >= 0, competitors=RIVALS).standing
        gap, variance = plain_difference((theirs.sum(), len(cells)), (ours.sum(), len(cells)))
        plain = np.sign(gap) * plain_call(gap, variance)
        calls.append(({"ahead": 1, "behind": -1}.get(standing, 0), plain))
    return np.array(calls)


def false_standing(rng, scenario):
    return standings(rng, scenario).any(axis=0)


def lead_found(rng, scenario):
    return (standings(rng, scenario, 0.12) > 0).mean(axis=0)


def false_link(rng, scenario):
    """A site's citations and the brand's absence have nothing to do with each other."""
    (cells, days, cited), (_, _, missing) = (
        run_by_run(rng, scenario, scenario.draw(rng, scenario.rates(rng)).counts) for _ in range(2)
    )
    sides = [(cited[rows].sum(), rows.sum()) for rows in (~missing, missing)]
    gap, variance = plain_difference(*sides)
    return association_p_value(cited, missing, cells, days) < 0.05, gap > 1.645 * variance**0.5


def classes_given(rng, scenario):
    truth = scenario.rates(rng)
    return truth, classed(scenario.draw(rng, truth).counts)


def cells_classed(rng, scenario):
    _, ours = classes_given(rng, scenario)
    plain = class_codes(*wilson_bounds(ours.rates.rate, ours.rates.n, 0.95))
    either = (ours.settled != UNDECIDED) | (ours.probable != UNDECIDED)
    return either.mean(), np.mean(plain != UNDECIDED)


def probable_calls(rng, scenario):
    """The probable classes given, those that are right, and the sum of their stated chances."""
    truth, ours = classes_given(rng, scenario)
    zones = np.select([truth >= 0.7, truth <= 0.2], [STABLE, ABSENT], CONTESTED)
    return (
        np.sum(ours.probable != UNDECIDED),
        np.sum(ours.probable == zones),
        np.nansum(ours.chance),
    )


def share_right(given, right, _stated):
    return right / given, np.nan


def off_stated_chance(given, right, stated):
    return abs(right - stated) / given, np.nan


FEWER = {
    cell_coverage: 2,
    cell_width: 4,
    cells_classed: 2,
    probable_calls: 2,
    false_lift: 2,
    lead_found: 4,
    adaptive_saving: 10,
    adaptive_coverage: 10,
}
"""Trials that are slow, or that judge many cells in each report, get this many times fewer."""


@dataclass(frozen=True)
class Promise:
    what: str
    trial: Callable
    scenarios: list[Scenario]
    sign: str
    """`≥` where more is better, `≤` where less is."""
    bound: float | None = None
    """`None` for a known limit: measured, but not promised."""
    style: str = "{:.1%}"
    figures: Callable = lambda ours, plain: (ours, plain)
    """From the means of what the trial gives."""

    def measure(self, reports, scenarios=None, seed=0):
        """One row a scenario: our mean figure, then the plain one."""
        rng = np.random.default_rng(seed)
        reports = max(reports // FEWER.get(self.trial, 1), 1)
        return np.array(
            [
                self.figures(*np.mean([self.trial(rng, scenario) for _ in range(reports)], axis=0))
                for scenario in scenarios or self.scenarios
            ]
        )

    def worst(self, figures):
        return figures.min(axis=0) if self.sign == "≥" else figures.max(axis=0)

    def show(self, figure):
        return "" if np.isnan(figure) else self.style.format(figure)

    def holds(self, figure):
        if self.bound is None:
            return True
        return figure >= self.bound if self.sign == "≥" else figure <= self.bound


def adaptive_grid(days, rhos):
    return [Scenario(count, -(-97 // count), rho) for count, rho in product(days, rhos)]


SHARED_DAYS = [scenario for scenario in HEADLINE_GRID if scenario.day_effect]
UNCORRELATED = [Scenario(*design) for design in DESIGNS]
FORTNIGHT = [Scenario(14, 3, rho) for rho in RHOS]
SNAPSHOT = [Scenario(1, 15, rho) for rho in RHOS]
SNAPSHOT_WITH_HISTORY = [replace(scenario, other_days=3) for scenario in SNAPSHOT]
PERSISTING = [Scenario(days, 1, phi=phi) for days, phi in product((7, 14, 28), PHIS)]
PERSISTING_AND_MORE = [
    *PERSISTING,
    *(Scenario(days, 1, 0, DAY_EFFECT, phi=0.5) for days in (7, 28)),
    Scenario(7, 3, 0.3, phi=0.5),
]
DAILY_TRACKER = [Scenario(7, 1, cells=60, shape=shape) for shape in TRACKER_SHAPES]
PROBABLE_GRID = [
    *(Scenario(days, 1, cells=60, shape=shape) for days, shape in product((7, 14, 28), SHAPES)),
    *(Scenario(7, 1, cells=60, shape=shape, phi=0.5) for shape in TRACKER_SHAPES),
]
BOARDS = [
    *(Scenario(*design, 0.1, WILD_DAY_EFFECT, cells=20) for design in ((2, 10), (3, 15), (7, 6))),
    Scenario(7, 6, 0.3, cells=3),
    Scenario(7, 1, cells=20, phi=0.5),
    Scenario(28, 1, 0, DAY_EFFECT, cells=20, phi=0.5),
    Scenario(1, 15, 0.3, DAY_EFFECT, cells=20),
]
MAIN_PROMISES = [
    Promise("A cell's range covers the truth", cell_coverage, CELL_GRID, "≥", 0.93),
    Promise("Its width against Wilson's, ρ = 0", cell_width, UNCORRELATED, "≤", 1.1, "{:.2f}×"),
    Promise("The headline's range covers the truth", headline_coverage, HEADLINE_GRID, "≥", 0.93),
    Promise("Nothing changed, but some cell is called", false_cell_call, CELL_GRID, "≤", 0.06),
    Promise("4 cells go from 30% to 70%: found", moved_cells_found, FORTNIGHT[:1], "≥", 0.7),
    Promise("False headline change", false_headline_change, HEADLINE_GRID, "≤", 0.07),
    Promise("False campaign lift", false_lift, SHARED_DAYS, "≤", 0.07),
    Promise("The headline moves 6.5 points: found", headline_change_found, FORTNIGHT, "≥", 0.9),
    Promise(
        "Runs saved by stopping early", adaptive_saving, adaptive_grid((14, 28), [0]), "≥", 0.4
    ),
    Promise(
        "Coverage after stopping early",
        adaptive_coverage,
        adaptive_grid((7, 14, 28), RHOS),
        "≥",
        0.93,
    ),
]
FURTHER_PROMISES = [
    Promise("Cells with a class after 7 × 1", cells_classed, DAILY_TRACKER, "≥", 0.65),
    Promise(
        "Probable classes that are right",
        probable_calls,
        PROBABLE_GRID,
        "≥",
        0.8,
        figures=share_right,
    ),
    Promise(
        "Their distance from the stated chance",
        probable_calls,
        PROBABLE_GRID,
        "≤",
        0.07,
        figures=off_stated_chance,
    ),
    Promise(
        "Probable classes that are right, 8 cells",
        probable_calls,
        [replace(scenario, cells=8) for scenario in PROBABLE_GRID],
        "≥",
        0.8,
        figures=share_right,
    ),
    Promise(
        "Persisting: a cell's range covers the truth",
        cell_coverage,
        [*PERSISTING, *(replace(one, shape=TRACKER_SHAPES[0]) for one in PERSISTING)],
        "≥",
        0.93,
    ),
    Promise(
        "Its width against Wilson's, φ = 0",
        cell_width,
        [Scenario(days, 1) for days in (7, 14, 28)],
        "≤",
        1.1,
        "{:.2f}×",
    ),
    Promise("Persisting: some cell is falsely called", false_cell_call, PERSISTING, "≤", 0.06),
    Promise(
        "Persisting: the headline's range covers the truth",
        headline_coverage,
        PERSISTING_AND_MORE,
        "≥",
        0.93,
    ),
    Promise(
        "Persisting: false headline change", false_headline_change, PERSISTING_AND_MORE, "≤", 0.07
    ),
    Promise("Persisting: false campaign lift", false_lift, PERSISTING_AND_MORE, "≤", 0.07),
    Promise("Persisting: a site is falsely linked to gaps", false_link, PERSISTING, "≤", 0.07),
    Promise(
        "Persisting: coverage after stopping early",
        adaptive_coverage,
        [replace(one, phi=phi) for one, phi in product(adaptive_grid((7, 14, 28), (0, 0.1)), PHIS)],
        "≥",
        0.93,
    ),
    Promise(
        "One day a period: some cell is falsely called",
        false_cell_call,
        SNAPSHOT + SNAPSHOT_WITH_HISTORY,
        "≤",
        0.07,
    ),
    Promise(
        "One day a period: false headline change",
        false_headline_change,
        [replace(one, day_effect=size) for one, size in product(SNAPSHOT, (0, DAY_EFFECT))],
        "≤",
        0.07,
    ),
    Promise("Level brands, but one is called ahead or behind", false_standing, BOARDS, "≤", 0.07),
    Promise("A 12-point lead: found", lead_found, [Scenario(14, 3, cells=20)], "≥", 0.9),
]
PROMISES = MAIN_PROMISES + FURTHER_PROMISES
LIMITS = [
    Promise(
        "An engine's only cell: range covers the truth",
        cell_coverage,
        [replace(scenario, cells=1) for scenario in CELL_GRID],
        "≥",
    ),
    Promise("One day only: a cell's range covers the truth", cell_coverage, SNAPSHOT, "≥"),
    Promise(
        "Persisting, 3 cells: a cell's range covers the truth",
        cell_coverage,
        [replace(scenario, cells=3) for scenario in PERSISTING],
        "≥",
    ),
    Promise(
        "Persisting, 4 days only: a cell's range covers the truth",
        cell_coverage,
        [Scenario(4, 1, phi=phi) for phi in PHIS],
        "≥",
    ),
    Promise(
        "Probable classes that are right, 4 × 1",
        probable_calls,
        [Scenario(4, 1, cells=60, shape=shape) for shape in SHAPES],
        "≥",
        figures=share_right,
    ),
    Promise(
        "One wild day: level brands are called apart",
        false_standing,
        [Scenario(1, 15, 0.1, WILD_DAY_EFFECT, cells=20)],
        "≤",
    ),
    Promise("Runs saved by stopping early, 7 days", adaptive_saving, adaptive_grid([7], [0]), "≥"),
    Promise(
        "Runs saved by stopping early, φ = 0.5",
        adaptive_saving,
        [replace(scenario, phi=0.5) for scenario in adaptive_grid((14, 28), [0])],
        "≥",
    ),
]


def main():
    from benchmarks import alerts, findings

    FEWER.update(alerts.FEWER)
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reports", type=int, default=1000, help="the most for a scenario")
    parser.add_argument("--scenarios", action="store_true", help="also print every scenario")
    parser.add_argument("--only", default="", help="just the rows whose names hold these words")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| What | Must hold | Worst scenario | Mean | Plain, worst | Plain, mean |")
    print("|---|---|---|---|---|---|")
    failed = False
    for promise in PROMISES + LIMITS + [Promise(*row) for row in findings.ROWS + alerts.ROWS]:
        if options.only.lower() not in promise.what.lower():
            continue
        # The further rows are many, and the headline's grids are large.
        halved = promise not in MAIN_PROMISES or len(promise.scenarios) > len(CELL_GRID)
        reports = options.reports // (2 if halved else 1)
        figures, show = promise.measure(reports, seed=options.seed), promise.show
        worst, mean = promise.worst(figures), figures.mean(axis=0)
        bound = f"{promise.sign} {show(promise.bound)}" if promise.bound else "known limit"
        failed |= not promise.holds(worst[0])
        ours = show(worst[0]) + " FAILS" * (not promise.holds(worst[0]))
        row = (
            promise.what,
            bound.replace(".0%", "%"),
            ours,
            *map(show, (mean[0], worst[1], mean[1])),
        )
        print("|", " | ".join(row), "|", flush=True)
        if options.scenarios:
            for scenario, (one, plain) in zip(promise.scenarios, figures, strict=True):
                print(f"| · {scenario} | | | {show(one)} | | {show(plain)} |")
    return int(failed)


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1]))  # Run as a file, it cannot see `benchmarks`.
    sys.exit(main())
