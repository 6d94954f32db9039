"""Check the Planner's days until cells have a class against simulated studies with known rates.

python -m benchmarks.planning
"""

import time
from dataclasses import replace
from datetime import date

import numpy as np

from howoften.core.planning.priced_plan import Brief, make_plan
from howoften.core.planning.sample_size import Alike
from howoften.core.planning.time_to_class import SeenCell
from howoften.core.simulated.counts import Noise, simulate
from howoften.core.stats.classes import UNDECIDED
from howoften.core.stats.probable import classed

POLARISED, RARE, FLAT = (0.3, 0.45), (0.2, 1.2), (1, 1)
BRIEF = Brief("classed", 0.9, {"chatgpt": 0.0006}, date(2026, 3, 1), rates=(0.4,))


def share(counts):
    found = classed(counts)
    return np.mean((found.settled != UNDECIDED) | (found.probable != UNDECIDED))


def from_nothing(rng, studies, cells=60, pace=1, target=0.9):
    """For each study: the plan's last step, and the share that the pages would class by then."""
    plan = make_plan(replace(BRIEF, target=target, prompts=cells, pace=pace))
    runs = np.zeros((cells, plan.days), int)
    runs[:, :: max(round(1 / pace), 1)] = max(pace, 1)
    rates = (rng.beta(*POLARISED, (cells, 1)) for _ in range(studies))
    return [(plan.classed, share(simulate(rng, each, runs, Noise()).counts)) for each in rates]


def from_stored(rng, studies, cells=60, shape=POLARISED, phi=0, days=7, target=0.9):
    """The same for plans made from each study's first days, if those fell short."""
    found = []
    while len(found) < studies:
        runs = np.ones((cells, days + 365), int)
        whole = simulate(rng, rng.beta(*shape, (cells, 1)), runs, Noise(phi=phi)).counts
        rates = classed(whole.between(0, whole.days[days - 1])).rates
        seen = tuple(map(SeenCell, ["chatgpt"] * cells, rates.n, rates.hits, rates.effective))
        measured = {"chatgpt": Alike(*np.nan_to_num([rates.phi[0]] * 2))}
        plan = make_plan(replace(BRIEF, target=target, prompts=cells, seen=seen, measured=measured))
        if plan.days:
            found.append((plan.classed, share(whole.between(0, whole.days[days - 1 + plan.days]))))
    return found


CASES = {
    "Nothing stored, 60 cells, once a day": (from_nothing, {}),
    "12 cells": (from_nothing, {"cells": 12}),
    "3 times a day": (from_nothing, {"pace": 3}),
    "Every 3 days": (from_nothing, {"pace": 1 / 3}),
    "A week stored, 60 cells": (from_stored, {}),
    "Rarely named": (from_stored, {"shape": RARE}),
    "Rates spread evenly": (from_stored, {"shape": FLAT}),
    "20 cells": (from_stored, {"cells": 20}),
    "φ = 0.5, a week stored": (from_stored, {"phi": 0.5}),
    "φ = 0.5, two weeks stored": (from_stored, {"phi": 0.5, "days": 14}),
}


def main():
    print("| Case | Days, median | Share planned | Share reached | Studies in the band |")
    print("|---|---|---|---|---|")
    for name, (trial, options) in CASES.items():
        results = trial(np.random.default_rng(0), 400 if trial is from_nothing else 80, **options)
        ends, reached = zip(*results, strict=True)
        inside = np.mean([end.low <= found <= end.high for end, found in results])
        days, planned = np.median([end.days for end in ends]), np.mean([end.share for end in ends])
        row = f"{days:g} | {planned:.1%} | {np.mean(reached):.1%} | {inside:.0%}"
        print(f"| {name} | {row} |", flush=True)
    seconds = []
    for prompts in 21, 3000:
        start = time.process_time()
        make_plan(replace(BRIEF, prompts=prompts))
        seconds.append(time.process_time() - start)
    print(
        f"\n21 cells take {seconds[0]:.2f} s of CPU, and 3,000 {seconds[1] / seconds[0]:.1f}× that."
    )


if __name__ == "__main__":
    main()
