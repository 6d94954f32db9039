import pytest

from howoften.core.records import Source
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from howoften.data.store.thresholds import project_thresholds
from tests.support.pages import checked, labelled, open_page, sentences
from tests.support.runs import run, track

IMAGE = "<img src=x> ![](https://pixel.example/a.png)"


@pytest.fixture(autouse=True)
def seesaw(isolated):
    """Zento is in every answer, and Norvik on every other day."""
    db = open_database()
    project = ensure_project(db)
    track(db, project, "Norvik", "Zento")
    kinds = [("Zento, then Norvik.", "guide.com"), (f"Zento alone. {IMAGE}", "forum.com")]
    answers = [
        run(text, day=day, citations=(Source(f"https://{site}/a"),))
        for day, (text, site) in enumerate(kinds * 14)
    ]
    ingest(db, project.id, answers)


def test_the_leaderboard_shows_each_measure_and_a_table():
    app = open_page("Competitors")
    assert sentences(app)[0] == "Norvik is behind Zento."
    for view in ("share_of_voice", "first_place", "mean_rank", "table"):
        checked(labelled(app.button_group, "Measure").set_value(view).run())
    assert app.dataframe[0].value["Mean rank"][1].startswith("2.00 (likely")


def test_an_action_opens_its_answers():
    app = open_page("Sources")
    checked(labelled(app.button, "Read the answers").click().run())
    said = " ".join(each.value for each in app.markdown)
    assert "Norvik is missing from all 14 answers that cite forum.com" in said
    assert labelled(app.button_group, "Show").options[0] == "All (14)"


def test_two_runs_are_marked_and_their_text_stays_text():
    left, right = (each.proto.body for each in open_page("Volatility").main.get("html")[-2:])
    assert ">Norvik</mark>" in left
    assert ">forum.com</mark>" in right
    assert "<img" not in right


def test_a_threshold_set_on_the_page_is_reported_on_the_overview():
    app = open_page("Volatility", volatility_tab="Thresholds")
    labelled(app.number_input, "Limit (%)").set_value(25)
    labelled(app.text_input, "Consequence").set_value("Check the forum")
    labelled(app.button, "Save threshold").click()
    assert "needs an owner" in app.run().error[0].value
    labelled(app.text_input, "Owner").set_value("Search team")
    labelled(app.button, "Save threshold").click()
    app.run()

    overview = open_page("Overview")
    (breach,) = (each.value for each in overview.warning)
    assert breach.startswith("**Threshold breached.** Mention instability for Norvik")
    assert "Owner: Search team. Consequence: Check the forum" in breach

    labelled(app.number_input, "Limit (%)").set_value(40)
    checked(labelled(app.button, "Save threshold").click().run())
    with open_database().read() as session:
        (stored,) = project_thresholds(session, 1)
    assert (stored.value, stored.owner) == (0.4, "Search team")
