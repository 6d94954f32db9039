"""Looking inside a database without opening it through howoften, and frozen ones of each version.

After adding a migration, `python -m tests.support.databases REVISION` freezes that version.
A released version's file is never written again.
"""

import os
import sqlite3
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import JSON, MetaData, Text, create_engine, func, select

import howoften
from howoften.core.records import Source
from howoften.data.store.database import close_databases, database_url, open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.migrations import upgrade
from howoften.data.store.projects import ensure_project
from howoften.data.store.uploads import uploading
from tests.support.runs import run, track

FROZEN = Path(__file__).parents[1] / "schemas"


@contextmanager
def connected(target):
    engine = create_engine(database_url(target))
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


def tables_of(connection):
    """Reflected, so that none can be forgotten."""
    metadata = MetaData()
    metadata.reflect(connection)
    return metadata.sorted_tables


def every_row(target):
    with connected(target) as connection:
        return {
            table.name: sorted(
                connection.execute(
                    select(*(c.cast(Text) if isinstance(c.type, JSON) else c for c in table.c))
                ),
                key=repr,
            )
            for table in tables_of(connection)
        }


def thaw(revision, target, variant=""):
    """Make `target` a database as the release with this schema version left it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "frozen.db") if "://" in str(target) else target
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript((FROZEN / f"v{revision}{variant}.sql").read_text("utf-8"))
        if path != target:
            _copy(path, target, revision)


def _copy(source, target, revision):
    with connected(source) as old, connected(target) as new:
        upgrade(new, revision)
        sources = {table.name: table for table in tables_of(old)}
        for table in tables_of(new):
            rows = old.execute(select(sources[table.name])).mappings().all()
            if rows and table.name != "alembic_version":
                for column in table.c:
                    if isinstance(column.type, JSON):
                        column.type.none_as_null = True
                new.execute(table.insert(), list(map(dict, rows)))
                if new.dialect.name == "postgresql" and "id" in table.c:
                    sequence = func.pg_get_serial_sequence(table.name, "id")
                    new.execute(select(func.setval(sequence, func.max(table.c.id))))


def invented_runs():
    """Twelve runs a week for two weeks. Norvik is named in 3 and then 9, and Zento in the rest."""
    for week, named in enumerate((3, 9)):
        for index in range(12):
            brand = "Norvik" if index < named else "Zento"
            yield run(
                f"{brand} is a solid pick for a café.",
                key=f"{week}-{index}",
                day=7 * week + index % 6,
                engine=("chatgpt", "gemini")[index % 2],
                topic="Invoicing",
                citations=(Source(f"https://{brand.lower()}.example/pricing"),),
            )
    yield run(None, key="failed", status="failed", error="Timed out")


def _freeze(revision, folder):
    os.environ["HOWOFTEN_DB"] = str(folder / "head.db")
    db = open_database()
    project = ensure_project(db)
    track(db, project, "Norvik", "Zento")
    with uploading(db, project.id, "invented.csv") as upload_id:
        ingest(db, project.id, invented_runs(), upload_id)
    if int(revision) >= 2:
        study = {"prompts": "Best tool?", "engines": "simulated", "markets": "US", "cap": 1}
        howoften.add_study("done", runs=2, project="trial", **study)
        howoften.collect(wait=True)
        howoften.add_study("paused", runs=3, project="trial", **study)
        howoften.control_study("paused", "pause", project="trial")
    close_databases()
    _copy(folder / "head.db", folder / "frozen.db", revision)
    with closing(sqlite3.connect(folder / "frozen.db")) as connection:
        lines = [f"-- Schema version {revision}, with invented data.", *connection.iterdump()]
    FROZEN.mkdir(exist_ok=True)
    (FROZEN / f"v{revision}.sql").write_text("\n".join(lines).replace(" \n", "\n") + "\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _freeze(sys.argv[1], Path(scratch))
