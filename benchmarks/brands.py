"""What editing brands costs, and how the leaderboard scales with their number.

python -m benchmarks.brands FOLDER [--runs 100000]

FOLDER holds the database of that size that `benchmarks.speed` built.
"""

import argparse
import os
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import howoften
from benchmarks.commands import run
from benchmarks.matching import invented_brands
from benchmarks.speed import fastest, report, uncached
from benchmarks.workload import NEWCOMER, database_in, write_answers
from howoften.core.matching.matcher import BrandSpec
from howoften.data.store.brands import add_brand, remove_brand
from howoften.data.store.database import close_databases, open_database
from howoften.data.store.projects import ensure_project, require_project
from howoften.data.store.rescoring import finish_rescoring, outdate_every_score


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def brand_edit(database: Path) -> None:
    db = open_database(database)
    project = require_project(db).id
    brand = add_brand(db, project, BrandSpec(NEWCOMER), competitor=True)
    edit = seconds(lambda: finish_rescoring(db, project))
    remove_brand(db, project, brand.id)
    finish_rescoring(db, project)
    with db.edit(project) as session:
        outdate_every_score(session, project)
    everything = seconds(lambda: finish_rescoring(db, project))
    what = "Adding a brand that 5% of answers name, against scoring them all"
    report(what, f"{edit:.1f} s against {everything:.1f} s", edit / everything, "≤ 0.2×")


def one_by_one(folder: Path, brands: int) -> float:
    return min(_added(folder, folder / f"adding-{brands}-{turn}.db", brands) for turn in range(3))


def _added(folder: Path, database: Path, brands: int) -> float:
    os.environ["HOWOFTEN_DB"] = str(database)
    howoften.add_brand("Norvik")
    write_answers(folder / "few.csv", 100)
    howoften.import_files(folder / "few.csv")
    names = [f"{name}{ending}" for name in invented_brands(152)[2:] for ending in ("ra", "ly")]
    return seconds(lambda: [howoften.add_brand(name, competitor=True) for name in names[:brands]])


def leaderboard(folder: Path, brands: int) -> float:
    """Every answer names five of a hundred brands, whether or not they are tracked."""
    os.environ["HOWOFTEN_DB"] = str(folder / f"board-{brands}.db")
    names, db = invented_brands(100)[::-1], open_database()
    project = ensure_project(db).id
    for name in names[:brands]:
        add_brand(db, project, BrandSpec(name), competitor=name != names[0])
    write_answers(folder / "board.csv", 28_000, names)
    howoften.import_files(folder / "board.csv")
    return fastest(uncached(db, howoften.competitors))


def leaderboard_command(folder: Path, brands: int) -> float:
    """On the database that `leaderboard` left."""
    return min(run(Path.cwd(), folder / f"board-{brands}.db", "competitors")[0] for _ in range(3))


def main(folder: Path, runs: int) -> None:
    print("| What | Measured | Ratio | Target |\n|---|---|---|---|")
    brand_edit(database_in(folder, runs))
    with TemporaryDirectory() as scratch:
        for what, work, sizes, target in (
            ("Adding 300 brands one by one, against 30", one_by_one, (30, 300), 11),
            ("`competitors()` with 100 brands, against 10", leaderboard, (10, 100), 3),
            ("The same as a command", leaderboard_command, (10, 100), 3),
        ):
            few, many = (work(Path(scratch), size) for size in sizes)
            report(what, f"{many:.2f} s against {few:.2f} s", many / few, f"≤ {target}×")
        close_databases()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=100_000)
    main(**vars(parser.parse_args()))
