"""The time to read what is said of a brand, by how much is stored.

python -m benchmarks.what_they_say FOLDER [RUNS ...]

Databases that `benchmarks.speed` left in the folder are used again.
"""

import sys
import time
from pathlib import Path

from benchmarks.workload import build, database_in
from howoften.data.analysis.said.backing import pages_behind
from howoften.data.analysis.said.sample import _remarks
from howoften.data.analysis.said.summary import what_they_say
from howoften.data.analysis.scope import Scope
from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project

SIZES = (10_000, 100_000, 1_000_000)
TARGET_SECONDS = 2


def measure(database: Path) -> tuple[float, float, float]:
    """CPU seconds over the whole history: at first, after a mark, and for the Sources tab."""
    db = open_database(database)
    scope = Scope(require_project(db).id)
    what_they_say(db, scope, 1)  # Loads the code and the word list.
    _remarks.cache_clear()
    start = time.process_time()
    what_they_say(db, scope)
    first = time.process_time()
    found = what_they_say(db, scope)
    again = time.process_time()
    pages_behind(db, scope, found.quotes)
    return first - start, again - first, time.process_time() - again


def main(folder: Path, sizes: list[int]) -> None:
    print("| Runs | At first | Against the smallest | After a mark | Sources tab |")
    print("|---|---|---|---|---|")
    smallest = 0.0
    for runs in sizes:
        if not database_in(folder, runs).exists():
            build(folder, runs)
        first, again, sources = measure(database_in(folder, runs))
        smallest = smallest or first
        ratio = f"{first / smallest:.1f}×"
        print(f"| {runs:,} | {first:.2f} s | {ratio} | {again:.2f} s | {sources:.2f} s |")
    print(f"\nThe page is to open in under {TARGET_SECONDS} s at any size.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sorted(map(int, sys.argv[2:] or SIZES)))
