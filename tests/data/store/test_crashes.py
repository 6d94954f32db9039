"""A killed process or a full disk leaves a database that opens with its earlier data whole."""

import csv
import os
import sys
from pathlib import Path

import pytest

from howoften.data.store.database import close_databases, open_database
from howoften.data.store.ingest import RUNS_PER_COMMIT
from howoften.data.store.migrations import REVISIONS
from tests.support.child import killed_after, refusal_with_room_for
from tests.support.databases import connected, every_row, thaw

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits"),
]

ROWS = 2 * RUNS_PER_COMMIT + 400
EARLIER = ("rates", "--to", "2026-03-31")


@pytest.fixture
def april(tmp_path):
    """A file whose answers name Norvik and Quillo by turns."""
    with (path := tmp_path / "april.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["prompt", "engine", "market", "date", "answer"])
        for index in range(ROWS):
            answer = f"{('Norvik', 'Quillo')[index % 2]} suits {index} people." + " It is so." * 30
            writer.writerow(["Best invoicing tool?", "chatgpt", "US", "2026-04-15", answer])
    return path


def counted_in_march(cli):
    """Without the ranges, which also draw on April's answers to judge how alike days are."""
    return [(cell["engine"], cell["mentions"], cell["n"]) for cell in cli(*EARLIER)["cells"]]


def named_in_april(cli, brand="Norvik"):
    (cell,) = cli("rates", "--brand", brand, "--from", "2026-04-01")["cells"]
    return cell["mentions"], cell["n"]


def assert_whole(target, earlier_rows):
    rows = every_row(target)
    for table in ("run", "answer", "mention", "citation", "brand"):
        # A migration may have added columns, which come last.
        width = len(next(iter(earlier_rows[table])))
        assert set(earlier_rows[table]) <= {row[:width] for row in rows[table]}
    assert len(rows["answer"]) == len(rows["run"])
    if "://" not in target:
        with connected(target) as connection:
            assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
            assert connection.exec_driver_sql("PRAGMA foreign_key_check").all() == []


def test_a_killed_import_keeps_whole_runs_and_can_be_finished(db_target, cli, april):
    thaw(REVISIONS[-1], db_target)
    rows, counted = every_row(db_target), counted_in_march(cli)
    close_databases()
    # Its second transaction has stored runs and mentions, but not yet their answers.
    killed_after("INSERT INTO mention", 2, "import", april)
    assert_whole(db_target, rows)
    assert counted_in_march(cli) == counted
    assert named_in_april(cli) == (RUNS_PER_COMMIT // 2, RUNS_PER_COMMIT)
    assert cli("import", april)["duplicates"] == RUNS_PER_COMMIT
    assert named_in_april(cli) == (ROWS // 2, ROWS)


@pytest.mark.parametrize(
    "point", [("INSERT INTO pendingrun", 2), ("DELETE FROM mention", 1)], ids=str
)
def test_a_killed_rescore_is_finished_by_the_next_reader(db_target, cli, april, point):
    thaw(REVISIONS[-1], db_target)
    cli("import", april)
    rows = every_row(db_target)
    close_databases()
    killed_after(*point, "brand", "add", "Quillo", "--competitor")
    assert_whole(db_target, rows)
    left = every_row(db_target)
    assert left["pendingrun"]
    assert left["mention"] == rows["mention"]
    assert named_in_april(cli, "Quillo") == named_in_april(cli) == (ROWS // 2, ROWS)


@pytest.mark.parametrize("point", [("CREATE TABLE", 2), ("UPDATE alembic_version", 1)], ids=str)
def test_a_killed_migration_leaves_the_old_version_whole(db_target, cli, point):
    thaw("1", db_target)
    rows = every_row(db_target)
    killed_after(*point, "rates")
    assert every_row(db_target) == rows
    assert cli("rates")["overall"]["n"] == 24
    assert_whole(db_target, rows)


def test_a_database_killed_while_it_was_being_made_opens(db_target, cli):
    killed_after("CREATE TABLE", 5, "brand", "add", "Norvik")
    assert cli("brand", "add", "Norvik")["name"] == "Norvik"


def test_a_full_disk_stops_an_import_with_a_clear_message(cli, april):
    target = os.environ["HOWOFTEN_DB"]
    thaw(REVISIONS[-1], target)
    rows = every_row(target)
    message = refusal_with_room_for(Path(target).stat().st_size + 900_000, "import", april)
    assert "Check that the disk has room" in message
    assert_whole(target, rows)
    assert named_in_april(cli) == (RUNS_PER_COMMIT // 2, RUNS_PER_COMMIT)
    cli("import", april)
    assert named_in_april(cli) == (ROWS // 2, ROWS)


def test_a_full_disk_stops_a_migration_with_the_old_version_whole(cli):
    target = os.environ["HOWOFTEN_DB"]
    thaw("1", target)
    with connected(target) as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    rows = every_row(target)
    assert "Check that the disk has room" in refusal_with_room_for(33_000, "rates")
    assert every_row(target) == rows
    assert cli("rates")["overall"]["n"] == 24


def test_a_full_disk_on_the_server_stops_an_import_likewise(postgres_url, cli, april, monkeypatch):
    monkeypatch.setenv("HOWOFTEN_DB", postgres_url)
    thaw(REVISIONS[-1], postgres_url)
    rows = every_row(postgres_url)
    with open_database().write() as session:
        session.connection().exec_driver_sql(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql"
            " AS 'BEGIN RAISE disk_full; END';"
            f"CREATE TRIGGER no_room BEFORE INSERT ON answer FOR EACH ROW"
            f" WHEN (NEW.run_id > {RUNS_PER_COMMIT + 500}) EXECUTE FUNCTION no_room()"
        )
    assert "Check that the disk has room" in cli.refusal("import", april)
    assert_whole(postgres_url, rows)
    assert named_in_april(cli) == (RUNS_PER_COMMIT // 2, RUNS_PER_COMMIT)
