"""Trouble, and changes to running studies, as the pages show them."""

import threading

import pytest

import howoften
from howoften.data.collect.collector import collector as collecting
from howoften.data.store.database import open_database
from tests.support.collecting import PRICE, add, collect, standing, until
from tests.support.pages import checked, labelled, open_page
from tests.support.provider_fixtures import *  # noqa: F403
from tests.support.providers import DROP, error

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def brand(isolated, clock):
    howoften.add_brand("Norvik")


@pytest.fixture(params=["first answers", "later answers"])
def history(request):
    """The Overview is another page while there is nothing to show."""
    if request.param == "later answers":
        add("Earlier")
        collect()


def assert_told(words):
    for title in "Tracking", "Overview":
        app = open_page(title)
        told = [each.value.replace("\\", "") for each in (*app.warning, *app.info)]
        assert sum(words in each for each in told) == 1, (title, told)
        shown = " ".join(each.value for each in (*app.markdown, *app.caption))
        assert "due now" not in shown
        assert "are on their way" not in shown
        assert "Running]" not in shown


def test_a_provider_that_never_replies(history, api, clock):
    release = threading.Event()
    api.script = [lambda _: release.wait(120) and error(429)]
    add(engines="openai-api", runs=1)
    with collecting(open_database()) as stuck:
        try:
            stuck.step()
            until(lambda: api.calls)
            clock(minutes=5)
            assert_told("No reply since 09:00")
        finally:
            release.set()


def test_tasks_that_never_end(history, answerline, clock):
    answerline.finished = False
    add()
    howoften.collect()
    clock(minutes=16)
    howoften.collect()
    assert_told("No reply since 09:00")


def test_reply_after_reply_is_lost_until_the_study_is_resumed(history, api):
    api.script = [DROP] * 5
    add(engines="openai-api", runs=8, cap=100)
    collect()
    assert_told("is paused, since 5 replies in a row were lost")
    checked(labelled(open_page("Tracking").button, "Resume").click().run())
    assert collect().collected == 3


def test_an_hours_wait(history, api):
    api.script = [error(429, Retry_After=3600)]
    add(engines="openai-api", runs=1)
    collect()
    assert_told("Waiting until 10:01")


def test_the_card_says_how_long_a_cap_lasts_and_lowers_it_without_resuming():
    add(runs=10, every=7, cap=40 * PRICE)
    assert any("lasts about 4 weeks" in each.value for each in open_page("Tracking").caption)
    howoften.control_study("Pilot", "pause")
    app = open_page("Tracking")
    labelled(app.number_input, "Cap, in US dollars").set_value(0.01)
    checked(labelled(app.button, "Set the cap").click().run())
    assert (standing()["cap"], standing()["state"]) == (0.01, "paused")


def test_a_saved_plan_starts_with_active_prompts_and_a_cap_within_its_budget():
    howoften.add_prompts(["Best tool?", "Cheapest tool?", "Old?"])
    howoften.retire_prompts("Old?")
    app = open_page("Planner", plan="budget", plan_budget="1", plan_prompts="2")
    checked(labelled(app.button, "Save plan").click().run())
    labelled(app.button, "Save plan").click()
    checked(labelled(app.button, "Save").click().run())
    app = open_page("Planner")
    checked(labelled(app.button, "Start").click().run())
    assert "2 prompts." in [each.value for each in app.caption]
    assert 0.9 < next(each.value for each in app.number_input if "cap" in each.label) <= 1
    labelled(app.button, "Start").click()
    checked(labelled(app.button, "Start collecting").click().run())
    assert standing()["cap"] <= 1
    assert howoften.prompts().prompts["studies"].tolist() == [["Pilot"], ["Pilot"], []]
