"""The Clients page in Chromium with many simulated projects, against the same page with two.

python -m benchmarks.clients FOLDER [PROJECTS] [RUNS]

The databases are kept in the folder, and used again.
"""

import os
import random
import statistics
import sys
import time
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product
from pathlib import Path

from benchmarks.pages import browsing, open_page
from howoften.core.matching.matcher import BrandSpec
from howoften.core.records import RunRecord
from howoften.data.monitor.checks import check_alerts
from howoften.data.monitor.positions import positions
from howoften.data.store.brands import add_brand
from howoften.data.store.database import Database, open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project, list_projects
from howoften.data.store.rescoring import finish_rescoring

BRANDS = ("Norvik", "Zento", "Oakendo", "Brivo", "Quillo")
CELLS = list(product(range(40), ("chatgpt", "gemini", "copilot")))
LAST_DAY = date(2026, 12, 21)
REPEATS = 5


def records(seed: int, runs: int) -> Iterator[RunRecord]:
    """An answer a day in each cell. Every tenth client falls in its last ten days."""
    rng = random.Random(seed)
    chances = {(cell, name): rng.betavariate(1, 2) for cell in CELLS for name in BRANDS}
    for number in range(runs):
        days_ago, at = divmod(number, len(CELLS))
        kept = 0.5 if seed % 10 == 0 and days_ago < 10 else 1
        yield RunRecord(
            key=str(number),
            prompt=f"Which tool suits a business of kind {CELLS[at][0]}?",
            engine=CELLS[at][1],
            market="US",
            collected_at=LAST_DAY - timedelta(days_ago),
            answer=None,
            brands=tuple(
                name
                for name in BRANDS
                if rng.random() < chances[CELLS[at], name] * (kept if name == BRANDS[0] else 1)
            ),
            simulated=True,
        )


def built(folder: Path, projects: int, runs: int) -> Database:
    db = open_database(folder / f"clients-{projects}-{runs}.db")
    for number in range(len(list_projects(db)), projects):
        project = ensure_project(db, f"Client {number + 1}")
        for name in BRANDS:
            add_brand(db, project.id, BrandSpec(name), competitor=name != BRANDS[0])
        finish_rescoring(db, project.id)
        ingest(db, project.id, records(number, runs))
        check_alerts(db, project.id)
    return db


def outdated_seconds(db: Database) -> float:
    """To work every row out again, as after an upgrade."""
    for project in list_projects(db):
        with db.edit(project.id):
            pass
    start = time.perf_counter()
    positions(db)
    return time.perf_counter() - start


def opening_seconds(db: Database) -> float:
    os.environ["HOWOFTEN_DB"] = db.name
    with browsing() as (page, _):
        seconds = []
        for _ in range(REPEATS):
            open_page(page, "Import")
            seconds.append(open_page(page, "Clients").whole)
    return statistics.median(seconds)


def main(folder: str, projects: str = "100", runs: str = "10000") -> None:
    few, many = (built(Path(folder), size, int(runs)) for size in (2, int(projects)))
    outdated_seconds(few)
    again = outdated_seconds(many)
    least, most = opening_seconds(few), opening_seconds(many)
    print(f"Clients opens in {most:.2f} s, {most / least:.1f}× its time with two projects.")
    print(f"Working every row out again takes {again:.1f} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
