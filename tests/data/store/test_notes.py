import pytest

import howoften
from howoften.core.errors import HowoftenError
from howoften.core.reading.facts import Fact
from howoften.core.reading.themes import PRESETS, Theme
from howoften.data.project_setup import parse_setup, read_setup
from howoften.data.store import notes
from howoften.data.store.database import close_databases, open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import require_project
from tests.support.runs import run, track


def stored(db, project, brand="Norvik"):
    with db.read() as session:
        return notes.theme_list(session, project.id), notes.brand_notes(session, project.id, brand)


@pytest.fixture
def kept(db, project):
    track(db, project, "Norvik")
    ingest(db, project.id, [run()])
    notes.save_theme(db, project.id, "Vans", ["van", "lorry"])
    notes.hide_theme(db, project.id, PRESETS[0])
    notes.save_sheet(db, project.id, "Norvik", "Founded in 2014\n\n$9 a day")
    notes.mark_claim(db, project.id, "Norvik", Fact("year", "2016"), "wrong", "It was 2014")
    notes.dismiss_objection(db, project.id, "Norvik", "but it is red", "Roomy, but it is red")
    notes.check_pages(db, project.id, "Norvik", "year 2016", {"guide.example/a": False})
    return stored(db, project)


def test_everything_travels_with_an_export(db, kept, tmp_path):
    howoften.export(tmp_path / "all.jsonl")
    howoften.import_files(tmp_path / "all.jsonl", project="copy")
    assert stored(db, require_project(db, "copy")) == kept
    assert kept[1].sheet == ["Founded in 2014", "$9 a day"]


def test_everything_is_in_a_backup(kept, tmp_path):
    howoften.backup(tmp_path / "backup.db")
    close_databases()
    copy = open_database(tmp_path / "backup.db")
    assert stored(copy, require_project(copy)) == kept


def test_a_damaged_export_is_refused(db, project, kept):
    with db.read() as session:
        setup = read_setup(session, project.id).model_dump(mode="json")
    setup["preferences"]["themes"] = {"themes": [["Vans"]]}
    with pytest.raises(HowoftenError, match="damaged at “preferences"):
        parse_setup(setup)


def test_notes_follow_a_brand_to_its_new_name(db, project, kept):
    with db.edit(project.id) as session:
        notes.rename_notes(session, project.id, "Norvik", "Norvik Vans")
    assert stored(db, project, "Norvik Vans") == kept
    assert stored(db, project)[1] == notes.BrandNotes()


def test_a_hidden_theme_comes_back_with_its_keywords(db, project, kept):
    notes.hide_theme(db, project.id, Theme("Vans", ()))
    notes.save_theme(db, project.id, "Vans", ["transit"])
    notes.unhide_themes(db, project.id)
    assert stored(db, project)[0].themes[-3:] == [
        Theme("Vans", ("transit",)),
        PRESETS[0],
        Theme("Vans (earlier)", ("van", "lorry")),
    ]


@pytest.mark.parametrize(
    ("name", "keywords", "cause"),
    [
        (" ", ["van"], "needs a name"),
        ("vans", ["van"], "already a theme"),
        ("Size", ["-small", " "], "at least one keyword"),
        ("Size", ["*"], "needs a letter"),
        ("Size", ["x" * 81], "80 characters"),
        ("Size", [f"k{n}" for n in range(101)], "100 keywords"),
    ],
)
def test_a_bad_theme_is_refused_and_changes_nothing(db, project, kept, name, keywords, cause):
    with pytest.raises(HowoftenError, match=cause):
        notes.save_theme(db, project.id, name, keywords)
    assert stored(db, project) == kept
