"""What a link opens, and what it says when it asks for something that is not there."""

import pytest

from howoften.core.matching.matcher import BrandSpec
from howoften.core.records import Source
from howoften.dashboard.views import prompts
from howoften.data.store.brands import add_brand, list_brands
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import (
    delete_project,
    ensure_project,
    find_project,
    rename_project,
    update_settings,
)
from tests.support.pages import TITLES, checked, labelled, open_page, sentences
from tests.support.runs import runs, track


@pytest.fixture
def clients():
    db = open_database()
    acme, bolt = ensure_project(db, "Acme"), ensure_project(db, "Bolt")
    cited = (Source("https://guide.com/a"),)
    for project in (acme, bolt):
        for named, topic in ((1, "billing"), (3, "payroll")):
            fields = {"prompt": f"Best {topic} tool?", "topic": topic, "citations": cited}
            daily = [each for day in range(30) for each in runs(named, 4, day=day, **fields)]
            ingest(db, project.id, daily)
        track(db, project, "Norvik", "Zento")
    return db, acme, bolt


def text(app):
    return " ".join(each.value for each in [*app.markdown, *app.caption])


@pytest.mark.parametrize("title", TITLES)
def test_a_missing_project_shows_no_other(clients, title):
    app = open_page(title, project="Cask")
    assert "“Cask”, which is not here" in app.warning[0].value
    assert sentences(app) == ["Choose a project to go on."]
    assert not app.main.button


def test_a_link_follows_its_project_through_a_rename_but_not_to_a_namesake(clients):
    db, _, bolt = clients
    link = open_page("Settings", project="bolt").query_params
    rename_project(db, bolt.id, "Bolt Ltd")
    app = open_page("Settings", **link)
    assert "“Bolt Ltd”" in sentences(app)[0]
    assert "is called “Bolt Ltd”" in app.info[0].value
    ensure_project(db, "Bolt")
    assert sentences(open_page("Settings", **link)) == ["Choose a project to go on."]


def test_a_save_in_a_deleted_project_goes_nowhere(clients):
    db, acme, _ = clients
    app = open_page("Settings")
    delete_project(db, acme.id)
    labelled(app.slider, "Confidence").set_value(85)
    checked(labelled(app.button, "Save settings").click().run())
    assert "“Acme”, which is not here" in app.warning[0].value
    assert find_project(db, "Bolt").confidence == 0.95


def test_a_save_holds_though_another_tab_saved_first(clients):
    db, acme, _ = clients
    app = open_page("Settings")
    update_settings(db, acme.id, confidence=0.9)
    labelled(app.slider, "Confidence").set_value(85)
    checked(labelled(app.button, "Save settings").click().run())
    assert find_project(db, "Acme").confidence == 0.85


@pytest.mark.parametrize("name", ["brand", "engine", "market", "topic"])
def test_an_unknown_choice_is_warned_of_until_it_is_dropped(clients, name):
    app = open_page("Overview", project="Acme", **{name: "Nope"}).run()
    assert f"{name.capitalize()}: this link asks for “Nope”" in app.warning[0].value
    checked(labelled(app.button, "Drop it").click().run())
    assert not app.warning
    assert name not in app.query_params


def test_a_filter_takes_a_label_or_a_key(clients):
    link = {"engine": "chatgpt", "market": "United States", "topic": "Payroll"}
    app = open_page("Overview", project="Acme", **link)
    assert not app.warning
    assert "named in 75%" in sentences(app)[0]


@pytest.mark.parametrize(
    ("link", "compared"),
    [
        ({"compare": "Last N days", "days": "5"}, "27–31 Mar 2026 against 22–26 Mar 2026"),
        (
            {"compare": "Around an event", "event": "2026-03-10", "days": "3"},
            "10–12 Mar 2026 against 7–9 Mar 2026",
        ),
        (
            {
                "compare": "Custom",
                "before": ["2026-03-02", "2026-03-04"],
                "after": ["2026-03-20", "2026-03-24"],
            },
            "20–24 Mar 2026 against 2–4 Mar 2026",
        ),
    ],
)
def test_every_page_compares_the_same_periods(clients, link, compared):
    for title in ("Overview", "Changes", "Sources", "Report"):
        app = open_page(title, project="Acme", sources_tab="What changed", **link)
        shown = app.get("iframe")[0].proto.srcdoc if title == "Report" else text(app)
        assert all(period in shown for period in compared.split(" against ")), title


def test_a_page_without_filters_sees_the_whole_project(clients):
    app = open_page("Brands", topic="billing", period="Last 7 days")
    checked(labelled(app.button, "Edit").click().run())
    assert "Matches 120 of 240 sampled answers" in text(app)


def test_a_count_on_the_overview_opens_that_many_rows(demo_db, monkeypatch):
    listed = []
    monkeypatch.setattr(prompts, "download", lambda cells, *_, **__: listed.append(len(cells)))
    counted = [int(each.value) for each in open_page("Overview").metric]
    for name in ("stable", "contested", "absent", "undecided"):
        app = open_page("Overview")
        checked(app.button(f"see_{name}").click().run())
    assert sum(counted) == 114
    assert listed == [each for each in counted if each]
    open_page("Prompts", classes="branded")
    assert listed[-1] == 6


def test_the_first_brands_are_those_on_the_screen():
    db = open_database()
    project = ensure_project(db)
    ingest(db, project.id, runs(2, 4, brands=("Norvik", "Zento")))
    app = open_page("Overview")
    for own, other in (("Zento", "Finch"), ("Norvik", "Quorva\n")):
        labelled(app.selectbox, "Your brand").set_value(own).run()
        labelled(app.text_area, "Other competitors").set_value(other)
    checked(labelled(app.button, "Show my results").click().run())
    assert [each.name for each in list_brands(db, project.id)] == ["Norvik", "Zento", "Quorva"]


def test_a_project_with_only_competitors_asks_which_brand_is_yours():
    db = open_database()
    project = ensure_project(db)
    ingest(db, project.id, runs(1, 4))
    for name in ("Zento", "Norvik"):
        add_brand(db, project.id, BrandSpec(name), competitor=True)
    assert "Zento is named in 75%" in sentences(open_page("Overview", brand="Zento"))[0]
    app = open_page("Overview")
    labelled(app.selectbox, "Your brand").set_value("Norvik").run()
    checked(labelled(app.button, "Show my results").click().run())
    assert "Norvik is named in 25%" in sentences(app)[0]
