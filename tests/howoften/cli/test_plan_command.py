import os
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from howoften.core.errors import HowoftenError
from howoften.core.planning.priced_plan import Brief, make_plan
from howoften.core.prices import default_prices
from howoften.core.simulated.counts import draw_hits
from howoften.dashboard.reports.web.quote import quote_html
from howoften.data.analysis.plan import history
from howoften.data.analysis.scope import Scope
from howoften.data.store import tables
from howoften.data.store.ingest import ingest
from howoften.data.store.prices import prices, set_price
from howoften.data.store.projects import ensure_project, list_projects, today
from howoften.data.store.saved_plans import PlanQuote, delete_quote, save_quote, saved_quotes
from howoften.data.store.tables import SavedPlan
from tests.support.runs import runs, track


def usual_prices():
    return default_prices(tables.now().date())


def quote(name="Spring pilot"):
    chosen = {engine: usual_prices()[engine] for engine in ("chatgpt", "copilot")}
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
    assert "62 answers a prompt" in cli.text("plan", "--margin", 0.1, "--rate", 0.2)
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
def test_bad_plans_are_refused(cli, project, flags, cause):
    assert cause in cli.refusal("plan", *flags.split())


def test_a_projects_price_is_dated_used_and_can_be_reset(cli, db, project):
    set_price(db, project.id, "ChatGPT", 0.002)
    assert prices(db, project.id)["chatgpt"].dated == today(project)
    assert cli("plan", "--margin", 0.1, "--prompts", 1)["cost"] == 0.194
    assert prices(db, ensure_project(db, "other").id) == usual_prices()
    set_price(db, project.id, "chatgpt", None)
    assert prices(db, project.id) == usual_prices()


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
    settling = history(db, Scope(project.id)).settling(usual_prices())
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


def test_a_plan_saved_by_the_first_release_opens_with_its_figures(db, project):
    brief = {
        "question": "change",
        "target": 0.05,
        "prices": {"chatgpt": 0.0006},
        "start": "2026-03-01",
        "change_in": "headline",
        "prompts": 20,
        "markets": 1,
        "days": 14,
        "confidence": 0.95,
        "power": 0.8,
        "rates": [0.2, 0.45],
        "rho": 0.1,
        "day_swing": 0.01,
    }
    details = {
        "plan": {"brief": brief, "runs_per_cell": 255},
        "prices": {"chatgpt": {"usd": 0.0006, "dated": "2026-09-18", "note": "Starter tier"}},
        "basis": "From stored runs.",
    }
    with db.write() as session:
        session.add(SavedPlan(project_id=project.id, name="Spring", details=details))
    (saved,) = saved_quotes(db, project.id).values()
    assert (saved.plan.cost, saved.plan.finish) == (6.12, date(2026, 3, 28))
    assert saved.plan.margin == pytest.approx(0.100748, abs=1e-6)
    assert make_plan(saved.plan.brief) == saved.plan
    assert "255 answers a prompt before and as many after, $6.12" in quote_html(saved, None)


def test_the_days_until_nine_prompts_in_ten_have_a_class(cli):
    found = cli("plan", "--classed", 0.9, "--prompts", 60)
    assert 10 <= found["days"] == found["runs_per_cell"] <= 28
    assert found["cost"] == pytest.approx(found["days"] * 60 * 0.0006)
    assert 0.9 <= found["classed"] < 0.94
    assert f"nine prompts in ten have a class after about {found['days']} days" in found["summary"]
    assert cli("plan", "--margin", 0.1)["classed"] is None


def test_a_deadline_for_classes_sets_the_pace_or_says_that_none_meets_it(cli):
    week = cli("plan", "--classed", 0.9, "--days", 7)
    assert week["days"] <= 7 < week["runs_per_cell"]
    late = cli("plan", "--classed", 0.99, "--days", 1)["summary"]
    assert late.startswith("Even asking 20 times a day does not get there in 1 day.")


def test_stored_classes_leave_nothing_to_wait_for(cli, db, project):
    track(db, project, "Norvik")
    ingest(db, project.id, [run for day in range(20) for run in runs(1, 1, day=day)])
    found = cli("plan", "--classed", 0.9, "--brand", "Norvik")
    assert (found["days"], found["cost"], found["classed"]) == (0, 0, 1)
    assert found["summary"].startswith("Nothing to wait for")


def test_an_engine_that_repeats_itself_is_named_and_takes_more(cli, db, project):
    track(db, project, "Norvik")
    rng = np.random.default_rng(0)
    for engine, phi in ("chatgpt", 0), ("perplexity", 0.6):
        hits = draw_hits(rng, 0.75, np.ones((20, 21), int), 0, phi)
        answers = (
            runs(named, 1, engine=engine, prompt=f"Tool {cell}?", day=day)[0]
            for (cell, day), named in np.ndenumerate(hits)
        )
        ingest(db, project.id, answers)
    for question in ("--classed", 0.95), ("--margin", 0.2):
        asked = "plan", *question, "--brand", "Norvik", "--engine"
        fresh, repeating = cli(*asked, "chatgpt"), cli(*asked, "perplexity")
        assert "buys little" not in fresh["summary"]
        assert "Perplexity tends to repeat" in repeating["summary"]
        assert repeating["total_runs"] > 1.5 * fresh["total_runs"]

    brief = replace(quote().plan.brief, question="classed", target=0.9)
    made = replace(quote(), plan=make_plan(history(db, Scope(project.id)).inform(brief)))
    save_quote(db, project.id, made)
    assert list(saved_quotes(db, project.id).values()) == [made]
    assert "nine prompts in ten" in quote_html(made, None)


def test_simulated_runs_inform_a_plan_only_with_a_warning_and_never_beside_real_ones(
    cli, db, project
):
    track(db, project, "Norvik")
    ingest(db, project.id, runs(20, 40, simulated=True))
    asked = "plan", "--margin", 0.1, "--brand", "Norvik"
    assert "Do not size a paid study by it" in cli(*asked)["summary"]
    ingest(db, project.id, runs(0, 40, prompt="Real?"))
    real = cli(*asked)
    assert (real["simulated"], real["runs_per_cell"] < 30) == (False, True)


def test_planning_and_dry_runs_make_no_database(cli):
    study = "--prompt", "A?", "--engine", "simulated", "--market", "US", "--runs", 3, "--cap", 0
    assert cli("plan", "--margin", 0.1)["runs_per_cell"] == 97
    assert cli("study", "add", "Pilot", *study, "--dry-run")["total_runs"] == 3
    for command in ("study", "list"), ("collect", "--due"):
        assert "There is no database" in cli(*command)["summary"]
    for command in ("study", "pause", "Pilot"), ("label", "--cap", 1):
        assert "There is no database" in cli.refusal(*command)
    assert not Path(os.environ["HOWOFTEN_DB"]).exists()
