"""Whole commands in a terminal, against another checkout of howoften, timed in turns.

python -m benchmarks.commands CHECKOUT
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.rates_speed import write_answers
from benchmarks.speed import report

TURNS = 5


def run(checkout: Path, database: Path, *arguments: str | Path) -> tuple[float, int]:
    """Its seconds, and the lines that it prints."""
    start = time.perf_counter()
    printed = subprocess.run(
        [sys.executable, "-m", "howoften", *arguments],
        cwd=checkout,
        env=os.environ | {"HOWOFTEN_DB": str(database), "PYTHONPATH": str(checkout)},
        capture_output=True,
        check=True,
    ).stdout
    return time.perf_counter() - start, printed.count(b"\n")


def main(checkout: str) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_answers(folder / "answers.csv", 28)
        sides = (Path.cwd(), folder / "ours.db"), (Path(checkout).resolve(), folder / "theirs.db")
        for side in sides:
            run(*side, "brand", "add", "Norvik")
            run(*side, "import", folder / "answers.csv")
        print("| What | Measured | Ratio | Target |\n|---|---|---|---|")
        for command, target in (("imports", "≤ 0.5×"), ("change", "")):
            turns = [[run(*side, command) for side in sides] for _ in range(TURNS)]
            ours, theirs = map(min, zip(*turns, strict=True))
            measured = " against ".join(
                f"{s:.2f} s, {lines:,} lines" for s, lines in (ours, theirs)
            )
            report(f"`howoften {command}`, 3,000 cells", measured, ours[0] / theirs[0], target)


if __name__ == "__main__":
    main(sys.argv[1])
