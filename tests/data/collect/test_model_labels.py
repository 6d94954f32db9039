import json

import pytest
from sqlmodel import select

import howoften
from howoften.core.records import BrandLabel
from howoften.data.collect.labelling import read_labels
from howoften.data.store.ingest import ingest
from howoften.data.store.tables import Mention
from tests.support.collecting import add, collect, standing, stored
from tests.support.providers import message
from tests.support.runs import run, runs, track


def labels(*names, recommendation="negative", sentiment="negative"):
    brands = [{"name": n, "recommendation": recommendation, "sentiment": sentiment} for n in names]
    return json.dumps({"brands": brands})


def reply(text):
    """It costs $0.0002 on the labelling model."""
    usage = {"input_tokens": 1000, "output_tokens": 200}
    return 200, {"output": [message({"type": "output_text", "text": text})], "usage": usage}


def test_a_name_that_is_not_verbatim_in_the_answer_is_dropped():
    answer = "Norvik is optimized for 日本のソニー and C++."
    found = read_labels(labels("Norvik", "norvik", "Zento", "zed", "", "ソニー", "C++"), answer)
    assert [label.brand for label in found] == ["Norvik", "ソニー", "C++"]


def test_labels_are_read_from_a_code_block_and_unknown_values_are_left_out():
    fenced = f"```json\n{labels('Norvik', recommendation=['superb'])}\n```"
    assert read_labels(fenced, "Norvik.") == [BrandLabel("Norvik", None, "negative")]
    assert [read_labels(each, "Norvik.") for each in ("", "Sorry.", "{}", "{]}")] == [None] * 4


def test_stored_answers_are_labelled_once_and_marked_as_model_labelled(db, project, api, cli):
    track(db, project, "Norvik", "Zento")
    ingest(db, project.id, [*runs(2, 2), run(None, brands=("Norvik",)), run("", status="failed")])
    api.usual = reply(labels("Norvik", "Zento"))
    assert cli("label", "--dry-run")["answers"] == 2
    assert cli("label", "--cap", 1)["answers"] == 2
    assert "No answer" in cli.refusal("label", "--cap", 1)
    assert (collect().spent, len(api.calls)) == (0.0004, 2)
    assert "tools" not in api.calls[0].body
    assert stored()[0].model_labels == (BrandLabel("Norvik", "negative", "negative"),)
    with db.read() as session:
        scored = session.exec(select(Mention.sentiment, Mention.sentiment_source)).all()
    assert scored.count(("negative", "model")) == 2
    assert "No answer" in cli.refusal("label", "--cap", 1)


def test_a_study_labels_its_own_answers_under_the_same_cap(db, api):
    api.usual = reply(labels("Norvik"))
    add(runs=10, label_with="openai-api", cap=0.0135)
    collect()
    labelled = sum(each.model_labels is not None for each in stored())
    assert 0 < labelled == len(api.calls) < len(stored()) == 10
    assert standing()["spent"] == pytest.approx(0.006 + 0.0002 * labelled)
    assert standing()["state"] == "capped"


def test_a_reply_without_labels_is_a_failure_that_can_be_retried(api):
    api.script, api.usual = [reply("I would rather not.")], reply(labels())
    add(runs=1)
    collect()
    howoften.label(study="Pilot")
    assert (collect().failed, stored()[0].model_labels) == (1, None)
    howoften.control_study("Pilot", "retry")
    assert (collect().failed, stored()[0].model_labels) == (0, ())
