from dataclasses import replace
from datetime import UTC, date, datetime
from unittest.mock import Mock

import pytest
from sqlmodel import func, select

from howoften.core.records import BrandLabel, Correction, Source
from howoften.data.store import ingest as ingest_module
from howoften.data.store import side_scoring
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from howoften.data.store.runs import all_runs
from howoften.data.store.tables import Cell, Citation, Mention, Run
from howoften.data.store.uploads import finish_upload, list_uploads, start_upload, undo_upload
from tests.support.runs import run, runs, track


def stored(db, project):
    with db.read() as session:
        return [each.record for each in all_runs(session, project.id)]


def count(db, table):
    with db.read() as session:
        return session.exec(select(func.count()).select_from(table)).one()


def test_every_field_comes_back(db, project):
    record = run(
        "Try Norvik.\r'; DROP TABLE run; --",
        collected_at=datetime(2026, 3, 1, 23, 30, tzinfo=UTC),
        brands=("Norvik",),
        entities=("Norvik",),
        citations=(Source("https://guide.com/a", "Guide"),),
        retrieved=(Source("https://other.com/"),),
        model="m1",
        topic="Billing",
        design="rolling",
        conditions={"device": "phone"},
        searched=True,
        cost=0.0006,
        payload={"text": ["星澜", None]},
        labels=(BrandLabel("Norvik", "qualified", "neutral"),),
        abstained=False,
        model_labels=(),
        corrections=(Correction("Norvik", named=True, note="checked"),),
        simulated=True,
    )
    ingest(db, project.id, [record])
    assert stored(db, project) == [record]


def test_a_known_key_adds_nothing_but_a_second_project_keeps_its_own(db, project):
    records = runs(2, 3)
    assert ingest(db, project.id, [*records, records[0]]) == (3, 1)
    assert ingest(db, project.id, records) == (0, 3)
    assert ingest(db, ensure_project(db, "Other").id, records) == (3, 0)


def test_spacing_alone_makes_no_new_cell(db, project):
    prompts = ["Best  tool?", " Best tool?\n", "Best tools?"]
    ingest(db, project.id, [run(prompt=prompt) for prompt in prompts])
    assert count(db, Cell) == 2


def test_characters_that_a_database_refuses_are_replaced(db, project):
    ingest(db, project.id, [run("a\0b\ud800", prompt="p\0", payload={"raw": "\0\ud800"})])
    (record,) = stored(db, project)
    assert (record.answer, record.prompt) == ("a\ufffdb\ufffd", "p\ufffd")
    assert record.payload == {"raw": "\0\ud800"}


def test_an_interrupted_stream_can_be_run_again(db, project, monkeypatch):
    monkeypatch.setattr(ingest_module, "RUNS_PER_COMMIT", 4)
    records = runs(5, 10)

    def interrupted():
        yield from records[:6]
        raise EOFError

    with pytest.raises(EOFError):
        ingest(db, project.id, interrupted())
    assert ingest(db, project.id, records) == (6, 4)


def test_a_brand_added_while_a_chunk_is_scored_is_not_missed(db, project, monkeypatch):
    edit = db.edit

    def add_brand_first(project_id):
        monkeypatch.setattr(db, "edit", edit)
        track(db, project, "Norvik")
        return edit(project_id)

    monkeypatch.setattr(db, "edit", add_brand_first)
    ingest(db, project.id, runs(3, 5))
    assert count(db, Mention) == 3


@pytest.mark.parametrize("second_process", ["works", "dies"])
def test_a_long_import_is_scored_alike_by_a_second_process(
    db, project, monkeypatch, second_process
):
    monkeypatch.setattr(ingest_module, "RUNS_PER_COMMIT", 4)
    monkeypatch.setattr(side_scoring, "score", scored_here := Mock(wraps=side_scoring.score))
    if second_process == "dies":
        monkeypatch.setenv("PYTHONHASHSEED", "no number")
    track(db, project, "Norvik")
    records = [each for _ in range(6) for each in runs(2, 3)]
    assert ingest(db, project.id, records + records[-5:]) == (18, 5)
    assert scored_here.called == (second_process == "dies")
    with db.read() as session:
        named = session.exec(select(Run.key).join(Mention)).all()
    assert set(named) == {each.key for each in records if "Norvik" in each.answer}


def test_only_usable_runs_have_citations(db, project):
    cited = {"citations": (Source("https://guide.com/a"),)}
    ingest(db, project.id, [run(" ", **cited), run(status="truncated", **cited)])
    assert count(db, Citation) == 0
    ingest(db, project.id, [run(None, entities=("Norvik",), **cited)])
    assert count(db, Citation) == 1


def upload(db, project, records):
    upload_id = start_upload(db, project.id, "answers.csv")
    ingest(db, project.id, records, upload_id)
    finish_upload(db, project.id, upload_id)
    return upload_id


def test_undo_removes_an_upload_and_what_was_derived(db, project):
    track(db, project, "Norvik")
    records = [replace(each, citations=(Source("https://guide.com/a"),)) for each in runs(2, 3)]
    first = upload(db, project, records)
    upload(db, project, records)
    assert [each.runs for each in list_uploads(db, project.id)] == [3]
    assert undo_upload(db, project.id, first) == 3
    assert [count(db, table) for table in (Run, Mention, Citation)] == [0, 0, 0]


def test_undo_keeps_runs_that_a_later_upload_also_held(db, project):
    march, april, may = (run(collected_at=date(2026, month, 1)) for month in (3, 4, 5))
    first = upload(db, project, [march, april])
    second = upload(db, project, [april, may])
    assert undo_upload(db, project.id, first) == 1
    assert stored(db, project) == [april, may]
    assert undo_upload(db, project.id, second) == 2
