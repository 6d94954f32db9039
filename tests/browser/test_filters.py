from playwright.sync_api import expect

from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.browsing import choose, click_row, go_to, press, settle, visit
from tests.support.runs import runs, track


def test_choices_hold_across_pages_live_in_the_link_and_stay_with_their_project(
    demo_db, page, serve
):
    db = open_database()
    client = ensure_project(db, "Acme & Co")
    ingest(db, client.id, runs(1, 4))
    track(db, client, "Norvik")
    lead = page.locator(".st-key-lead")

    go_to(visit(page, serve() + "/prompts"), "Overview")
    expect(lead).to_contain_text("Norvik is named in 25%")
    assert "project=Acme" in page.url

    choose(page, "Project", "demo")
    choose(page, "Brand", "Quorva")
    choose(page, "Market", "United Kingdom")
    go_to(page, "Settings").reload()
    go_to(settle(page), "Prompts")
    expect(lead).to_contain_text("Across 60 cells, Quorva")
    click_row(press(page, "Grid", role="radio"))
    expect(page.get_by_role("dialog")).to_contain_text("United Kingdom")

    choose(visit(page, page.url), "Project", "Acme & Co")
    expect(lead).to_contain_text("Norvik")
    assert "market" not in page.url
