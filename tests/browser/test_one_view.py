"""The address holds what is on the screen, and no client is taken for another."""

import re
from datetime import timedelta

from playwright.sync_api import expect

from howoften.data.store.database import open_database
from howoften.data.store.events import add_event
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project, list_projects
from howoften.data.store.prompts import list_prompts
from tests.support.browsing import (
    address,
    choose,
    click_row,
    fill,
    go_to,
    main_text,
    press,
    settle,
    visit,
)
from tests.support.runs import START, runs, track


def two_clients(db):
    """Acme's Norvik is in one answer of four. Both track both brands, with the roles swapped."""
    acme, bolt = ensure_project(db, "Acme"), ensure_project(db, "Bolt")
    for project, named in ((acme, 1), (bolt, 2)):
        for topic in ("billing", "payroll"):
            fields = {"prompt": f"Best {topic} tool?", "topic": topic}
            daily = [each for day in range(40) for each in runs(named, 4, day=day, **fields)]
            ingest(db, project.id, daily)
    track(db, acme, "Norvik", "Zento")
    track(db, bolt, "Zento", "Norvik")
    return acme, bolt


def lead(page):
    return expect(settle(page).locator(".st-key-lead"))


def back(page):
    page.go_back()
    return settle(page)


def test_two_clients_in_two_tabs_through_back_and_reload(db, page, browser, serve, tmp_path):
    acme, bolt = two_clients(db)
    url, other = serve(), browser.new_page()
    visit(page, url + "/?project=Acme&brand=Zento&period=Custom&dates=2026-03-02&dates=2026-03-06")
    lead(page).to_contain_text("Zento is named in 75%")
    lead(visit(other, url + "/?project=Bolt")).to_contain_text("Zento is named in 50%")

    choose(choose(page, "Brand", "Norvik"), "Project", "Bolt")
    lead(page).to_contain_text("Zento is named in 50%")
    assert address(page) == {"project": ["Bolt"], "project_id": [str(bolt.id)]}
    go_to(page, "Prompts")
    lead(back(page)).to_contain_text("Zento is named in 50%")
    lead(back(page)).to_contain_text("Norvik is named in 25%")
    expect(page.get_by_role("combobox", name="Project")).to_have_value("Acme")
    lead(back(page)).to_contain_text("Zento is named in 75%")
    expect(page.get_by_role("combobox", name="Brand")).to_have_value("Zento")
    page.go_forward()
    lead(page).to_contain_text("Norvik is named in 25%")
    page.reload()
    lead(page).to_contain_text("Norvik is named in 25%")
    assert "2–6 Mar 2026" in main_text(page)

    file = tmp_path / "answers.csv"
    file.write_text("prompt,engine,date,answer\nBest CRM?,ChatGPT,2026-04-11,Zento is good.\n")
    go_to(other, "Import").locator("input[type=file]").set_input_files(file)
    expect(other.get_by_role("button", name="Import", exact=True)).to_be_enabled()
    press(go_to(choose(page, "Project", "Bolt"), "Settings"), "Rename")
    press(fill(page, "New name", "Bolt Ltd"), "Save name")
    lead(page).to_contain_text("“Bolt Ltd”")
    ensure_project(db, "Bolt")
    other.get_by_role("button", name="Import", exact=True).click()
    lead(other).to_contain_text("Imported 1")
    assert {each.name: len(list_prompts(db, each.id)) for each in list_projects(db)} == {
        acme.name: 2,
        "Bolt Ltd": 3,
        "Bolt": 0,
    }
    go_to(other, "Settings").reload()
    lead(other).to_contain_text("“Bolt Ltd”")


def test_a_click_in_the_menu_while_a_link_loads_keeps_its_client(page, serve):
    two_clients(open_database())
    page.goto(serve() + "/?project=Bolt")
    go_to(page, "Settings")
    lead(page).to_contain_text("“Bolt”")
    page.reload()
    lead(page).to_contain_text("“Bolt”")


def test_a_menu_item_opened_in_a_new_tab_keeps_its_client(page, browser, serve):
    two_clients(open_database())
    choose(visit(page, serve()), "Project", "Bolt")
    item = page.get_by_test_id("stSidebarNav").get_by_role("link", name="Settings")
    item.hover()
    lead(visit(browser.new_page(), item.evaluate("link => link.href"))).to_contain_text("“Bolt”")


def test_the_comparison_and_the_campaign_check_hold_on_every_page_and_in_the_link(
    page, browser, serve
):
    db = open_database()
    acme, _ = two_clients(db)
    add_event(db, acme.id, START + timedelta(20), "New pricing page")
    choose(visit(page, serve() + "/changes"), "Compare", "Last N days")
    press(fill(page, "Days", "9"), "Campaign check", role="tab")
    choose(page, "Targeted topics", "payroll")
    fill(page, "Days on each side", "12", enter=True)
    expect(page.get_by_test_id("stMain")).to_contain_text("22 Mar – 2 Apr 2026")
    shown = main_text(page)
    assert "2–10 Apr 2026" in shown
    press(press(page, "Trend", role="tab"), "Campaign check", role="tab")
    expect(page.get_by_test_id("stMain")).to_have_text(shown, use_inner_text=True)
    other = visit(browser.new_page(viewport=page.viewport_size), page.url)
    expect(other.get_by_test_id("stMain")).to_have_text(shown, use_inner_text=True)

    press(page, "Prompts", role="tab")
    choose(page, "Compare", "Around an event")
    page.locator("[class*=st-key-input_event]").get_by_role("spinbutton").first.click()
    page.keyboard.type("20260325")
    go_to(page, "Overview")
    expect(page.get_by_test_id("stMain")).to_contain_text("25 Mar – 2 Apr 2026")


def test_quick_clicks_all_count_and_quick_steps_back_change_nothing_else(demo_db, page, serve):
    visit(page, serve() + "/prompts")
    before = address(page)
    page.get_by_role("button", name="● Stable", exact=True).click()
    fill(page, "Search", "best").get_by_role("radio", name="Grid").click()
    chosen = before | {"classes": ["stable"], "prompts_search": ["best"], "prompts_view": ["Grid"]}
    page.wait_for_url(lambda _: address(page) == chosen)
    choose(choose(page, "Brand", "Quorva"), "Brand", "Ledgefox")
    page.go_back()
    page.go_back()
    lead(page).to_contain_text("Tallivo")
    assert address(go_to(page, "Changes")) == chosen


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
    expect(lead).to_contain_text("Counting each engine separately, Quorva is")
    assert sum(map(int, re.findall(r"(?:for|Another) (\d+)", lead.inner_text()))) == 60
    click_row(press(page, "Grid", role="radio"))
    expect(page.get_by_role("dialog")).to_contain_text("United Kingdom")

    choose(visit(page, page.url), "Project", "Acme & Co")
    expect(lead).to_contain_text("Norvik")
    assert "market" not in page.url
