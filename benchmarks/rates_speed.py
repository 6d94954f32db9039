"""Rates for 3,000 cells, against the time that another checkout of howoften takes.

    python -m benchmarks.rates_speed CHECKOUT [--days 28]

Each side imports the same simulated answers, one a day, into a database of its own. The two are
then timed in turns, in CPU time. The exit status is 1 if an unfiltered view misses the target.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from howoften.core.simulated.counts import FIRST_DAY, Noise, simulate

TARGET = 1.3
ENGINES = ("chatgpt", "gemini", "copilot", "claude", "perplexity")
CELLS = list(product(range(300), ENGINES, ("US", "GB")))
TURNS = 7

_SIDE = """
import json, sys, time, howoften
howoften.add_brand("Norvik")
howoften.import_files(sys.argv[1])
for line in sys.stdin:
    start = time.process_time()
    howoften.rates(**json.loads(line))
    print(time.process_time() - start, flush=True)
"""


def write_answers(path: Path, days: int) -> None:
    rng = np.random.default_rng(0)
    phi = np.array([0.5 * (engine == "perplexity") for _, engine, _ in CELLS])
    rates = rng.beta(0.3, 0.45, (len(CELLS), 1)).clip(1e-9, 1 - 1e-9)
    # One answer in twenty is missing, so that the cells' records differ as real ones do.
    counts = simulate(rng, rates, rng.binomial(1, 0.95, (len(CELLS), days)), Noise(phi=phi)).counts
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(("prompt", "engine", "market", "topic", "collected_at", "answer"))
        for day, row in np.argwhere(counts.runs.T).tolist():
            prompt, *place = CELLS[row]
            answer = "Norvik is a solid pick." if counts.hits[row, day] else "Try Zento."
            when = FIRST_DAY + timedelta(day)
            writer.writerow((f"Question {prompt}?", *place, f"Topic {prompt % 10}", when, answer))


def start_side(checkout: Path, answers: Path, database: Path) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-c", _SIDE, answers],
        cwd=checkout,
        env=os.environ | {"HOWOFTEN_DB": str(database), "PYTHONPATH": str(checkout)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def seconds(side: subprocess.Popen[str], view: dict[str, object]) -> float:
    assert side.stdin
    assert side.stdout
    print(json.dumps(view, default=date.isoformat), file=side.stdin, flush=True)
    return float(side.stdout.readline())


def main(checkout: Path, days: int) -> int:
    views: dict[str, dict[str, object]] = {
        f"All {days} days": {},
        "The last 7 days": {"start": FIRST_DAY + timedelta(days - 7)},
        "The last 3 days": {"start": FIRST_DAY + timedelta(days - 3)},
        "The last day": {"start": FIRST_DAY + timedelta(days - 1)},
        "One engine of five": {"engines": ["perplexity"]},
        "One topic of ten": {"topics": ["Topic 0"]},
    }
    missed = False
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_answers(folder / "answers.csv", days)
        with (
            start_side(Path.cwd(), folder / "answers.csv", folder / "ours.db") as ours,
            start_side(checkout.resolve(), folder / "answers.csv", folder / "theirs.db") as theirs,
        ):
            print("| View | This checkout | The other | Ratio |\n|---|---|---|---|")
            for what, view in views.items():
                turns = [[seconds(side, view) for side in (ours, theirs)] for _ in range(TURNS)]
                new, old = np.min(turns, axis=0)
                missed |= new > TARGET * old and view.keys() <= {"start"}
                print(f"| {what} | {new:.3f} s | {old:.3f} s | {new / old:.2f}× |", flush=True)
    return int(missed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--days", type=int, default=28)
    sys.exit(main(**vars(parser.parse_args())))
