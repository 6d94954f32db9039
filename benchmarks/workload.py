"""A simulated client of any size: 300 cells, 1,000 runs a day, 3 KB answers, ten brands."""

import csv
import os
import random
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks.matching import invented_brands, simulated_answers
from howoften.core.matching.matcher import BrandSpec
from howoften.data.store.brands import add_brand
from howoften.data.store.database import close_databases, open_database
from howoften.data.store.projects import ensure_project
from howoften.data.store.rescoring import finish_rescoring

RUNS_A_DAY = 1000
BRANDS = invented_brands(10)[::-1]
NEWCOMER = "Oakendo"
"""Untracked, and named by one answer in twenty."""
COLUMNS = ("prompt", "engine", "market", "topic", "collected_at", "model", "answer", "citations")
_END = datetime.fromisoformat("2026-12-21T00:00:00+00:00")


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    once_loaded: float
    """The seconds of the call alone, as in a running dashboard."""


def rows(runs: int, brands: list[str]) -> Iterator[tuple[str, ...]]:
    """Every size ends on the same day, so a larger one only has more history."""
    rng, answers = random.Random(0), simulated_answers(brands, 5000)
    answers[::20] = [f"{each}\n6. **{NEWCOMER}** is a newer choice." for each in answers[::20]]
    cells = list(product(range(50), ("chatgpt", "gemini", "copilot"), ("US", "GB")))
    for number in range(runs):
        prompt, engine, market = cells[number % len(cells)]
        links = (
            f"https://site{int(rng.paretovariate(0.6)) % 2000}.example/page-{rng.randrange(20)}"
            for _ in range(6)
        )
        yield (
            f"Which invoicing tool suits a business of kind {prompt}?",
            engine,
            market,
            f"Topic {prompt % 5}",
            (_END - timedelta(days=(runs - number) / RUNS_A_DAY)).isoformat(timespec="seconds"),
            "simulated-1",
            rng.choice(answers),
            "|".join(links),
        )


def write_answers(path: Path, runs: int, brands: list[str] = BRANDS) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        writer.writerows(rows(runs, brands))


def database_in(folder: Path, runs: int) -> Path:
    return folder / f"{runs}.db"


def build(folder: Path, runs: int) -> Cost:
    """Import a CSV file of this size through the public API, in a process of its own."""
    source, database = folder / f"{runs}.csv", database_in(folder, runs)
    write_answers(source, runs)
    for stale in folder.glob(f"{database.name}*"):
        stale.unlink()
    db = open_database(database)
    project = ensure_project(db)
    for name in BRANDS:
        add_brand(db, project.id, BrandSpec(name), competitor=name != BRANDS[0])
    finish_rescoring(db, project.id)
    close_databases()

    start = time.perf_counter()
    printed = subprocess.run(
        [sys.executable, "-c", _IMPORT, source],
        env=os.environ | {"HOWOFTEN_DB": str(database)},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    seconds = time.perf_counter() - start
    source.unlink()
    imported, peak_kb, once_loaded = map(float, printed.split())
    if imported != runs:
        raise AssertionError(f"Only {imported:.0f} of {runs} runs were imported.")
    return Cost(seconds, peak_kb / 1024, once_loaded)


def repeat_history(folder: Path, runs: int, times: int) -> None:
    """A database `times` as large, far sooner than by import: the runs recur on earlier days."""
    source, target = database_in(folder, runs), database_in(folder, runs * times)
    for stale in folder.glob(f"{target.name}*"):
        stale.unlink()
    open_database(target)
    close_databases()
    with closing(sqlite3.connect(target, isolation_level=None)) as connection:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("PRAGMA cache_size = -500000")
        connection.execute("ATTACH ? AS source", [str(source)])

        def copy(table: str, **changed: str) -> None:
            names = [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changed.get(name, f'"{name}"') for name in names)
            connection.execute(f"INSERT INTO main.{table} SELECT {values} FROM source.{table}")

        for table in ("project", "brand", "prompt", "cell", "upload"):
            copy(table)
        for turn, table in product(range(times), ("run", "answer", "mention", "citation")):
            days = (times - 1 - turn) * runs // RUNS_A_DAY
            copy(
                table,
                id=f"id + {turn * runs}",
                run_id=f"run_id + {turn * runs}",
                key=f"key || '-{turn}'",
                day=f"day - {days}",
                collected_at=f"datetime(collected_at, '-{days} days') || '.000000'",
            )


# VmHWM, since the peak that getrusage reports is inherited from the parent.
_IMPORT = """
import re, sys, time
from howoften import import_files
start = time.perf_counter()
imported = import_files(sys.argv[1]).imported
seconds = time.perf_counter() - start
print(imported, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], seconds)
"""
