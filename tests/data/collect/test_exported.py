"""Studies and the list of prompts travel with an export."""

import json
from collections import Counter

import pytest

import howoften
from howoften.data.store.database import open_database
from howoften.data.store.tracking_changes import tracking_changes
from tests.support.collecting import PRICE, add, collect, standing, stored


@pytest.fixture
def moved(tmp_path, monkeypatch):
    """Exports, turns to an empty database, and gives the file."""

    def move(extension="jsonl", alter=None):
        howoften.export(file := tmp_path / f"out.{extension}")
        if alter:
            first, *rest = file.read_text().splitlines()
            alter((row := json.loads(first))["howoften_project"])
            file.write_text("\n".join([json.dumps(row), *rest]))
        monkeypatch.setenv("HOWOFTEN_DB", str(tmp_path / "new.db"))
        return file

    return move


@pytest.mark.parametrize("extension", ["jsonl", "csv"])
def test_a_study_arrives_paused_and_asks_only_what_it_lacks(moved, clock, answerline, extension):
    clock(hours=14, minutes=58)
    add(prompts=["A?", "=B?", "C?"], markets=["US", "DE"], runs=3, days=3)
    howoften.add_prompts("Idle?", topic="Price", stage="decision")
    collect()
    howoften.retire_prompts("C?")
    prompts, before = howoften.prompts(), standing()
    file = moved(extension)
    assert "arrives paused" in " ".join(howoften.import_files(file).notices["notice"])
    howoften.import_files(file)
    assert howoften.prompts() == prompts
    assert howoften.studies().to_dict()["studies"] == [
        before | {"state": "paused", "next_run": None}
    ]
    with open_database().read() as session:
        assert [each.added for each in tracking_changes(session, 1)] == [False]
    assert collect().collected == 0

    howoften.control_study("Pilot", "resume")
    for _ in range(3):
        collect()
        clock(days=1)
    assert Counter(run.prompt for run in stored()) == {"A?": 6, "=B?": 6, "C?": 2}
    (study,) = howoften.studies().to_dict()["studies"]
    assert (study["state"], study["collected"], len(answerline.tasks)) == ("finished", 14, 14)
    assert study["spent"] == pytest.approx(14 * PRICE)


def test_tracking_keeps_its_monthly_cap_and_its_rounds(moved, clock):
    add(runs=2, every=7, cap=3 * PRICE, monthly=True)
    add("Model", engines="openai-api", models={"openai-api": "gpt-5"}, label_with="openai-api")
    howoften.control_study("Model", "cancel")
    collect()
    file = moved()
    howoften.import_files(file)
    states = howoften.studies().studies.set_index("name")["state"].to_dict()
    assert states == {"Pilot": "paused", "Model": "cancelled"}
    howoften.control_study("Pilot", "resume")
    assert collect().collected == 0
    clock(days=7)
    assert collect().collected == 1


def test_an_export_from_before_studies_travelled_opens(moved):
    add()
    collect()
    file = moved(alter=lambda setup: [setup.pop(key) for key in ("prompts", "studies", "changes")])
    assert howoften.import_files(file).imported == 3
    assert howoften.prompts().prompts["active"].tolist() == [True]


@pytest.mark.parametrize(
    "damage",
    [
        {"engines": [{"engine": "chatgpt", "model": None, "price": 0}]},
        {"engines": [{"engine": "grok", "model": None, "price": 1}]},
        {"engines": [{"engine": "chatgpt", "model": None, "price": 1, "left": [1, 1]}]},
        {"markets": ["EMEA"]},
        {"prompts": []},
        {"runs": 10**12},
        {"every": 0},
        {"name": ""},
    ],
)
def test_a_study_that_breaks_the_rules_is_left_out_and_the_answers_arrive(moved, damage):
    add()
    collect()
    done = howoften.import_files(moved(alter=lambda setup: setup["studies"][0].update(damage)))
    assert (done.imported, len(howoften.studies().studies)) == (3, 0)
    assert "was not added" in " ".join(done.notices["notice"])
