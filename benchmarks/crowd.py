"""The pages while ten browsers are open and two collectors write, on each database in turn.

python -m benchmarks.crowd SQLITE_FILE POSTGRESQL_URL

The second is the first after `howoften move`. Both gain a few thousand simulated runs.
"""

import os
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import func, select

import howoften
from benchmarks.pages import TITLES, Times, browsing, open_page, uncached_times
from howoften.dashboard.menu import path_of
from howoften.data.store.database import Database, open_database
from howoften.data.store.tables import Run
from tests.support.browsing import visit

BROWSERS, COLLECTORS = 10, 2
RUNS_A_STUDY, SECONDS_APART = 50, 5
"""Ten answers a second, which is 864,000 a day."""


def stored_runs(db: Database) -> int:
    with db.read() as session:
        return session.scalar(select(func.count()).select_from(Run)) or 0


@contextmanager
def collecting(db: Database) -> Iterator[None]:
    """Afterwards, every run that was planned must be stored once."""
    before, studies, done = stored_runs(db), [], threading.Event()

    def plan() -> None:
        while not done.wait(SECONDS_APART):
            asked = {"prompts": "Best invoicing tool?", "engines": "simulated", "markets": "US"}
            studies.append(howoften.add_study(uuid.uuid4().hex, **asked, runs=RUNS_A_STUDY, cap=0))

    command = [sys.executable, "-m", "howoften", "collect", "--forever"]
    collectors = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(COLLECTORS)]
    (planner := threading.Thread(target=plan)).start()
    try:
        yield
        done.set()
        planner.join()
        deadline, planned = time.monotonic() + 60, len(studies) * RUNS_A_STUDY
        while stored_runs(db) - before < planned and time.monotonic() < deadline:
            time.sleep(1)
        if stored_runs(db) - before != planned or any(each.poll() for each in collectors):
            raise AssertionError(f"{stored_runs(db) - before} runs were stored, of {planned}.")
        print(f"All {planned:,} planned runs were stored once.")
    finally:
        done.set()
        for each in collectors:
            each.kill()
            each.wait()


def crowded_times(target: str) -> dict[str, Times]:
    os.environ["HOWOFTEN_DB"] = target
    db = open_database()
    with browsing() as (page, url):
        assert page.context.browser
        for title in TITLES[: BROWSERS - 1]:
            visit(page.context.browser.new_page(), f"{url}/{path_of(title)}")
        for title in TITLES:
            open_page(page, title)
        with collecting(db):
            return uncached_times(page, db)


def main(sqlite: str, postgresql: str) -> None:
    ours, theirs = crowded_times(os.path.realpath(sqlite)), crowded_times(postgresql)
    print("| Page | SQLite | PostgreSQL | Ratio |\n|---|---|---|---|")
    for title in TITLES:
        a, b = ours[title].whole, theirs[title].whole
        print(f"| {title} | {a:.2f} s | {b:.2f} s | {b / a:.1f}× |")


if __name__ == "__main__":
    main(*sys.argv[1:])
