"""The forms of the Planner and Tracking pages that need no browser."""

import pytest

from howoften.data.collect.keys import find_key
from howoften.data.collect.progress import study_progress
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.prices import own_prices
from howoften.data.store.projects import ensure_project, rename_project
from tests.support.collecting import add
from tests.support.pages import checked, open_page, sentences
from tests.support.provider_fixtures import *  # noqa: F403
from tests.support.providers import KEY, MODELS, chat_reply, error
from tests.support.runs import runs, track


@pytest.fixture
def client():
    """The open project, beside another that nothing may be written to."""
    db = open_database()
    other, project = ensure_project(db, "Other"), ensure_project(db, "Client")
    yield project
    assert (own_prices(db, other.id), study_progress(db, other.id)) == ({}, [])


def labelled(widgets, label):
    return next(each for each in widgets if label in each.label)


def test_a_price_is_stored_twice_in_a_renamed_project_and_then_cleared(client):
    db, app = open_database(), open_page("Planner", project="Client")
    rename_project(db, client.id, "Renamed")
    for typed, usd in ("0.001", 0.001), (" $0,002", 0.002):
        checked(labelled(app.text_input, "on Gemini").set_value(typed).run())
        assert own_prices(db, client.id)["gemini"].usd == usd
    for typed, cause in ("cheap", "not a price"), ("1,000", "not a price"), ("-1", "zero or more"):
        labelled(app.text_input, "on Gemini").set_value(typed).run()
        assert cause in app.error[0].value
        assert labelled(app.text_input, "on Gemini").value == "0.002"
    checked(labelled(app.text_input, "on Gemini").set_value("").run())
    assert own_prices(db, client.id) == {}
    assert labelled(app.text_input, "on Gemini").value == "0.0006"


def test_the_saving_from_asking_only_undecided_cells_is_that_of_the_study(client):
    db = open_database()
    track(db, client, "Norvik")
    ingest(db, client.id, runs(20, 20, prompt="A?") + runs(1, 2, prompt="B?"))
    tips = " ".join(sentences(open_page("Planner", project="Client"))).replace("\\", "")
    assert "1 settled rate saves 50% of the answers, bringing the cost to $0.058." in tips
    assert add(prompts=None, runs=97, undecided=True, project="Client").cost == 0.0582


@pytest.mark.parametrize(
    ("vendor", "engine"),
    [("ANSWERLINE", "chatgpt"), ("OPENROUTER", "openrouter:openai/gpt-6.2-sol"), (None, "chatgpt")],
)
def test_a_new_study_starts_on_an_engine_that_there_is_a_key_for(monkeypatch, vendor, engine):
    for each in ("ANSWERLINE", "OPENAI", "ANTHROPIC", "PERPLEXITY", "GEMINI"):
        monkeypatch.delenv(f"{each}_API_KEY")
    if vendor:
        monkeypatch.setenv(f"{vendor}_API_KEY", KEY)
    app = checked(labelled(open_page("Tracking").button, "New study").click().run())
    assert labelled(app.multiselect, "Engines").value == [engine]


def test_a_link_holds_the_plan():
    app = open_page("Planner", plan="classed")
    checked(labelled(app.slider, "Share with a class").set_value(80).run())
    checked(labelled(app.select_slider, "Ask each prompt").set_value("twice-a-day").run())
    assert sentences(app)[0].startswith("Asked twice a day, 80% of prompts have a class")
    assert sentences(open_page("Planner", **app.query_params))[0] == sentences(app)[0]


def test_a_link_with_a_number_that_no_slider_holds_says_so():
    app = open_page("Planner", plan_margin="90")
    assert "could not be read" in app.warning[0].value
    assert "±10 points" in sentences(app)[0]


def test_simulated_runs_size_a_plan_only_when_asked_to(client):
    track(open_database(), client, "Norvik")
    ingest(open_database(), client.id, runs(0, 40, simulated=True))
    app = open_page("Planner", project="Client")
    assert "97 answers a prompt" in sentences(app)[0]
    checked(labelled(app.toggle, "simulated answers").set_value(True).run())
    assert "97 answers a prompt" not in sentences(app)[0]
    assert "Do not size a paid study" in app.info[0].value


def test_a_studys_cap_is_changed_twice(client):
    add(project="Client")
    app = open_page("Tracking", project="Client")
    for cap in 7.0, 3.0:
        labelled(app.number_input, "Cap").set_value(cap)
        checked(labelled(app.button, "Set the cap").click().run())
        assert study_progress(open_database(), client.id)[0].cap == cap


def test_labelling_takes_the_second_cap_and_never_more_answers_than_it_showed(client):
    db = open_database()
    ingest(db, client.id, runs(2, 2))
    app = open_page("Tracking", project="Client", labels="True")
    for cap in 2.0, 0.5:
        checked(labelled(app.number_input, "Spending cap").set_value(cap).run())
    ingest(db, client.id, runs(300, 300))
    checked(labelled(app.button, "Label these").click().run())
    assert "nothing was started" in app.warning[0].value
    assert study_progress(db, client.id) == []
    checked(labelled(app.button, "Label these").click().run())
    (started,) = study_progress(db, client.id)
    assert (started.cap, started.pending) == (0.5, 302)


def test_a_key_is_refused_pasted_forgotten_and_pasted_again(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    app = open_page("Tracking")
    labelled(app.text_input, "OpenAI key").set_value("two words").run()
    assert "Copy it again" in app.error[0].value
    for key in "first-key", "second-key":
        checked(labelled(app.text_input, "OpenAI key").set_value(key).run())
        assert find_key("OPENAI_API_KEY").value == key
        checked(labelled(app.button, "Forget").click().run())
        assert find_key("OPENAI_API_KEY") is None


def test_the_old_address_opens_tracking(client):
    add(project="Client")
    assert "“Pilot” is running" in sentences(open_page("Collect", project="Client"))[0]


def save_plan(app, name):
    checked(labelled(app.button, "Save plan").click().run())
    labelled(app.text_input, "Name").set_value(name)
    labelled(app.button, "Save plan").click()
    checked(next(each for each in app.button if each.label == "Save").click().run())


@pytest.mark.parametrize(
    "sliders",
    [
        {"plan_margin": "7", "plan_prompts": "33", "plan_rate": "0", "plan_confidence": "0.9"},
        {"plan": "change", "plan_change": "12", "plan_where": "cell", "plan_power": "90"},
        {"plan": "budget", "plan_budget": "7.5", "plan_engine": "gemini", "plan_days": "30"},
        {"plan": "classed", "plan_classed": "70", "plan_pace": "twice-a-day", "plan_markets": "2"},
    ],
)
def test_a_saved_plan_reopens_as_it_was_wherever_the_sliders_are(client, sliders):
    app = open_page("Planner", project="Client", **sliders)
    planned = sentences(app)[0]
    save_plan(app, "Spring")
    app = open_page("Planner", project="Client", plan_margin="20", plan_prompts="3")
    assert sentences(app)[0] != planned
    checked(labelled(app.button, "Open").click().run())
    assert sentences(app)[0] == planned
    assert any(each.value.startswith("This is “Spring”") for each in app.caption)
    assert sentences(open_page("Planner", **app.query_params))[0] == planned


def test_a_pasted_key_is_tested_refused_and_then_accepted(api, monkeypatch):
    for vendor in ("ANSWERLINE", "OPENAI", "ANTHROPIC", "PERPLEXITY", "GEMINI"):
        monkeypatch.delenv(f"{vendor}_API_KEY")
    api.script = [error(401), (200, chat_reply("OK"))]
    app = open_page("Tracking")
    checked(labelled(app.text_input, "OpenRouter key").set_value("pasted-key").run())
    assert not api.calls
    labelled(app.button, "Test this key").click().run()
    assert "refused the API key that was pasted" in app.error[0].value
    checked(labelled(app.button, "Test this key").click().run())
    assert "The key works" in app.success[0].value
    assert [call.headers["Authorization"] for call in api.calls] == ["Bearer pasted-key"] * 2


def test_a_custom_servers_model_is_listed_and_joins_the_plan(api):
    api.usual = (200, MODELS)
    app = open_page("Planner")
    checked(labelled(app.toggle, "Add another model").set_value(True).run())
    labelled(app.button, "Add this model").click().run()
    assert "Choose a model" in app.error[0].value
    checked(labelled(app.radio, "Where it runs").set_value("custom").run())
    checked(labelled(app.text_input, "server address").set_value(api.url).run())
    checked(labelled(app.selectbox, "Model").set_value("Llama3:8b-q4_K_M").run())
    checked(labelled(app.button, "Add this model").click().run())
    assert labelled(app.multiselect, "Engines").value[-2:] == ["gemini", "custom:Llama3:8b-q4_K_M"]
    assert [call.path for call in api.calls] == ["/v1/models"]
