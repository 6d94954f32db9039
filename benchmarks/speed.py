"""The speed targets, each as a ratio of two times taken in this run.

python -m benchmarks.speed FOLDER [--sizes 10000 100000 1000000]

A million runs need about 10 GB in FOLDER. The databases stay there for `benchmarks.pages`.
"""

import argparse
import re
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import pandas as pd

from benchmarks import matching
from benchmarks.workload import BRANDS, RUNS_A_DAY, build, database_in
from howoften.data.analysis.change import changes, usual_periods
from howoften.data.analysis.outline import outline
from howoften.data.analysis.rates import rates
from howoften.data.analysis.scope import Scope
from howoften.data.analysis.timeline import timeline
from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project

COMPARED_UP_TO = 100_000
"""The plain alternatives hold every run in memory."""
HISTORY_SHOWN_DAYS = 70


def fastest(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def overview_data(database: Path, days: int | None) -> None:
    """The headline, its change and its trend, on the last days or on all of them."""
    db = open_database(database)
    whole = Scope(require_project(db).id)
    span = outline(db, whole).span
    assert span is not None
    scope = whole.during(span.last - timedelta(days - 1) if days else span.first, span.last)
    rates(db, scope)
    if periods := usual_periods(db, scope):
        changes(db, scope, periods)
    first = span.last - timedelta(HISTORY_SHOWN_DAYS - 1) if days else span.first
    timeline(db, whole.during(first, span.last))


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


def main(folder: Path, sizes: list[int]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    print("| What | Measured | Ratio | Target |\n|---|---|---|---|")
    for brands, target in matching.TARGETS.items():
        timing = matching.measure(brands)
        times = f"{timing.ours * 1e6:.0f} µs against {timing.theirs * 1e6:,.0f} µs"
        report(f"Matching {brands} brands", times, timing.ratio, f"≥ {target}×")

    costs, pages = {}, {}
    for runs in sizes:
        costs[runs], database = build(folder, runs), database_in(folder, runs)
        pages[runs] = fastest(lambda: overview_data(database, 30))  # noqa: B023
        if runs > COMPARED_UP_TO:
            print(f"| Import of {runs:,} runs | {costs[runs].seconds:.0f} s | | |", flush=True)
            continue
        ours, bare = costs[runs].seconds, bare_inserts(database, folder / "bare.db")
        report(
            f"Import of {runs:,} runs", f"{ours:.1f} s against {bare:.1f} s", ours / bare, "≤ 5×"
        )
        if runs == COMPARED_UP_TO:
            compare_with_pandas(database, runs, pages[runs])

    for small, large in pairwise(sizes):
        less, more = costs[small].peak_mb, costs[large].peak_mb
        sizes_text = f"{large:,} against {small:,} runs"
        report(
            f"Import memory, {sizes_text}",
            f"{more:.0f} MB against {less:.0f} MB",
            more / less,
            "≤ 1.5×",
        )
        if small >= HISTORY_SHOWN_DAYS * RUNS_A_DAY:  # Else the smaller page has less to show.
            times = f"{pages[large]:.2f} s against {pages[small]:.2f} s"
            report(f"30-day Overview, {sizes_text}", times, pages[large] / pages[small], "≤ 1.5×")


def compare_with_pandas(database: Path, runs: int, thirty_days: float) -> None:
    plain = fastest(lambda: pandas_overview(database))
    all_time = fastest(lambda: overview_data(database, None))
    for name, ours in (("30-day", thirty_days), ("All-time", all_time)):
        times = f"{ours:.2f} s against {plain:.2f} s"
        report(f"{name} Overview at {runs:,} runs, against pandas", times, plain / ours, "≥ 20×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    main(**vars(parser.parse_args()))
