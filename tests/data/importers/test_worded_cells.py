"""Ranks written in words, and the errors of common libraries saved as answers."""

from datetime import date

import pytest

from howoften import add_brand, competitors, import_files
from howoften.core.records import RunRecord
from howoften.data.importers.mapping.statuses import status_in_text
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from howoften.data.store.uploads import uploading
from tests.support.files import save, stored

GIVEN = {"engine": "gemini", "date": "2026-03-04"}


@pytest.mark.parametrize(
    "content",
    [
        "prompt,mentioned,placement\nQ,yes,2nd\nQ,yes,4TH\nQ,no,",
        "prompt,mentioned,position\nQ,yes,2 of 5\nQ,yes,4/6\nQ,no,",
        "prompt,mentioned,rank\nQ,yes,2\nQ,yes,4th place\nQ,no,",
        "prompt,position\nQ,2e\nQ,4º\nQ,",
        "prompt,mentioned,our position\nQ,yes,2\nQ,yes,4" + "\nQ,no,not listed" * 3,
    ],
)
def test_a_rank_in_words_is_kept(tmp_path, content):
    import_files(save(tmp_path, content), values=GIVEN | {"brand": "Norvik"})
    add_brand("Norvik")
    assert [run.brands for run in stored()][:3] == [("Norvik",), ("Norvik",), ()]
    assert competitors().brands["mean_rank"][0] == 3


def test_a_list_that_worded_ranks_reorder_is_known_by_the_key_of_the_first_release(tmp_path):
    path, db = save(tmp_path, "prompt,brand,rank\nQ,Zento,2nd\nQ,Norvik,1"), open_database()
    project_id = ensure_project(db).id
    run = RunRecord(
        key="fdd370ba4807c894b4179f82dc0dc39e-1",
        prompt="Q",
        engine="gemini",
        market="US",
        collected_at=date(2026, 3, 4),
        brands=("Zento", "Norvik"),
    )
    with uploading(db, project_id, path.name) as upload_id:
        ingest(db, project_id, [run], upload_id)
    assert import_files(path, values=GIVEN).imported == 0

    import_files(path, values=GIVEN, project="new")
    assert [run.brands for run in stored("new")] == [("Norvik", "Zento")]


@pytest.mark.parametrize(
    "text",
    [
        "HTTPSConnectionPool(host='api.example', port=443): Read timed out.",
        "('Connection aborted.', RemoteDisconnected('closed'))",
        "<urlopen error [Errno -2] Name or service not known>",
        "read ECONNRESET",
        "socket hang up",
        "Expecting value: line 1 column 1 (char 0)",
        "'NoneType' object has no attribute 'text'",
        "[object Object]",
        "undefined",
        "Overloaded",
        "Bad Gateway",
        "The model is overloaded. Please try again later.",
        "Your credit balance is too low to access the API.",
        "Page.goto: Timeout 30000ms exceeded.",
        "API call failed after 3 retries",
    ],
)
def test_a_librarys_error_is_a_failed_run(text):
    assert status_in_text(text) == "failed"


@pytest.mark.parametrize(
    "text",
    [
        "Overloaded vans are fined, so book Norvik.",
        "Undefined terms make a quote risky.",
        "Read Everything is a good book club.",
        "The server is overloaded when shops peak, so try Norvik.",
        "Your credit balance is too low for that card.",
    ],
)
def test_an_answer_that_opens_like_one_is_an_answer(text):
    assert status_in_text(text) is None
