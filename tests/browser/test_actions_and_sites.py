"""Marking work as done and correcting a site, in Chromium."""

from datetime import timedelta

from playwright.sync_api import expect

from howoften.data.demo import load_small_demo
from howoften.data.store.database import open_database
from howoften.data.store.projects import today
from howoften.data.store.work import site_choices, work_done
from tests.support.browsing import choose, click_row, press, settle, visit


def stored(read):
    with open_database().read() as session:
        return read(session, 1)


def test_a_finding_opens_its_answers_and_an_action_keeps_the_second_day_typed(serve, page):
    project = load_small_demo(open_database())
    dialog, main = page.get_by_role("dialog"), page.get_by_test_id("stMain")
    click_row(visit(page, serve()))
    expect(dialog).to_contain_text("Named (57)")
    settle(page).keyboard.press("Escape")

    for days_ago in (8, 12):
        day = today(project) - timedelta(days_ago)
        expect(dialog).to_have_count(0)
        press(settle(page), "Mark as done")
        dialog.get_by_role("spinbutton").first.click()
        page.keyboard.type(f"{day:%Y%m%d}")
        dialog.get_by_text("From that day on").click()
        press(page, "Start the check")
        expect(main).to_contain_text("Too early: about")
        assert [each.day for each in stored(work_done)] == [day]
        press(press(page, "Undo"), "Mark as not done")
        expect(main).not_to_contain_text("Work done")
    assert stored(work_done) == []


def test_a_site_keeps_the_second_type_and_owner(serve, page):
    load_small_demo(open_database())
    visit(page, serve() + "/sources?sources_tab=Whose+sites")
    choose(page, "Site", "townsquare.example")
    for kind, owner in (("Forum", "Square Media"), ("Shop", "Halbrook Roofs")):
        press(choose(choose(page, "Type", kind), "Owner", owner), "Save site")
        expect(page.locator(".chart").first).to_contain_text(f"{kind}, owned by {owner}")
    assert stored(site_choices) == {"townsquare.example": ("shop", "Halbrook Roofs")}
    press(choose(page, "Owner", "Nobody in particular"), "Save site")
    expect(page.locator(".chart").first).not_to_contain_text("Shop, owned by")
    assert stored(site_choices) == {"townsquare.example": ("shop", None)}
