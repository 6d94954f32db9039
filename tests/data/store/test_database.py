"""Opening a database: new, old, too new, foreign, damaged or out of reach."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect
from sqlmodel import SQLModel

import howoften
from howoften import HowoftenError
from howoften.data.store import transfer  # noqa: F401 (it knows every table)
from howoften.data.store.brands import list_brands
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.migrations import REVISIONS
from howoften.data.store.projects import ensure_project, list_projects
from tests.support.child import finish, on_their_marks
from tests.support.databases import connected, every_row, invented_runs, thaw
from tests.support.runs import runs
from tests.support.server import free_port


def state_of(target):
    return every_row(target) if "://" in target else Path(target).read_bytes()


def assert_schema_is_the_tables(target):
    with connected(target) as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, SQLModel.metadata) == []
        # Alembic compares neither of these.
        for table in SQLModel.metadata.sorted_tables:
            key = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
            if connection.dialect.name == "sqlite":
                query = "SELECT sql FROM sqlite_master WHERE name = ?"
                sql = connection.exec_driver_sql(query, (table.name,)).scalar()
                options = table.dialect_options["sqlite"]
                assert ("AUTOINCREMENT" in sql) == options["autoincrement"]
                assert ("WITHOUT ROWID" not in sql) == options["with_rowid"]


def test_the_migrations_give_exactly_the_tables(db, db_target):
    assert_schema_is_the_tables(db_target)


@pytest.mark.parametrize("revision", REVISIONS)
def test_every_schema_version_opens_and_gives_the_same_results(db_target, cli, revision):
    thaw(revision, db_target)
    before = every_row(db_target)
    db = open_database()
    assert_schema_is_the_tables(db_target)
    after = every_row(db_target)
    assert {name: len(after[name]) for name in before} == {n: len(before[n]) for n in before}

    rates = cli("rates")
    assert (rates["brand"], rates["overall"]["rate"], rates["overall"]["n"]) == ("Norvik", 0.5, 24)
    cells = {cell["engine"]: (cell["mentions"], cell["excluded"]) for cell in rates["cells"]}
    assert cells == {"chatgpt": (7, 1), "gemini": (5, 0)}

    # The same runs, stored by this release, must give every figure alike.
    for name in ("Norvik", "Zento"):
        howoften.add_brand(name, competitor=name == "Zento", project="fresh")
    ingest(db, ensure_project(db, "fresh").id, invented_runs())
    weeks = ["--before", "2026-03-02..2026-03-08", "--after", "2026-03-09..2026-03-15"]
    for command in (["rates"], ["change", *weeks], ["competitors"], ["sources"], ["volatility"]):
        assert cli(*command) == cli(*command, "--project", "fresh")
    assert cli("change", *weeks)["overall"]["difference"] == pytest.approx(0.5)
    assert ingest(db, ensure_project(db).id, invented_runs()) == (0, 25)

    if int(revision) >= 2:
        studies = cli("study", "list", "--project", "trial")["studies"]
        found = {each["name"]: (each["collected"], each["pending"]) for each in studies}
        assert found == {"done": (2, 0), "paused": (0, 3)}


def test_a_database_of_a_newer_version_is_refused_untouched(db_target, cli):
    thaw(REVISIONS[-1], db_target)
    with connected(db_target) as connection:
        connection.exec_driver_sql(f"UPDATE alembic_version SET version_num = {len(REVISIONS) + 1}")
    before = state_of(db_target)
    assert "newer version of howoften" in cli.refusal("brand", "add", "Norvik")
    assert state_of(db_target) == before


@pytest.mark.parametrize("table", ["invoices", "alembic_version"])
def test_another_programs_database_is_refused_untouched(db_target, cli, table):
    with connected(db_target) as connection:
        connection.exec_driver_sql(f"CREATE TABLE {table} (version_num TEXT)")
        connection.exec_driver_sql(f"INSERT INTO {table} VALUES ('1')")
    before = state_of(db_target)
    assert "another program" in cli.refusal("brand", "add", "Norvik")
    assert state_of(db_target) == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda _: b"prompt,answer\n" * 100,
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:100] + b"\xff" * (len(whole) - 100),
    ],
    ids=["a CSV file", "cut short", "overwritten"],
)
def test_a_damaged_file_is_refused_untouched(cli, spoil):
    path = Path(os.environ["HOWOFTEN_DB"])
    thaw(REVISIONS[-1], path)
    path.write_bytes(spoilt := spoil(path.read_bytes()))
    message = cli.refusal("rates")
    assert "damaged" in message
    assert str(path) in message
    assert path.read_bytes() == spoilt


def test_a_file_left_without_a_write_ahead_log_gets_one():
    path = os.environ["HOWOFTEN_DB"]
    thaw(REVISIONS[-1], path)
    open_database()
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_reader_keeps_its_snapshot_while_another_writes(db, project):
    count = "SELECT count(*) FROM run"
    with db.read() as session:
        assert session.connection().exec_driver_sql(count).scalar() == 0
        ingest(db, project.id, runs(1, 3))
        assert session.connection().exec_driver_sql(count).scalar() == 0


@pytest.mark.slow
def test_several_processes_open_a_new_database_at_once(db_target):
    names = ["Norvik", "Quillo", "Tallivo", "Zento"]
    with on_their_marks(*(("brand", "add", name) for name in names)) as go:
        assert [finish(process)[::2] for process in go()] == [(0, "")] * 4
    (project,) = list_projects(open_database())
    assert sorted(brand.name for brand in list_brands(open_database(), project.id)) == names


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("postgresql://ana:hunter2@127.0.0.1:{port}/db", "cannot be used"),
        ("postgresql://ana@127.0.0.1:{port}/db?password=hunter2", "cannot be used"),
        ("postgresql://ana:x@hunter2@127.0.0.1:{port}/db", "%40"),
        ("postgresql://ana:hunter2/db", "malformed"),
        ("postgresql:/ana:hunter2@127.0.0.1:{port}/db", "malformed"),
        ("host=127.0.0.1 port={port} password=hunter2", "malformed"),
        ("mysql://ana:hunter2@127.0.0.1:{port}/db", "SQLite file or a postgresql:// URL"),
    ],
)
def test_a_bad_url_is_refused_without_its_password(target, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(HowoftenError, match=cause) as refusal:
        open_database(target.format(port=free_port()))
    assert "hunter2" not in f"{refusal.value} {refusal.value.__cause__}"
    assert not list(tmp_path.iterdir())


def test_a_folder_is_refused_as_a_database(tmp_path):
    with pytest.raises(HowoftenError, match="unable to open"):
        open_database(tmp_path)
