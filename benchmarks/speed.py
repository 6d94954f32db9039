"""The speed targets, each as a ratio of two times taken in this run.

python -m benchmarks.speed FOLDER

A million runs need 6 GB in FOLDER. The databases stay there for the other benchmarks.
"""

import re
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

import pandas as pd

from benchmarks import matching
from benchmarks.workload import BRANDS, build, database_in, repeat_history
from howoften.data.analysis.change import changes, usual_periods
from howoften.data.analysis.findings.summary import findings
from howoften.data.analysis.outline import outline
from howoften.data.analysis.rates import rates
from howoften.data.analysis.scope import Scope
from howoften.data.analysis.timeline import timeline
from howoften.data.store.database import Database, open_database
from howoften.data.store.projects import require_project

IMPORT_TARGETS = {10_000: 5, 100_000: 3.5}
"""The plain alternatives hold every run in memory, so they are not tried on a million."""
HISTORY_SHOWN_DAYS = 70
T = TypeVar("T")


def fastest(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def uncached(db: Database, work: Callable[[], T]) -> Callable[[], T]:
    def afresh() -> T:
        with db.edit(require_project(db).id):  # A new revision outdates all that was read.
            pass
        return work()

    return afresh


def timed_on(database: Path, work: Callable[[Database, Scope], object], days: int | None) -> float:
    """On the last days, or on all of them."""
    db = open_database(database)
    whole = Scope(require_project(db).id)
    span = outline(db, whole).span
    assert span is not None
    scope = whole.during(span.last - timedelta(days - 1) if days else span.first, span.last)
    return fastest(uncached(db, lambda: work(db, scope)))


def overview_data(db: Database, scope: Scope) -> None:
    """The headline, its change and its trend."""
    assert scope.first
    assert scope.last
    rates(db, scope)
    if periods := usual_periods(db, scope):
        changes(db, scope, periods)
    first = min(scope.first, scope.last - timedelta(HISTORY_SHOWN_DAYS - 1))
    timeline(db, scope.during(first, scope.last))


def findings_data(db: Database, scope: Scope) -> None:
    findings(db, scope, usual_periods(db, scope))


def pandas_overview(database: Path) -> None:
    """The plain way: load the runs and search their text."""
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT cell_id, day, text FROM run JOIN answer ON run_id = id"
        runs = pd.read_sql(query, connection)
    named = runs["text"].str.contains(rf"\b{re.escape(BRANDS[0])}\b", case=False)
    named.groupby([runs["cell_id"], runs["day"]]).mean()


def bare_inserts(database: Path, scratch: Path) -> float:
    """Seconds for sqlite3 to write the rows that the import stored into the same empty tables."""
    with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(scratch)) as target:
        target.execute("PRAGMA journal_mode = WAL")
        schema = "SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_%' ORDER BY type DESC"
        for (statement,) in source.execute(schema):
            target.execute(statement)
        tables = {
            table: source.execute(f"SELECT * FROM {table}").fetchall()
            for table in ("run", "answer", "mention", "citation")
        }
        start = time.perf_counter()
        for table, rows in tables.items():
            target.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )
        target.commit()
        seconds = time.perf_counter() - start
    scratch.unlink()
    return seconds


def report(what: str, measured: str, ratio: float, target: str = "") -> None:
    print(f"| {what} | {measured} | {ratio:.2f}× | {target} |", flush=True)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    print("| What | Measured | Ratio | Target |\n|---|---|---|---|")
    for brands, target in matching.TARGETS.items():
        timing = matching.measure(brands)
        times = f"{timing.ours * 1e6:.0f} µs against {timing.theirs * 1e6:,.0f} µs"
        report(f"Matching {brands} brands", times, timing.ratio, f"≥ {target}×")

    costs = {runs: min(build(folder, runs) for _ in range(2)) for runs in IMPORT_TARGETS}
    for runs, target in IMPORT_TARGETS.items():
        ours = costs[runs].seconds
        bare = min(bare_inserts(database_in(folder, runs), folder / "bare.db") for _ in range(2))
        times = f"{ours:.1f} s against {bare:.1f} s"
        report(f"Import of {runs:,} runs", times, ours / bare, f"≤ {target}×")
        call = costs[runs].once_loaded
        report("The same without Python's start and exit", f"{call:.1f} s", call / bare)
    less, more = (each.peak_mb for each in costs.values())
    report("Their memory", f"{more:.0f} MB against {less:.0f} MB", more / less, "≤ 1.5×")

    database = database_in(folder, 100_000)
    plain, month = fastest(lambda: pandas_overview(database)), timed_on(database, overview_data, 30)
    for what, ours, target in (
        ("30-day Overview data", month, "≥ 20×"),
        ("All-time Overview data", timed_on(database, overview_data, None), "≥ 20×"),
        ("30-day findings", timed_on(database, findings_data, 30), ""),
    ):
        report(
            f"{what}, against pandas", f"{ours:.2f} s against {plain:.2f} s", plain / ours, target
        )

    repeat_history(folder, 100_000, 10)
    larger = timed_on(database_in(folder, 1_000_000), overview_data, 30)
    times = f"{larger:.2f} s against {month:.2f} s"
    report("30-day Overview data, a million against 100,000", times, larger / month, "≤ 1.5×")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
