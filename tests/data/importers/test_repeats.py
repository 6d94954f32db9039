"""A run is stored once, however often and in whatever company it is imported."""

import pytest

from howoften import import_files, imports, undo_import
from howoften.core.errors import HowoftenError
from howoften.data.store.database import open_database
from howoften.data.store.projects import list_projects
from tests.support.files import counts, save, stored


@pytest.fixture
def file(tmp_path):
    def write(answers, ids=None, column="run_id", name="answers.csv"):
        header = ["prompt", "engine", "date", "answer", column if ids else "x"]
        rows = [
            ["Q", "gemini", "2026-03-04", *pair]
            for pair in zip(answers, ids or answers, strict=True)
        ]
        return save(tmp_path, [header, *rows], name)

    return write


def test_identical_answers_are_separate_runs_but_a_file_adds_nothing_twice(db, file):
    assert counts(import_files(file("AAB"))) == (3, 0, 0)
    assert counts(import_files(file("ABA", name="renamed.csv"))) == (0, 3, 0)
    assert counts(import_files(file("CABAA"))) == (2, 3, 0)
    assert [run.answer for run in stored()] == list("AABCA")


def test_an_id_that_repeats_merges_nothing(file):
    assert counts(import_files(file("AAB", "777"))) == (3, 0, 0)


def test_ids_reused_for_other_runs_swallow_nothing(file):
    import_files(file("ABC", "123"))
    assert counts(import_files(file("DEF", "123"))) == (3, 0, 0)


def test_ids_tell_identical_answers_in_two_files_apart(file):
    import_files(file("AA", "12"))
    assert counts(import_files(file("AAA", "234"))) == (2, 1, 0)


def test_row_numbers_dealt_out_again_are_not_ids(file):
    import_files(file("AB", "12", "id"))
    assert counts(import_files(file("BC", "12", "id"))) == (1, 1, 0)


def test_an_interrupted_import_is_finished_by_running_it_again(file):
    def stop(share):
        if share > 0.7:
            raise KeyboardInterrupt

    path = file(["A" * 200] * 3000)
    with pytest.raises(KeyboardInterrupt):
        import_files(path, progress=stop)
    assert len(stored()) == 2000
    assert counts(import_files(path)) == (1000, 2000, 0)


def test_progress_rises_to_one_across_files(file):
    shares = []
    import_files([file("A" * 900), file("B" * 900, name="b.csv")], progress=shares.append)
    assert shares == sorted(shares)
    assert len(set(shares)) > 3
    assert shares[-1] == 1


def test_a_dry_run_counts_as_the_import_would_and_stores_nothing(db, file):
    paths = [file("AAB"), file("BC", name="later.csv")]
    assert counts(import_files(paths, dry_run=True)) == (4, 1, 0)
    assert not list_projects(open_database())
    assert counts(import_files(paths)) == (4, 1, 0)
    assert counts(import_files(paths, dry_run=True)) == (0, 5, 0)


def test_one_refused_file_stops_them_all(file, tmp_path):
    with pytest.raises(HowoftenError, match=r"b\.csv"):
        import_files(
            [file("A"), save(tmp_path, "prompt,engine,date,answer\nQ,gemini,soon,A", "b.csv")]
        )
    assert not list_projects(open_database())


def test_undo_keeps_what_another_import_also_held(db, file):
    first = file("AB", name="first.csv")
    import_files([first, file("BC", name="second.csv"), first])
    past = imports().imports
    assert list(zip(past["file"], past["runs"], strict=True)) == [
        ("second.csv", 1),
        ("first.csv", 2),
    ]
    assert undo_import(int(past["id"][1])).removed == 1
    assert [run.answer for run in stored()] == ["B", "C"]
    assert counts(import_files(first)) == (1, 1, 0)
