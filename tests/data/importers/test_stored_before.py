"""A file that the first release imported adds nothing, though it is now read better.

Each case holds the keys and statuses that the release stored for its file.
"""

from dataclasses import replace
from datetime import date

import pytest

from howoften import import_files, imports, undo_import
from howoften.core.records import RunRecord
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from howoften.data.store.prompts import list_prompts
from howoften.data.store.uploads import uploading
from tests.support.files import counts, notices, save, stored

GIVEN = {"engine": "gemini", "date": "2026-03-04"}
DAY = date(2026, 3, 4)
SAID = "Zento suits most small shops."
FILES = {
    "verdict": (f"prompt,answer,success\nQ,{SAID},true\nQ,{SAID},false", {}),
    "error as answer": ("prompt,answer\nQ,ERROR: timed out", {}),
    "label": (f"query_id,typed,answer\ntills,Best till?,{SAID}\ntills,Which reader?,{SAID}", {}),
    "market": (f"prompt,answer,where\nQ,{SAID},Denmark", {}),
    "own status": (f"prompt,answer,status\nQ,{SAID},SAVED\nQ,,LOGIN_WALL", {}),
    "empty list": ("prompt,mentioned,brands\nQ,yes,\nQ,no,", {"brand": "Norvik"}),
    "rivals": ("prompt,mentioned,brands\nQ,yes,Zento\nQ,no,Zento", {"brand": "Norvik"}),
    "rank": ("prompt,mentioned,position\nQ,yes,3", {"brand": "Norvik"}),
    "unread yes or no": ("prompt,brand,mention\nQ,Norvik,y\nQ,Norvik,n", {}),
    "links": ("prompt,brands,seen\nQ,Zento,https://a.example/x|https://b.example/y", {}),
    "regrouped": ("query_id,typed,brand\nq,Best till?,Norvik\nq,Which reader?,Zento", {}),
    "chat": (f"role,content\nuser,Best till?\nassistant,{SAID}", {"prompt": "Q"}),
}
RELEASED = {
    "regrouped": [("d081337500801d2a127ddfd3f1f97ec9-1", "ok")],
    "verdict": [
        ("e1005752fca85d143914e91564846456-1", "ok"),
        ("bfb83c7498935535dc19fe8aede2be1f-1", "failed"),
    ],
    "error as answer": [("0cecf402ba01ec0e6caf47748a610820-1", "ok")],
    "label": [
        ("399856dbdac111d4295b5aaada7057de-1", "ok"),
        ("399856dbdac111d4295b5aaada7057de-2", "ok"),
    ],
    "market": [("e1005752fca85d143914e91564846456-1", "ok")],
    "own status": [
        ("e1005752fca85d143914e91564846456-1", "ok"),
        ("5133d70bfa83ef8195dbef41d7020a63-1", "empty"),
    ],
    "empty list": [
        ("4e62842cd23434d95c23a63fd490720f-1", "ok"),
        ("4e62842cd23434d95c23a63fd490720f-2", "ok"),
    ],
    "rivals": [
        ("44a74e6f58f88eb35e357f15a826b1e2-1", "ok"),
        ("44a74e6f58f88eb35e357f15a826b1e2-2", "ok"),
    ],
    "rank": [("93962724641c6729c83c88e1f9a5f0d7-1", "ok")],
    "unread yes or no": [
        ("93962724641c6729c83c88e1f9a5f0d7-1", "ok"),
        ("93962724641c6729c83c88e1f9a5f0d7-2", "ok"),
    ],
    "links": [("44a74e6f58f88eb35e357f15a826b1e2-1", "ok")],
    "chat": [
        ("eb4857c45a9af5d6d4a1a7bf3db7cafc-1", "ok"),
        ("e1005752fca85d143914e91564846456-1", "ok"),
    ],
}


@pytest.mark.parametrize("kind", FILES)
def test_it_adds_nothing_until_it_is_undone(tmp_path, kind):
    content, values = FILES[kind]
    path, db = save(tmp_path, content), open_database()
    project_id = ensure_project(db).id
    run = RunRecord(key="", prompt="Q", engine="gemini", market="US", collected_at=DAY, answer=SAID)
    with uploading(db, project_id, path.name) as upload_id:
        runs = [replace(run, key=key, status=status) for key, status in RELEASED[kind]]
        ingest(db, project_id, runs, upload_id)
    before = stored()

    assert import_files(path, values=GIVEN | values, dry_run=True).imported == 0
    result = import_files(path, values=GIVEN | values)
    assert (result.imported, stored()) == (0, before)
    assert [prompt.text for prompt in list_prompts(db, project_id)] == ["Q"]
    assert "undo every import of this file and import it again" in notices(result)

    [number] = imports().imports["id"]
    undo_import(int(number))
    added = import_files(path, values=GIVEN | values).imported
    again = import_files(path, values=GIVEN | values)
    assert counts(again) == (0, added, 0)
    assert "undo" not in notices(again)
