"""Nothing half done looks done, and an undo takes back all that its import brought."""

import os
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

import howoften
from howoften.dashboard.sentences.past_imports import undo_warning
from howoften.data.store import ingest, uploads
from howoften.data.store.database import Database, open_database
from howoften.data.store.prompts import list_prompts, set_topics
from tests.support.child import killed_after, refusal_with_room_for
from tests.support.files import save, stored

HEADER = ["prompt", "engine", "date", "answer", "topic"]


@pytest.fixture
def add(tmp_path):
    """Imports a run for each letter, under the same file name unless one is given."""

    def add(letters, topic="", name="a.csv", prompt="Q", **options):
        rows = [[prompt, "gemini", "2026-03-04", f"Answer {each}", topic] for each in letters]
        return howoften.import_files(save(tmp_path, [HEADER, *rows], name), **options)

    return add


def past():
    return howoften.imports().to_dict()["imports"]


def topics(db, project):
    return {each.text: each.topic for each in list_prompts(db, project.id)}


def during_edit(monkeypatch, number, action):
    """Do something just before the database's edit of this number."""
    edit, seen = Database.edit, []

    def counted(self, project_id):
        seen.append(1)
        if len(seen) == number:
            action()
        return edit(self, project_id)

    monkeypatch.setattr(Database, "edit", counted)


@pytest.mark.parametrize("moment", [2, 3, 4, 5])
def test_a_file_imported_again_during_its_undo_stays_whole(db, add, monkeypatch, moment):
    monkeypatch.setattr(uploads, "RUNS_PER_DELETE", 2)
    add("ABCDEF")
    again = []
    during_edit(monkeypatch, moment, lambda: again.append(add("ABCDEF")))
    howoften.undo_import(past()[0]["id"])
    assert len(stored()) == 6
    assert (again[0].imported, again[0].duplicates) == (6, 0)
    assert [(each["runs"], each["unfinished"]) for each in past()] == [(6, None)]


def test_an_import_that_is_undone_while_it_runs_stops_and_leaves_nothing(db, add, monkeypatch):
    monkeypatch.setattr(ingest, "RUNS_PER_COMMIT", 2)
    during_edit(monkeypatch, 2, lambda: howoften.undo_import(past()[0]["id"]))
    with pytest.raises(howoften.HowoftenError, match="undone while it was running"):
        add("ABCDEF")
    assert (stored(), past()) == ([], [])


def test_undo_takes_its_prompts_and_topics_so_that_the_right_file_decides(db, project, add):
    add("A", prompt="Kept", name="first.csv")
    add("B", "Wrong", prompt="Kept")
    add("C", "Wrong", prompt="Stray")
    for each in past()[:2]:
        howoften.undo_import(each["id"])
    assert topics(db, project) == {"Kept": None}
    add("B", "Right", prompt="Kept")
    assert topics(db, project) == {"Kept": "Right"}


def test_undo_gives_way_to_a_later_import_and_keeps_what_the_user_typed(db, project, add):
    add("A", "Wrong")
    add("B", "Right")
    howoften.undo_import(past()[1]["id"])
    assert topics(db, project) == {"Q": "Right"}
    add("C", "Other")
    set_topics(db, project.id, {list_prompts(db, project.id)[0].id: "Mine"})
    howoften.undo_import(past()[1]["id"])
    assert topics(db, project) == {"Q": "Mine"}


def test_the_confirmation_counts_only_the_runs_that_will_go(db, project, add):
    add("ABC")
    add("BCD", name="b.csv")
    first = uploads.list_uploads(db, project.id)[1]
    assert "removes 1 answer that a.csv added" in undo_warning(first)
    assert "2 answers that another import also held will stay" in undo_warning(first)
    assert howoften.undo_import(first.id).removed == 1
    assert [(each.runs, each.kept) for each in uploads.list_uploads(db, project.id)] == [(3, 0)]


def test_an_interrupted_import_is_marked_until_the_same_file_finishes_it(db, add, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(ingest, "RUNS_PER_COMMIT", 2)
    during_edit(monkeypatch, 2, interrupt)
    with pytest.raises(KeyboardInterrupt):
        add("ABCDE")
    add("XY")  # Another file of that name does not finish it.
    assert [(each["runs"], each["unfinished"]) for each in past()] == [(2, None), (2, "import")]
    assert "only partly in, with 2 answers" in howoften.imports().summary
    assert "import the same file again" in howoften.imports().summary
    add("ABCDE")
    assert [(each["runs"], each["unfinished"]) for each in past()] == [(2, None), (5, None)]
    assert howoften.undo_import(past()[1]["id"]).removed == 5


@pytest.mark.slow
def test_a_killed_import_is_marked(tmp_path):
    rows = [["Q", "gemini", "2026-03-04", f"Answer {each}", ""] for each in range(1200)]
    killed_after("INSERT INTO answer", 2, "import", save(tmp_path, [HEADER, *rows]))
    assert [(each["runs"], each["unfinished"]) for each in past()] == [(1000, "import")]


def test_a_time_without_a_zone_keeps_its_day_and_hour_when_the_zone_is_set(db, cli, tmp_path):
    rows = [
        ["Q", "gemini", "2026-03-04 23:30", "A", ""],
        ["Q", "gemini", "2026-03-04 23:30Z", "B", ""],
    ]
    howoften.import_files(save(tmp_path, [HEADER, *rows]))
    assert cli("settings", "--timezone", "asia/tokyo")["timezone"] == "Asia/Tokyo"
    tokyo = ZoneInfo(cli("settings")["timezone"])
    assert [run.collected_at for run in stored()] == [
        datetime(2026, 3, 4, 23, 30, tzinfo=tokyo),
        datetime(2026, 3, 5, 8, 30, tzinfo=tokyo),
    ]
    assert cli("rates", "--brand", "X", "--to", "2026-03-04")["overall"]["n"] == 1


def test_an_unknown_zone_is_refused_before_a_project_is_made(cli):
    assert "not a time zone" in cli.refusal("settings", "--timezone", "Mars", "--project", "new")
    assert not Path(os.environ["HOWOFTEN_DB"]).exists()


@pytest.mark.parametrize(
    "command",
    ["rates", "change", "sources", "brand suggest", "export --out x.csv", "report --out x.html"],
)
def test_reading_a_mistyped_database_says_so_and_makes_none(cli, command):
    assert f"no database at {os.environ['HOWOFTEN_DB']}" in cli.refusal(*command.split())
    assert not Path(os.environ["HOWOFTEN_DB"]).exists()


def test_lists_and_dry_runs_work_without_a_database_and_make_none(cli, add):
    assert "no database at" in cli("imports")["summary"]
    assert add("AB", dry_run=True).imported == 2
    assert not Path(os.environ["HOWOFTEN_DB"]).exists()


def test_a_read_only_database_says_what_to_do(add):
    add("A")
    with open_database().bare_sqlite() as connection:  # The tests may run as root.
        connection.execute("PRAGMA query_only = ON")
    with pytest.raises(howoften.HowoftenError, match=r"read-only.*work on a copy"):
        howoften.add_brand("Norvik")


@pytest.mark.slow
@pytest.mark.parametrize("room", [40_000, 300_000])
def test_a_workbook_on_a_full_disk_is_refused_in_words(demo_db, tmp_path, room):
    out = tmp_path / "report.xlsx"
    said = refusal_with_room_for(room, "report", "--out", out, "--project", "demo")
    assert "The workbook cannot be written: File too large" in said
    assert not out.exists()


def test_the_version_is_the_packages(cli):
    assert cli.text("--version") == "howoften 0.1.0\n"
