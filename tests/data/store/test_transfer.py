"""Moving a database to PostgreSQL, and backing one up."""

import os
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import make_url
from sqlmodel import select

import howoften
from howoften.core.records import Correction
from howoften.data.monitor.delivery.destinations import held_back
from howoften.data.store.alerts import AlertCheck, AlertRow
from howoften.data.store.collection_tables import Batch, Lane
from howoften.data.store.database import open_database
from howoften.data.store.delivery_tables import Destination, Message
from howoften.data.store.ingest import ingest
from howoften.data.store.migrations import REVISIONS
from howoften.data.store.pending_scores import PendingMention, PendingRun
from howoften.data.store.projects import ensure_project
from howoften.data.store.tables import (
    Event,
    Preference,
    SavedPlan,
    StoredPosition,
    Threshold,
    TrackingChange,
)
from howoften.data.store.uploads import start_upload
from howoften.data.store.viewers import Viewer
from tests.support.child import killed_after, refusal_with_room_for
from tests.support.databases import connected, every_row, invented_runs, thaw
from tests.support.runs import run, runs

AWKWARD = 'Norvik\t\\N \\. "100%s" 🙂\r\n\\x00'
NOON = datetime(2026, 3, 2, 12, 0, 0, 120, UTC)


def fill(target):
    """Put rows in every table, and give them."""
    thaw(REVISIONS[-1], target)
    db = open_database(target)
    mine = {"project_id": ensure_project(db).id}
    payload = {"z": [1.0, 10**30, None], "a": "\0 \ud83d"}
    odd = run(
        AWKWARD,
        collected_at=NOON,
        cost=0.1 + 0.2,
        payload=payload,
        corrections=(Correction("Zento", named=True, note=AWKWARD),),
    )
    upload = start_upload(db, mine["project_id"], "again.csv")
    ingest(db, mine["project_id"], [odd, *invented_runs()], upload)
    limit = dict.fromkeys(("brand", "metric", "design", "direction", "owner", "consequence"), "")
    with db.write() as session:
        lane = session.exec(select(Lane.id)).first()
        session.add(Preference(name="note", value=AWKWARD, **mine))
        session.add(Event(day=1, label="Launch", **mine))
        session.add(TrackingChange(day=1, kind="market", subject="DE", added=True, **mine))
        session.add(Threshold(value=0.25, window_days=7, **limit, **mine))
        silence = {"form": "silent", "engine": "gemini", "last": "2026-03-01", "missed": 3}
        session.add(AlertRow(kind="silent", raised=1, ended=2, facts=silence, **mine))
        session.add(Viewer(email="kim@client.example", **mine))
        session.merge(AlertCheck(revision=1, day=1, **mine))
        session.add(SavedPlan(name="Plan", **mine))
        session.merge(StoredPosition(stamp="", figures="{}", **mine))
        session.add(Batch(key="call", lane_id=lane, created_at=NOON, lease_until=NOON))
        session.add(Destination(id=1, token="A1", service="slack", gets=["digest"]))
        session.add(PendingRun(run_id=1, **mine))
        session.flush()
        session.add(PendingMention(run_id=1, brand_id=1, rank=1, named_source="text"))
        session.add(Message(destination_id=1, kind="digest", key="2026-03-02"))
    rows = every_row(target)
    assert [table for table in rows if not rows[table]] == []
    return rows


@pytest.fixture
def source():
    return os.environ["HOWOFTEN_DB"]


def test_a_move_carries_every_row_and_the_results(source, postgres_url, cli, monkeypatch):
    rows, rates = fill(source), cli("rates")
    moved = cli("move", postgres_url)
    assert (moved["projects"], moved["runs"]) == (2, 28)
    assert every_row(postgres_url) == every_row(source) == rows
    monkeypatch.setenv("HOWOFTEN_DB", postgres_url)
    assert cli("rates") == rates


def test_a_move_says_that_sending_must_be_resumed(source, postgres_url, cli):
    fill(source)
    assert "press Resume sending" in cli("move", postgres_url)["warnings"][-1]
    assert len(held_back(open_database(postgres_url))) == 1


def test_new_rows_get_new_ids_after_a_move(source, postgres_url):
    rows = fill(source)
    howoften.move(postgres_url)
    with connected(postgres_url) as connection:
        sequences = connection.exec_driver_sql("SELECT sequencename FROM pg_sequences").scalars()
        for name in sequences.all():
            highest = max(row[0] for row in rows[name.removesuffix("_id_seq")])
            assert connection.exec_driver_sql(f"SELECT nextval('{name}')").scalar() == highest + 1


def test_a_move_refuses_a_target_with_data_and_hides_its_password(source, postgres_url, cli):
    fill(source)
    url = make_url(postgres_url)
    url = url.set(password=url.password or "hunter2")
    said = cli.text("move", url.render_as_string(hide_password=False))
    rows = every_row(postgres_url)
    refusal = cli.refusal("move", url.render_as_string(hide_password=False))
    assert "already holds data" in refusal
    assert f":{url.password}@" not in said + refusal
    assert every_row(postgres_url) == rows


def test_a_killed_move_leaves_the_target_empty_and_can_be_repeated(source, postgres_url):
    rows = fill(source)
    killed_after("SELECT setval", 3, "move", postgres_url)
    assert [name for name, some in every_row(postgres_url).items() if some] == ["alembic_version"]
    howoften.move(postgres_url)
    assert every_row(postgres_url) == rows


def test_a_move_takes_one_snapshot_and_tells_of_later_edits(source, postgres_url):
    rows, db = fill(source), open_database()
    moved = howoften.move(postgres_url, progress=lambda _: ingest(db, 1, runs(1, 1)))
    assert every_row(postgres_url) == rows
    assert "edited during the move" in moved.warnings[-1]


def test_a_move_needs_postgresql(source, cli, tmp_path):
    fill(source)
    assert "postgresql://" in cli.refusal("move", tmp_path / "other.db")
    assert not (tmp_path / "other.db").exists()


def test_a_backup_is_one_file_that_opens_with_every_row(db_target, cli, tmp_path, monkeypatch):
    rows, rates = fill(db_target), cli("rates")
    (out := tmp_path / "copies" / "it's Friday?.db").parent.mkdir()
    assert cli("backup", "--out", out)["runs"] == 28
    assert list(out.parent.iterdir()) == [out]
    assert every_row(out) == rows
    monkeypatch.setenv("HOWOFTEN_DB", str(out))
    assert cli("rates") == rates


def test_a_backup_is_of_one_moment_while_another_writes(db, project, db_target, tmp_path):
    ingest(db, project.id, runs(1000, 4000))
    rows = every_row(db_target)
    howoften.backup(tmp_path / "copy.db", progress=lambda _: ingest(db, project.id, runs(1, 1)))
    assert len(every_row(db_target)["run"]) > 4000
    assert every_row(tmp_path / "copy.db") == rows


def test_a_backup_replaces_a_file_only_when_told_to(source, cli, tmp_path):
    rows = fill(source)
    (out := tmp_path / "copy.db").write_text("Earlier")
    assert "--overwrite" in cli.refusal("backup", "--out", out)
    assert out.read_text() == "Earlier"
    cli("backup", "--out", out, "--overwrite")
    assert every_row(out) == rows


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("howoften.db", "in use"),
        ("howoften.db-wal", "in use"),
        ("open.db", "in use"),
        (".", "is a folder"),
        ("missing/copy.db", "No such file"),
    ],
)
def test_a_backup_refuses_a_place_where_it_would_do_harm(source, cli, tmp_path, out, cause):
    rows = fill(source)
    open_database(tmp_path / "open.db")
    assert cause in cli.refusal("backup", "--out", tmp_path / out, "--overwrite")
    assert every_row(source) == rows


def test_a_backup_without_room_keeps_the_earlier_one(db, project, tmp_path):
    ingest(db, project.id, runs(0, 3000))
    (out := tmp_path / "copies" / "copy.db").parent.mkdir()
    out.write_text("Earlier")
    message = refusal_with_room_for(500_000, "backup", "--out", out, "--overwrite")
    assert "No backup was made" in message
    assert "disk has room" in message
    assert [each.read_text() for each in out.parent.iterdir()] == ["Earlier"]


def test_a_missing_database_is_not_backed_up_as_an_empty_one(source, cli, tmp_path):
    assert "no database at" in cli.refusal("backup", "--out", tmp_path / "copy.db")
    assert not Path(source).exists()
