"""A plan as a proposal shows the agency's fee, and nothing of what the plan costs."""

from datetime import date

import pytest

from howoften.core.engines import ENGINES
from howoften.core.errors import HowoftenError
from howoften.core.planning.priced_plan import Brief, make_plan
from howoften.dashboard.reports.style import Style
from howoften.dashboard.reports.web.proposal import Terms, proposal_html, saved_terms
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from howoften.data.store.saved_plans import PlanQuote
from tests.support.browsing import press, settle, visit
from tests.support.runs import runs, track

TERMS = Terms(2400, "£", "a month", "Harbour & Vane")


def proposal(question="margin", target=0.15, terms=TERMS, prompts=()):
    prices = {engine: ENGINES[engine].price for engine in ("chatgpt", "gemini")}
    usd = {engine: price.usd for engine, price in prices.items()}
    plan = make_plan(Brief(question, target, usd, date(2026, 3, 1), prompts=3))
    quote = PlanQuote("Spring pilot", plan, prices, "Assumes a rate of 50%.")
    return proposal_html(quote, "Norvik", terms, list(prompts), Style())


@pytest.mark.parametrize(
    ("question", "target"), [("margin", 0.15), ("change", 0.1), ("budget", 7.77), ("classed", 0.6)]
)
def test_no_kind_of_plan_gives_away_its_supplier_or_cost(question, target):
    body = proposal(question, target).partition("<body>")[2]
    for shown in ("£2,400 a month", "for Norvik, from Harbour &amp; Vane", "ChatGPT and Gemini"):
        assert shown in body
    for hidden in ("$", "AnswerLine", "Starter", "7.77", "0.0006", "cost", "cell"):
        assert hidden not in body


def test_the_prompts_are_listed_once_as_text_and_the_rest_are_to_be_agreed():
    page = proposal(prompts=["<b>Best</b> tool?", "", "Cheapest tool?", "Cheapest  tool? "])
    assert "&lt;b&gt;Best&lt;/b&gt; tool?" in page
    assert page.count("Cheapest") == 1
    assert "agree the other prompt with you" in page


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"terms": Terms()}, "Type your fee"),
        ({"terms": Terms(-1)}, "Type your fee"),
        ({"terms": Terms(100, " ")}, "Give the currency"),
        ({"prompts": "abcd"}, "for 3 prompts, and 4 are listed"),
    ],
)
def test_a_proposal_that_cannot_go_out_says_why(given, cause):
    with pytest.raises(HowoftenError, match=cause):
        proposal(**given)


def test_the_planner_makes_a_proposal_and_remembers_its_terms(serve, page):
    db = open_database()
    project = ensure_project(db)
    track(db, project, "Norvik")
    ingest(db, project.id, runs(2, 4, prompt="Which tool suits a bakery?"))
    press(visit(page, f"{serve()}/planner"), "Client proposal")
    dialog = page.get_by_role("dialog")
    press(page, "Download proposal", within=dialog)
    dialog.get_by_text("Type your fee").wait_for()
    dialog.get_by_label("Your fee").fill("1950")
    dialog.get_by_label("Currency").fill("EUR")
    with page.expect_download() as download:
        settle(page).get_by_role("button", name="Download proposal").click()
    made = download.value.path().read_text(encoding="utf-8")
    assert "EUR 1,950 in all" in made
    assert "Which tool suits a bakery?" in made
    assert saved_terms(db, project.id) == Terms(1950, "EUR")
