"""An agency's way in: the list of clients, and from there to one of them."""

from playwright.sync_api import expect

from howoften.data.monitor.checks import catch_up
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.browsing import address, choose, click_row, go_to, press, settle, visit
from tests.support.runs import runs, track

ODD = "<b>Bolt</b> *& Co*"


def add_client(db, name, named, gemini_days):
    project = ensure_project(db, name)
    track(db, project, "Norvik", "Zento")
    for engine, days in (("chatgpt", 20), ("gemini", gemini_days)):
        daily = [each for day in range(days) for each in runs(named, 4, day=day, engine=engine)]
        ingest(db, project.id, daily)
    catch_up(db, project.id)


def test_the_bare_address_lists_several_clients_and_a_row_opens_one(page, serve):
    db, lead = open_database(), page.locator(".st-key-lead")
    add_client(db, "Acme", 1, gemini_days=20)
    url = serve()
    expect(visit(page, url).get_by_role("link", name="Clients")).to_have_count(0)
    expect(lead).to_contain_text("Norvik is named in 25%")

    add_client(db, ODD, 3, gemini_days=12)
    visit(page, url)
    expect(lead).to_have_text(f"{ODD} needs attention.")
    first = settle(page).locator(".chart").get_by_role("button").first
    for text in (ODD, "75%", "Zento, 25%", "Gemini silent"):
        expect(first).to_contain_text(text)
    click_row(page)
    expect(lead).to_contain_text("Norvik is named in 75%")
    assert address(page)["project"] == [ODD]

    press(go_to(page, "Clients"), "Dismiss")
    expect(lead).to_have_text("Neither client needs attention.")
    choose(page, "Project", "Acme")
    expect(lead).to_contain_text("Norvik is named in 25%")
    page.reload()
    expect(lead).to_contain_text("Norvik is named in 25%")
