"""Setting a client up, and what its first answers bring."""

import json

import pytest

import howoften
from howoften.data.collect.progress import study_progress
from howoften.data.collect.prompt_list import add_prompts
from howoften.data.store.brands import list_brands
from howoften.data.store.database import open_database
from howoften.data.store.first_run import Row, change_first_run, first_run
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import (
    ensure_project,
    list_projects,
    set_preference,
    today,
    update_settings,
)
from howoften.data.store.prompts import ListedPrompt, active_prompts
from tests.support.collecting import add
from tests.support.pages import checked, labelled, open_page, sentences
from tests.support.provider_fixtures import *  # noqa: F403
from tests.support.providers import openai_reply
from tests.support.runs import START, run

FIELDS = {"brand": "Brand", "site": "Its site", "sells": "What does it sell?", "where": "Where?"}


@pytest.fixture
def no_model(monkeypatch):
    for vendor in ("OPENAI", "ANTHROPIC", "PERPLEXITY", "GEMINI"):
        monkeypatch.delenv(f"{vendor}_API_KEY")


def describe(app, **typed):
    for name, text in typed.items():
        labelled(app.text_input, FIELDS[name]).set_value(text)
    return labelled(app.button, "Propose prompts").click().run()


def press(app, label):
    return checked(labelled(app.button, label).click().run())


def shown(app):
    return " ".join(each.value for each in (*app.markdown, *app.caption, *app.subheader, *app.info))


def only_project():
    (project,) = list_projects(open_database())
    return project


def state():
    return first_run(open_database(), only_project().id)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"sells": "CRM"}, "Give the brand's name"),
        ({"brand": "Norvik"}, "Say what it sells"),
        ({"brand": "Norvik", "sells": "CRM", "site": "not a site"}, "is not a domain"),
        ({"brand": "Norvik", "sells": "Norvik CRM"}, "without any brand's name"),
    ],
)
def test_a_refused_description_stays_typed_and_makes_no_project(no_model, typed, cause):
    app = describe(open_page("Overview"), **typed)
    assert cause in app.error[0].value
    assert {name: labelled(app.text_input, FIELDS[name]).value for name in typed} == typed
    assert list_projects(open_database()) == []


def test_going_back_corrects_the_name_and_keeps_what_the_user_wrote(no_model):
    checked(describe(open_page("Overview"), brand="Norvk", sells="accounting"))
    mine = Row(True, "Which ledger do bakers like?", "Bakers", None)
    change_first_run(open_database(), only_project().id, rows=(mine, *state().rows[1:]))
    app = open_page("Overview")
    checked(labelled(app.selectbox, "Worded for").set_value("software").run())
    assert [row.prompt for row in state().rows[:2]] == [
        mine.prompt,
        "What's the best accounting software?",
    ]
    checked(describe(press(app, "Back"), brand="Norvik"))
    assert (only_project().name, state().business.kind, len(state().rows)) == (
        "Norvik",
        "software",
        36,
    )
    assert not any("Norvk" in row.prompt for row in state().rows)


def test_a_model_is_paid_once_for_one_description(api):
    written = [{"prompt": f"Welches CRM ist gut für {n} Leute?"} for n in range(12)]
    api.usual = 200, openai_reply(json.dumps({"unbranded": written}), model="gpt-6-luna")
    app = open_page("Overview")
    assert app.checkbox[0].label.startswith(r"Have OpenAI write them, for about \$0.00")
    checked(describe(app, brand="Norvik", sells="CRM"))
    checked(describe(press(open_page("Overview"), "Back")))
    assert "12 prompts ticked. Written by gpt-6-luna, for " in shown(open_page("Overview"))
    assert len(api.calls) == 1


def test_an_empty_project_starts_from_its_brand_and_prompts_and_asks_only_the_ticked(no_model):
    howoften.add_brand("Norvik", domains="norvik.com", project="Client")
    db, project = open_database(), only_project()
    add_prompts(db, project.id, [ListedPrompt("Best ledger?", "Own")])
    checked(describe(open_page("Overview"), sells="CRM", where="Germany"))
    rows = [row._replace(ask=place < 20) for place, row in enumerate(state().rows)]
    change_first_run(db, project.id, rows=(*rows, rows[1]._replace(prompt=rows[1].prompt.upper())))
    app = press(open_page("Overview"), "Next: engines and cost")
    checked(labelled(app.selectbox, "Ask each prompt").set_value("Three times a week").run())
    # 20 prompts × 2 engines × 3 a week × $0.0006, and 1.96 × √(0.25 / 13).
    assert r"About \$0.31 a month" in shown(app)
    assert "13 answers on each engine, and its rate is known to ±27 points" in shown(app)
    assert "The first answers are on their way" in sentences(press(app, "Start tracking"))[0]
    (study,) = study_progress(db, project.id)
    assert study.prompts == [row.prompt for row in rows[:20]]
    assert [each.text for each in active_prompts(db, project.id)] == study.prompts
    assert (study.study.markets, study.study.runs, study.study.monthly) == (["DE"], 3, True)
    assert (only_project().name, state().rows) == ("Client", ())


@pytest.mark.parametrize(("where", "market"), [("Leeds", "GB"), ("Cork, Ireland", "IE")])
def test_a_town_alone_is_taken_to_be_in_the_users_country(no_model, where, market):
    howoften.add_brand("Norvik")
    update_settings(open_database(), only_project().id, timezone="Europe/London")
    checked(describe(open_page("Overview"), sells="dentist", where=where))
    app = press(open_page("Overview"), "Next: engines and cost")
    assert labelled(app.multiselect, "Markets").value == [market]
    assert ("Check that this is where" in shown(app)) == (where == "Leeds")


def test_a_language_that_cannot_be_told_is_asked_for(no_model):
    checked(describe(open_page("Overview"), brand="Norvik", sells="Laufschuhe"))
    assert "choose their language" in state().warning
    checked(labelled(open_page("Overview").selectbox, "Written in").set_value("German").run())
    assert (state().rows[0].prompt, state().warning) == ("Laufschuhe: Was kannst du empfehlen?", "")


def test_a_bad_reply_is_explained_above_the_templates(api):
    api.usual = 200, openai_reply("I cannot help with that.", model="gpt-6-luna")
    checked(describe(open_page("Overview"), brand="Norvik", sells="CRM"))
    text = shown(open_page("Overview"))
    assert "so these come from templates. Its reply was not the list" in text
    assert "35 prompts ticked" in text


def test_a_preference_that_makes_no_sense_starts_the_flow_afresh():
    db = open_database()
    set_preference(db, ensure_project(db).id, "first_run", {"business": {"category": ""}})
    assert "How often do AI assistants" in sentences(open_page("Overview"))[0]


@pytest.fixture
def answered(answerline):
    """A running study whose first answers are in."""
    text = "1. **Norvik**\n2. **Zento**\n3. **Quorva**\n4. **Norvik Books**"
    cited = [{"url": url} for url in ("https://zento.com/a", "https://www.norvik.io/b")]
    answerline.response = lambda _: {"result": {"text": text, "sources": cited}}
    howoften.add_brand("Norvik")
    add(prompts=["Best CRM?", "Cheapest CRM?", "How do I choose?"], runs=7, days=7, every=7)
    howoften.collect(wait=True)
    return open_database(), only_project()


def test_the_first_answers_offer_competitors_and_sites_once(answered):
    db, project = answered
    app = open_page("Overview")
    next(each for each in app.checkbox if "Quorva" in each.label).uncheck()
    press(app, "Track the ticked ones")
    sites = {each.name: each.domains for each in list_brands(db, project.id)}
    assert sites == {"Norvik": ["norvik.io"], "Zento": ["zento.com"]}
    assert "your competitors?" not in shown(open_page("Overview"))


def test_what_is_declined_stays_on_offer_on_the_brands_page(answered):
    db, project = answered
    assert "your competitors?" not in shown(press(open_page("Overview"), "Not now"))
    assert [each.name for each in list_brands(db, project.id)] == ["Norvik"]
    app = press(open_page("Brands"), "Add the site")
    assert list_brands(db, project.id)[0].domains == ["norvik.io"]
    assert "Add the site" not in [each.label for each in app.button]


@pytest.mark.parametrize(("button", "left"), [("Retire 1 prompt", 2), ("Keep asking it", 3)])
def test_a_prompt_that_names_no_brand_is_retired_or_kept(answered, button, left):
    db, project = answered
    advice = "Set a budget first, then compare a few."
    later = today(project).toordinal() - START.toordinal() + 1
    ingest(db, project.id, [run(advice, prompt="How do I choose?", day=later) for _ in range(30)])
    app = open_page("Overview")
    assert "instead of" in shown(app)
    press(app, button)
    assert len(study_progress(db, project.id)[0].prompts) == left
    assert button not in [each.label for each in open_page("Overview").button]
