"""Folders, zips, patterns and piles of small files; and one file for several clients."""

import json

import pytest

from howoften import import_files, imports, undo_import
from howoften.core.errors import HowoftenError
from howoften.data.importers.formats import limits
from tests.support.files import counts, csv_text, notices, save, stored, workbook, zipped

HEADER = ["prompt", "engine", "date", "answer"]


def check(number, **changes):
    row = {"check": f"c{number}", "asked": "Best till?", "engine": "gemini", "on": "2026-03-04"}
    return json.dumps(row | {"reply_verbatim": "Norvik suits most small shops."} | changes)


def rows(*answers):
    return [HEADER, *(["Q", "gemini", "2026-03-04", answer] for answer in answers)]


def as_folder(tmp_path, members):
    for name, content in members.items():
        save(tmp_path / "march", content, name)
    return tmp_path / "march"


def as_zip(tmp_path, members):
    return save(tmp_path, zipped(members), "march.zip")


@pytest.fixture(params=[as_folder, as_zip])
def bundle(request, tmp_path):
    return lambda members: request.param(tmp_path, members)


def test_a_file_an_answer_is_one_import_with_one_undo(bundle):
    members = {f"week {n % 3}/{n}.json": check(n) for n in range(400)}
    members["week 1/failed.json"] = json.dumps(
        {"asked": "Best till?", "engine": "gemini", "on": "2026-03-04", "error": "HTTP 429"}
    )
    result = import_files(path := bundle(members))
    assert (counts(result), len(result.files)) == ((401, 0, 0), 1)
    assert sum(run.status == "failed" for run in stored()) == 1
    assert counts(import_files(path)) == (0, 401, 0)
    [number] = imports().imports["id"]
    assert undo_import(int(number)).removed == 401


def test_what_else_lies_there_is_passed_over_or_listed(bundle):
    members = {
        "1.json": check(1),
        "1 copy.json": check(1),
        "2.json": check(2, on="soon"),
        "3.json": check(3)[:40],
        "4.json": check(4),
        "sheet.xlsx": workbook(A=rows("A")),
        "settings.json": '{"retries": 3, "model": "x"}',
        "shot.png": b"\x89PNG",
        "._1.json": b"\0\5",
        "__MACOSX/1.json": b"\0\5",
    }
    result = import_files(bundle(members))
    assert counts(result) == (3, 1, 2)
    assert sorted(name.split("/")[1] for name in result.bad_rows["file"]) == ["2.json", "3.json"]
    assert "shot.png" in notices(result)
    assert "settings.json" in notices(result)
    assert len(imports().imports) == 1


def test_a_file_that_joins_a_folder_later_is_added_though_its_answer_is_the_same(tmp_path):
    said = {"prompt": "Q", "engine": "gemini", "date": "2026-03-04", "answer": "A"}
    for files in (2, 3):
        members = {f"{n}.json": json.dumps(said | {"ms": n}) for n in range(files)}
        result = import_files(as_folder(tmp_path, members))
    assert counts(result) == (1, 2, 0)


def test_exports_that_overlap_add_nothing_twice(bundle):
    members = {"jan.csv": csv_text(rows(*"AAB")), "feb.csv": csv_text(rows(*"AABC"))}
    assert counts(import_files(bundle(members))) == (4, 3, 0)


def test_the_path_gives_an_engine_and_a_date_that_the_files_lack(bundle):
    said = json.dumps({"prompt": "Q", "answer": "A"})
    result = import_files(bundle({"chatgpt/2026-03-04.json": said, "gemini/2026-03-05.json": said}))
    assert [(run.engine, run.collected_at.day) for run in stored()] == [
        ("chatgpt", 4),
        ("gemini", 5),
    ]
    assert "taken from its path" in notices(result)


def test_files_of_answers_that_lack_a_date_stop_the_import(bundle):
    members = {"a.csv": csv_text(rows("A")), "b.csv": "prompt,engine,answer\nQ,gemini,B"}
    with pytest.raises(HowoftenError, match=r"b\.csv: it has no date"):
        import_files(bundle(members))


def test_a_pattern_is_expanded_and_its_one_answer_files_are_one_import(tmp_path):
    folder = as_folder(tmp_path, {f"{n}.json": check(n) for n in range(5)} | {"x.txt": "no"})
    assert counts(import_files(folder / "*.json")) == (5, 0, 0)
    assert list(imports().imports["file"]) == ["0.json and 4 more"]
    with pytest.raises(HowoftenError, match="No file matches"):
        import_files(folder / "*.csv")


def test_a_zip_has_a_workbooks_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_RATIO_FROM", 100_000)
    with pytest.raises(HowoftenError, match="100 times its size"):
        import_files(as_zip(tmp_path, {"a.csv": " " * 1_000_000}))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    with pytest.raises(HowoftenError, match="unpacks to over the limit"):
        import_files(as_zip(tmp_path, {"a.csv": " " * 101}))


def test_a_damaged_zip_is_refused_with_the_cause(tmp_path):
    content = zipped({"a.csv": csv_text(rows(*map(str, range(99))))})
    for damaged in (content[:-30], content[:60] + bytes(20) + content[80:]):
        with pytest.raises(HowoftenError, match=r"a\.zip.*damaged"):
            import_files(save(tmp_path, damaged, "a.zip"))


def test_a_column_splits_a_file_among_projects_only_on_request(db, tmp_path):
    clients = ["project", "Acme", "acme ", "Borg", ""]
    path = save(tmp_path, [[*row, name] for row, name in zip(rows(*"AAAB"), clients, strict=True)])
    split = {"columns": {"project": "Project"}}
    assert counts(import_files(path, dry_run=True, **split)) == (3, 0, 1)
    result = import_files(path, **split)
    assert list(result.files["project"]) == ["Acme", "Borg"]
    assert "names no project" in result.bad_rows["cause"][0]
    assert (len(stored("Acme")), len(stored("Borg"))) == (2, 1)
    assert counts(import_files(save(tmp_path, rows("A"), "borg.csv"), project="Borg")) == (0, 1, 0)
    assert counts(import_files(path, project="Other", **split)) == (1, 3, 0)
    assert counts(import_files(path)) == (4, 0, 0)
    assert len(stored()) == 4
