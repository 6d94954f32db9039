"""An export read back into an empty project is the same project."""

import csv
import json
from datetime import UTC, date, datetime

import pytest

from howoften import export, import_files
from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.core.records import BrandLabel, Correction, Source
from howoften.data import exporting
from howoften.data.project_setup import read_setup
from howoften.data.store.brands import add_brand
from howoften.data.store.events import add_event
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import require_project, set_preference, update_settings
from howoften.data.store.tables import SavedPlan, Threshold
from tests.support.files import counts, notices, save, stored
from tests.support.runs import run

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "'=1", "\t=1", " =1", "N/A", "null", "007", "a;=1"]
FULL = {
    "collected_at": datetime(2026, 3, 2, 23, 30, 0, 123456, tzinfo=UTC),
    "market": "NA",
    "brands": ("Norvik", "Marr, Tull | Co"),
    "entities": ("Zento",),
    "citations": (
        Source("https://r.example/1", "Guide", "guide.example", "https://guide.example/"),
    ),
    "retrieved": (Source("https://b.example/"),),
    "model": "m-1",
    "topic": "Tills",
    "design": "fixed",
    "conditions": {"device": "mobile", "search": True},
    "searched": False,
    "cost": 0.0006,
    "payload": {"task": {"id": "t", "status": "COMPLETED"}, "deep": [1, None, {"a.b": "\u2028"}]},
    "labels": (BrandLabel("Norvik", "qualified", "neutral"),),
    "abstained": False,
    "model_labels": (),
    "corrections": (Correction("Norvik", False, sentiment="negative", note="=not us\r"),),
    "simulated": True,
}
formats = pytest.mark.parametrize("name", ["all.jsonl", "all.json", "all.CSV"])


def setup_of(db, name):
    with db.read() as session:
        return read_setup(session, require_project(db, name).id)


@pytest.fixture
def furnished(db, project):
    update_settings(db, project.id, timezone="Asia/Tokyo", confidence=0.9, stable_from=0.8)
    add_brand(db, project.id, BrandSpec("Norvik", ("NVK",), ("norvik.com",), ("Norvik Bank",)))
    add_brand(db, project.id, BrandSpec("Zento"), competitor=True)
    add_event(db, project.id, date(2026, 3, 3), "Launch", "Tills")
    set_preference(db, project.id, "colour", "#123456")
    limit = {"metric": "flip_rate", "design": "fixed", "direction": "above", "value": 0.3}
    duty = {"owner": "Search team", "consequence": "Review", "window_days": 7}
    with db.edit(project.id) as session:
        session.add(Threshold(project_id=project.id, brand="Norvik", **limit, **duty))
        session.add(SavedPlan(project_id=project.id, name="Pilot", details={"margin": 0.1}))
    return project


@formats
def test_every_field_and_setting_comes_back(db, furnished, tmp_path, name):
    records = [
        run(**FULL),
        run(None, brands=(), citations=()),
        run(None, status="failed", error="-1: timeout"),
        run(" "),
        run(" padded\x1b\r\n星\x85 "),
        *(run(text, prompt=text) for text in FORMULAS),
    ]
    ingest(db, furnished.id, records)
    path = tmp_path / name
    assert export(path).runs == len(records)
    assert counts(import_files(path, project="copy")) == (len(records), 0, 0)
    assert stored("copy") == stored()
    assert stored("copy")[0] == records[0]
    before = setup_of(db, None)
    assert setup_of(db, "copy") == before
    assert counts(import_files(path)) == (0, len(records), 0)
    assert setup_of(db, None) == before


@formats
def test_1001_rows_with_a_lone_carriage_return_all_come_back(db, project, tmp_path, name):
    ingest(db, project.id, [run("one\rtwo" if n == 500 else "Norvik.") for n in range(1001)])
    export(tmp_path / name)
    assert counts(import_files(tmp_path / name, project="copy")) == (1001, 0, 0)
    assert stored("copy")[500].answer == "one\rtwo"


@formats
def test_a_project_without_runs_still_carries_its_settings(db, furnished, tmp_path, name):
    export(tmp_path / name)
    assert counts(import_files(tmp_path / name, project="copy")) == (0, 0, 0)
    assert setup_of(db, "copy") == setup_of(db, None)


def test_no_cell_starts_a_formula(db, project, tmp_path):
    ingest(db, project.id, [run(text, prompt=text, model=text, topic=text) for text in FORMULAS])
    export(tmp_path / "all.csv")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert len(rows) == len(FORMULAS) + 1
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


def test_a_project_with_runs_keeps_its_own_settings(db, furnished, tmp_path):
    export(tmp_path / "all.jsonl")
    import_files(save(tmp_path, "prompt,engine,date,answer\nQ,gemini,2026-03-04,A"), project="busy")
    assert "timezone" in notices(import_files(tmp_path / "all.jsonl", project="busy"))
    assert require_project(db, "busy").timezone == "UTC"


def test_edited_rows_are_checked_and_may_be_in_any_order(db, furnished, tmp_path):
    ingest(db, furnished.id, [run(), run(), run()])
    export(tmp_path / "all.json")
    rows = json.loads((tmp_path / "all.json").read_text())[::-1]
    rows[1]["status"] = "odd"
    result = import_files(save(tmp_path, json.dumps(rows)), project="copy")
    assert counts(result) == (2, 0, 1)
    assert "status" in result.bad_rows["cause"][0]
    assert setup_of(db, "copy") == setup_of(db, None)


def test_an_export_from_a_newer_version_is_refused(tmp_path):
    with pytest.raises(HowoftenError, match="newer"):
        import_files(save(tmp_path, '[{"howoften_key": "k", "howoften_project": {"format": 2}}]'))


def test_a_failed_export_leaves_the_earlier_file(db, project, tmp_path, monkeypatch):
    def full_disk(rows):
        yield from ["half"] * 1000
        raise OSError(28, "No space left on device")

    folder = tmp_path / "out"
    folder.mkdir()
    path = save(folder, "earlier", "all.csv")
    monkeypatch.setitem(exporting.FORMATS, "csv", full_disk)
    with pytest.raises(HowoftenError, match="No space"):
        export(path)
    assert [(each.name, each.read_text()) for each in folder.iterdir()] == [("all.csv", "earlier")]


def test_a_workbook_is_refused_as_it_would_cut_answers(project, tmp_path):
    with pytest.raises(HowoftenError, match="Excel cell"):
        export(tmp_path / "all.xlsx")
