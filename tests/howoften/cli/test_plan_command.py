from dataclasses import replace
from datetime import date

import pytest

from howoften.core.engines import DEFAULT_PRICES
from howoften.core.errors import HowoftenError
from howoften.core.planning.priced_plan import Brief, make_plan
from howoften.dashboard.reports.web.quote import quote_html
from howoften.data.analysis.plan import history
from howoften.data.analysis.scope import Scope
from howoften.data.store.ingest import ingest
from howoften.data.store.prices import prices, set_price
from howoften.data.store.projects import ensure_project, list_projects, today
from howoften.data.store.saved_plans import PlanQuote, delete_quote, save_quote, saved_quotes
from tests.support.runs import runs, track


def quote(name="Spring pilot"):
    chosen = {engine: DEFAULT_PRICES[engine] for engine in ("chatgpt", "copilot")}
    brief = Brief("margin", 0.15, {"chatgpt": 0.0006, "copilot": None}, date(2026, 3, 1))
    return PlanQuote(name, make_plan(brief), chosen, "Assumes a rate of 50%.")


def test_planning_needs_no_data_and_makes_no_project(cli, db):
    found = cli(
        "plan", "--margin", 0.15, "--prompts", 20, "--engine", "chatgpt", "--engine", "Gemini"
    )
    assert (found["runs_per_cell"], found["total_runs"], found["cost"]) == (43, 1720, 1.032)
    assert [row["cost"] for row in found["engines"]] == [0.516, 0.516]
    assert list_projects(db) == []


def test_all_three_questions_are_answered(cli):
    assert "62 runs a cell" in cli.text("plan", "--margin", 0.1, "--rate", 0.2)
    change = cli("plan", "--change", 0.1, "--change-in", "cell", "--rate", 0.45, "--prompts", 1)
    assert (change["runs_per_cell"], change["total_runs"]) == (392, 784)
    budget = cli("plan", "--budget", 2, "--price", 0.001)
    assert budget["runs_per_cell"] == 100
    assert budget["margin_of_difference"] == pytest.approx(0.139, abs=5e-4)


@pytest.mark.parametrize("engine", ["copilot", "never-heard-of-it"])
def test_an_unknown_price_is_null_until_given(cli, engine):
    asked = "plan", "--margin", 0.1, "--engine", engine
    assert cli(*asked)["cost"] is None
    assert "no price" in cli.text(*asked)
    assert cli(*asked, "--price", 0)["cost"] == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "Give one of"),
        ("--margin 0.1 --budget 5", "Give one of"),
        ("--margin 10", "give 0.1"),
        ("--margin 0.1 --price -1", "zero or more"),
        ("--margin 0.1 --prompts 0", "number of prompts"),
        ("--margin 0.1 --project nobody", "no project"),
    ],
)
def test_bad_plans_are_refused(cli, flags, cause):
    assert cause in cli.refusal("plan", *flags.split())


def test_a_projects_price_is_dated_used_and_can_be_reset(cli, db, project):
    set_price(db, project.id, "ChatGPT", 0.002)
    assert prices(db, project.id)["chatgpt"].dated == today(project)
    assert cli("plan", "--margin", 0.1, "--prompts", 1)["cost"] == 0.194
    assert prices(db, ensure_project(db, "other").id) == DEFAULT_PRICES
    set_price(db, project.id, "chatgpt", None)
    assert prices(db, project.id) == DEFAULT_PRICES


def test_stored_correlation_raises_the_runs_and_more_days_lower_them(cli, db, project):
    track(db, project, "Norvik")
    for day, named in enumerate([3, 7, 5, 8, 2, 5]):
        ingest(db, project.id, runs(named, 10, day=day) + runs(0, 10, day=day, prompt="Other?"))
    asked = "plan", "--margin", 0.1, "--brand", "Norvik"
    fortnight, longer = cli(*asked), cli(*asked, "--days", 60)
    assert fortnight["runs_per_cell"] > longer["runs_per_cell"] > 97
    assert fortnight["total_runs"] == 2 * fortnight["runs_per_cell"]
    assert 0.2 < fortnight["adaptive_saving"] < 0.5


def test_a_few_unanimous_runs_do_not_shrink_the_plan_to_nothing(cli, db, project):
    track(db, project, "Norvik")
    assert "no stored runs" in cli.refusal("plan", "--margin", 0.1, "--brand", "Norvik")
    ingest(db, project.id, runs(3, 3))
    assert cli("plan", "--margin", 0.1, "--brand", "Norvik")["runs_per_cell"] > 70


def test_settling_the_undecided_cells_is_priced(db, project):
    track(db, project, "Norvik")
    ingest(db, project.id, runs(3, 3) + runs(0, 12, market="DE") + runs(9, 9, market="FR"))
    ingest(db, project.id, runs(1, 1, prompt="Is Norvik good?"))
    settling = history(db, Scope(project.id)).settling(DEFAULT_PRICES)
    assert (settling.cells, settling.runs, settling.longest) == (2, 10, 6)
    assert settling.known_cost == pytest.approx(0.006)
    assert history(db, Scope(project.id)).settling({}).unpriced_runs == 10


def test_a_saved_plan_keeps_its_prices_and_its_project(db, project):
    other = ensure_project(db, "other")
    save_quote(db, project.id, quote())
    set_price(db, project.id, "chatgpt", 5)
    ((number, saved),) = saved_quotes(db, project.id).items()
    assert saved == quote()
    delete_quote(db, other.id, number)
    assert saved_quotes(db, project.id)
    assert not saved_quotes(db, other.id)
    delete_quote(db, project.id, number)
    assert not saved_quotes(db, project.id)
    with pytest.raises(HowoftenError, match="name"):
        save_quote(db, project.id, replace(saved, name=" "))


def test_a_quote_shows_dated_prices_and_keeps_text_as_text():
    page = quote_html(quote("<b>Pilot</b>"), "Smith & Co")
    for expected in (
        "&lt;b&gt;Pilot",
        "Smith &amp; Co",
        "$0.516",
        "18 Sep 2026",
        "total is unknown",
    ):
        assert expected in page
