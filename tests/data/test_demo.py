import re
from datetime import timedelta

import pytest

import howoften
from howoften.core.simulated import demo, small_demo
from howoften.core.stats.periods import around
from howoften.data.analysis.change import campaign
from howoften.data.analysis.outline import outline
from howoften.data.analysis.scope import Scope
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project, list_projects
from howoften.data.store.prompts import list_prompts
from tests.support.runs import run

pytestmark = pytest.mark.usefixtures("demo_db")


def test_the_demo_is_labelled_keeps_to_its_project_and_loads_once(cli):
    before = cli("rates", "--project", "demo")
    assert cli("demo")["project"] == "demo"
    assert cli("rates", "--project", "demo") == before
    assert [each.name for each in list_projects(open_database())] == ["demo", "demo-small"]
    assert cli.text("rates", "--project", "demo").startswith("(Simulated data)")
    assert all(before["classes"].values())
    assert before["overall"]["excluded"] > 0


def test_the_demo_stays_out_of_a_project_with_real_answers(cli):
    db = open_database()
    ingest(db, ensure_project(db, "Client").id, [run()])
    assert "real answers" in cli.refusal("demo", "--project", "Client")


def test_the_planted_shifts_and_the_model_change_are_found():
    found = howoften.change(project="demo")
    verdicts = found.cells.set_index(["prompt", "engine", "market"])["verdict"]
    for cell, (before, after) in demo.SHIFTS.items():
        assert verdicts[cell] == ("up" if after > before else "down")
    assert found.by_topic[demo.CAMPAIGN_TOPIC]["verdict"] == "up"
    assert [each["engine"] for each in found.model_changes] == ["chatgpt"]


def test_the_campaign_lift_covers_the_planted_one():
    db = open_database()
    scope = Scope(ensure_project(db, "demo").id)
    start = outline(db, scope).span.first + timedelta(demo.CHANGE_DAY)
    aimed = [
        each.id for each in list_prompts(db, scope.project_id) if each.topic == demo.CAMPAIGN_TOPIC
    ]
    lift = campaign(db, scope, around(start), tuple(aimed)).lift
    assert lift.verdict == "up"
    assert lift.low < demo.CAMPAIGN_LIFT < lift.high


def test_the_planted_stories_are_each_clients_first_findings(cli):
    cli("demo")
    large, small = (cli("findings", "--project", name) for name in ("demo", "demo-small"))
    assert [(each["kind"], each["subject"]) for each in large["findings"][:3]] == [
        ("move", demo.CAMPAIGN_TOPIC),
        ("topic_gap", "Small teams"),
        ("source", "smallbizforum.example"),
    ]
    assert [(each["kind"], each["subject"]) for each in small["findings"][:3]] == [
        ("engine_gap", small_demo.KNOWN_TO),
        ("source", "tradetrust.example"),
        ("silent", small_demo.DROPS_OUT),
    ]
    told = " ".join(each["sentence"] + each["detail"] for each in large["findings"])
    assert all(prompt in told for prompt, _, _ in demo.SHIFTS)
    assert [each["target"] for each in large["actions"][:2]] == [
        "smallbizforum.example",
        "foundersdigest.example",
    ]
    for found in (large, small):
        assert found["simulated"]
        assert not re.search(r"\b(cells?|runs)\b", str(found["findings"] + found["actions"]))


def test_the_small_client_gives_way_to_a_real_project_of_its_name(cli):
    db = open_database()
    ingest(db, ensure_project(db, "demo-small").id, [run()])
    assert cli("demo")["projects"] == ["demo"]
