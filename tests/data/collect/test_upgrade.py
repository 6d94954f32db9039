"""A study that an earlier release left half done."""

import json
from collections import Counter
from datetime import UTC, datetime

import pytest

import howoften
from howoften.data.collect.progress import study_progress
from howoften.data.store.database import open_database
from tests.support.collecting import PRICE, collect, standing, stored
from tests.support.databases import FROZEN, connected, every_row, thaw


@pytest.fixture
def half_done(db_target, answerline, clock):
    """Of Pilot's 20 tasks 8 are done, 2 queued and 2 in a call whose reply never came."""
    thaw("3", db_target, "_half_done")
    books = json.loads((FROZEN / "v3_half_done.json").read_text("utf-8"))
    for task_id, item in books["tasks"].items():
        answerline.tasks[task_id] = item, datetime.now(UTC)
        answerline.ids[item["idempotencyKey"]] = task_id
    answerline.replays = {key: (body, tuple(it)) for key, (body, it) in books["replays"].items()}
    clock(days=2, hours=16)


def finish(clock):
    for _ in range(4):
        collect()
        clock(days=1)


def assert_each_is_billed_and_stored_once(answerline):
    billed = {id_: item["payload"]["prompt"] for id_, (item, _) in answerline.tasks.items()}
    assert sorted((r.payload["task"]["id"], r.prompt) for r in stored()) == sorted(billed.items())
    spent = standing()["spent"] + standing("Later")["spent"]
    assert spent == pytest.approx(len(billed) * PRICE)


def test_it_finishes_with_nothing_lost_or_paid_twice(half_done, db_target, answerline, clock):
    before = every_row(db_target)
    assert (standing()["collected"], standing()["pending"]) == (8, 12)
    after = every_row(db_target)
    assert (after["task"], after["batch"]) == (before["task"], before["batch"])
    listed = howoften.prompts().prompts
    assert dict(zip(listed["prompt"], listed["studies"], strict=True)) == {
        "Best tool?": ["Pilot", "Later"],
        "Outil pour un café ?": ["Pilot"],
        "Never asked?": ["Later"],
    }

    howoften.control_study("Later", "resume")
    finish(clock)
    assert_each_is_billed_and_stored_once(answerline)
    assert {standing(name)["state"] for name in ("Pilot", "Later")} == {"finished"}
    assert Counter((run.prompt, run.market) for run in stored()) == {
        ("Best tool?", "US"): 10,
        ("Outil pour un café ?", "US"): 10,
        ("Best tool?", "DE"): 1,
        ("Never asked?", "DE"): 1,
    }


def test_it_can_be_edited_while_the_old_tasks_are_in_flight(half_done, answerline, clock):
    howoften.edit_study("Pilot", retire_prompts="Best tool?", add_prompts="New?")
    finish(clock)
    finish(clock)  # The new prompt gets its five days from today.
    assert_each_is_billed_and_stored_once(answerline)
    asked = Counter(run.prompt for run in stored())
    assert asked == {"Best tool?": 6, "Outil pour un café ?": 10, "New?": 10}


def test_a_study_of_undecided_cells_is_still_known_as_one(half_done, db_target):
    with connected(db_target) as connection:
        connection.exec_driver_sql("DELETE FROM task WHERE lane_id = 3 AND prompt = 0")
    found = {each.study.name: each.undecided_cells for each in study_progress(open_database(), 1)}
    assert found == {"Pilot": None, "Later": 1}
