"""Driving the dashboard in Chromium."""

import shutil
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

expect.set_options(timeout=60_000)


def launch(playwright):
    # Without a graphics card, emulating one takes more time than the pages do.
    flags = ["--disable-gpu", "--disable-software-rasterizer", "--disable-gpu-rasterization"]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


def settle(page):
    """Wait until Streamlit has finished drawing, and check that nothing broke."""
    page.wait_for_timeout(300)
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]')
    page.wait_for_selector(
        '[data-testid="stMain"] [data-testid="stElementContainer"]', state="attached"
    )
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    assert page.get_by_test_id("stException").count() == 0
    return page


def visit(page, url):
    page.goto(url)
    return settle(page)


def go_to(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    return settle(page)


def press(page, name, *, within=None, role="button"):
    (within or page).get_by_role(role, name=name).first.click()
    return settle(page)


def hold_still(page):
    page.wait_for_function(
        """() => document.getAnimations().every((each) =>
        each.playState !== "running" || each.effect.getTiming().iterations === Infinity)"""
    )
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def choose(page, label, option, *, within=None):
    """Pick an option of a select box, or type a new one."""
    box = (within or page).get_by_role("combobox", name=label).first
    # An expander that is still opening scrolls, and any scrolling closes the list of options.
    box.scroll_into_view_if_needed()
    hold_still(page)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    if settle(page).get_by_role("listbox").count():  # A multiselect stays open.
        page.keyboard.press("Escape")
    return settle(page)


def fill(page, label, text, *, within=None, enter=False):
    """Type in a field, and leave the cursor there."""
    field = (within or page).get_by_label(label, exact=True).and_(page.locator("input, textarea"))
    field.fill(text)
    if enter:
        field.press("Enter")
        settle(page)
    return page


def address(page):
    return parse_qs(urlsplit(page.url).query)


def main_text(page):
    return page.get_by_test_id("stMain").inner_text()


def click_row(page, row=0, *, chart=0):
    """Click a row of an interval chart, or a tile of the grid."""
    page.locator(".chart").nth(chart).get_by_role("button").nth(row).click()
    return settle(page)
