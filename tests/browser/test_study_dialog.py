"""What the study dialog shows is what is started, and where."""

import pytest
from playwright.sync_api import expect

from howoften.data.collect.progress import study_progress
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project, find_project, rename_project
from tests.support.browsing import choose, press, settle, visit
from tests.support.provider_fixtures import *  # noqa: F403
from tests.support.runs import runs, track


def fill(page, label, text, key="Enter"):
    field = page.get_by_label(label).and_(page.locator("input, textarea")).last
    field.fill(text)
    if key:
        field.press(key)
        settle(page)


def started(page, project_id):
    expect(page.get_by_test_id("stMain")).to_contain_text("answers collected")
    (study,) = study_progress(open_database(), project_id)
    assert len(study_progress(open_database(), None)) == 1
    return study


@pytest.mark.parametrize("held_for", [0, 150])
def test_start_without_enter_never_spends_more_than_was_shown(serve, page, held_for):
    db = open_database()
    ensure_project(db, "Other")
    client = ensure_project(db, "Client")
    visit(page, serve() + "/tracking?project=Client")
    dialog = press(page, "New study").get_by_role("dialog")
    start = dialog.get_by_role("button", name="Start collecting")
    fill(page, "Prompts, one to a line", "Best invoicing tool?", "Control+Enter")
    fill(page, "Answers a prompt", "50")
    expect(dialog).to_contain_text("50 answers over 7 days will cost $0.03.")

    fill(page, "Answers a prompt", "430", key=None)
    start.click(delay=held_for)
    expect(dialog).to_contain_text("430 answers over 7 days will cost $0.258.")
    settle(page)
    assert study_progress(db, None) == []
    if not held_for:
        expect(dialog).to_contain_text("nothing was started")

    rename_project(db, client.id, "Renamed")
    fill(page, "Spending cap", "9")
    fill(page, "Study name", "First")
    fill(page, "Study name", "Second", key=None)
    fill(page, "Spending cap", "0.2", key=None)
    start.click(delay=held_for)
    study = started(page, client.id)
    assert (study.study.name, study.study.runs, study.cap) == ("Second", 430, 0.2)


def test_a_pilot_from_the_demo_has_its_price_a_named_project_and_no_invented_size(
    demo_db, serve, page
):
    visit(page, serve() + "/planner?project=demo&plan_stored=True&plan_engine=chatgpt")
    expect(page.get_by_test_id("stMain")).to_contain_text("This plan rests on simulated answers")
    expect(page.locator(".st-key-lead")).not_to_contain_text("takes 97 answers")
    fill(page, "Price of an answer on ChatGPT", "0.002", key=None)
    dialog = press(page, "Start this pilot").get_by_role("dialog")
    expect(dialog.get_by_label("Answers a prompt")).to_have_value("97")
    expect(dialog).to_contain_text("Simulated answers cannot size a paid study")
    fill(page, "Prompts, one to a line", "Best invoicing tool?", "Control+Enter")
    expect(dialog).to_contain_text("97 answers over 14 days will cost $0.194.")
    expect(dialog).to_contain_text("The answers go into a new project, “default”.")
    choose(page, "Put this study in the project", "Acme", within=dialog)
    expect(dialog).to_contain_text("The answers go into a new project, “Acme”.")
    press(page, "Start collecting", within=dialog)

    expect(page.get_by_test_id("stMain")).to_contain_text("“Pilot” is running")
    db = open_database()
    assert started(page, find_project(db, "Acme").id).cap == 0.22
    assert find_project(db) is None


def test_a_pilot_for_classes_gives_its_runs_to_the_undecided_cells(serve, page):
    db = open_database()
    project = ensure_project(db)
    track(db, project, "Norvik")
    for prompt, named, total in ("A?", 20, 20), ("B?", 2, 3), ("C?", 0, 1):
        ingest(db, project.id, runs(named, total, prompt=prompt, market="DE"))
    visit(page, serve() + "/planner?plan=classed")
    expect(page.locator(".st-key-lead")).to_contain_text("nine prompts in ten have a class")
    page.get_by_text("Only undecided prompts").click()
    dialog = press(settle(page), "Start this pilot").get_by_role("dialog")
    expect(dialog).to_contain_text("They go to the 2 undecided prompts of 3.")
    press(page, "Start collecting", within=dialog)
    study = started(page, project.id)
    assert (study.tasks.total(), study.study.markets) == (2 * study.study.days, ["DE"])
