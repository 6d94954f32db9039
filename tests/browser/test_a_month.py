"""An agency's month in Chromium, on the demo and on published answers.

With SCREENSHOTS set to a folder, each step leaves a picture there.
"""

import os
import re
from itertools import count
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pptx import Presentation

from tests.support.browsing import choose, click_row, go_to, press, settle, visit

FOLDER = os.environ.get("SCREENSHOTS")


@pytest.fixture
def says(page, request):
    """Check the page's first sentence, or any text in it, and keep a picture of the step."""
    steps = count(1)

    def check(text, within=".st-key-lead"):
        expect(page.locator(within).first).to_contain_text(text)
        settle(page)
        if FOLDER:
            page.wait_for_timeout(700)
            page.screenshot(path=Path(FOLDER) / f"{request.node.name[5:17]}-{next(steps):02}.png")

    return check


MAIN, DIALOG = '[data-testid="stMain"]', '[role="dialog"]'


def close_dialog(page):
    page.get_by_role("dialog").get_by_role("button", name="Close").first.click()
    settle(page)


def read_a_contested_cell(page, says, brand):
    go_to(page, "Overview")
    page.locator(".st-key-see_contested button").first.click()
    says(f"{brand} is")
    says(re.compile(r"\d+% likely \d+–\d+%, \d+ answers\s*◆\s*Contested"), ".chart")
    click_row(page)
    press(page, re.compile("^Named"), role="radio")
    says(brand, f"{DIALOG} mark:not(.other)")
    expect(page.locator(f"{DIALOG} .answer a").first).to_have_attribute(
        "href", re.compile("^https://")
    )
    page.get_by_text("Correct this or leave a note").first.click()
    page.get_by_role("textbox", name="Note").first.fill("Shown to the client.")
    press(page, "Save review")
    says("Shown to the client.", DIALOG)
    close_dialog(page)


def run_a_pilot(page, says, brand=None):
    go_to(page, "Planner")
    before = page.locator(".st-key-lead").inner_text()
    page.get_by_role("slider", name="Margin").press("End")
    expect(page.locator(".st-key-lead")).not_to_have_text(before)
    says("answers a prompt")
    press(page, "Start this pilot")
    dialog = page.get_by_role("dialog")
    if brand:
        dialog.get_by_label("Your brand").fill(brand)
    dialog.get_by_role("textbox", name="Prompts, one to a line").fill("Which tool would you pick?")
    page.keyboard.press("Control+Enter")
    settle(page)
    engines = dialog.get_by_test_id("stMultiSelect").first
    engines.get_by_role("button", name="Clear").click()
    choose(settle(page), "Engines", "Simulated", within=dialog)
    days = dialog.get_by_role("spinbutton", name="Days")
    days.fill("1")
    days.press("Enter")
    says("Spending cap", DIALOG)
    press(page, "Start collecting", within=dialog)
    says("has finished")


def make_the_deck(page, says, brand):
    go_to(page, "Report")
    says(f"Your report on {brand}")
    with page.expect_download() as download:
        page.get_by_role("button", name="PowerPoint").click()
    deck = Presentation(download.value.path())
    assert any(brand in slide.shapes.title.text for slide in deck.slides)


def add_a_client(page, says):
    press(go_to(page, "Settings"), "New project")
    page.get_by_label("Client or project name").fill("Second client")
    press(page, "Create")
    says("How often do AI assistants name your brand?")
    assert "project=Second" in page.url


def test_on_the_demo(page, serve, says):
    visit(page, serve())
    says("How often do AI assistants name your brand?")
    press(page, "Try the demo")
    says(re.compile(r"Tallivo is named in \d+% of answers\."))
    says(re.compile(r"Likely \d+–\d+%, [\d,]+ answers\."), MAIN)
    read_a_contested_cell(page, says, "Tallivo")

    choose(page, "Engine", "Gemini")
    press(go_to(page, "Brands"), "Track")
    says("You track Tallivo and 6 competitors.")
    go_to(page, "Changes")
    says("19 prompts on Gemini in 2 markets measured in both", MAIN)
    assert "engine=Gemini" in page.url
    visit(page, page.url.partition("?")[0])
    choose(page, "Compare", "Around an event")
    says("Tallivo")
    press(page, "Campaign check", role="tab")
    says("The targeted prompts gained", MAIN)
    make_the_deck(page, says, "Tallivo")

    run_a_pilot(page, says, "Norvik")
    go_to(page, "Prompts")
    says("Which tool would you pick?", ".chart")
    add_a_client(page, says)


def test_on_published_answers(page, serve, says, shared):
    visit(page, serve())
    files = [
        shared / "data/unprompted" / name for name in ("ai-coding-assistants.json", "prompts.csv")
    ]
    page.locator("input[type=file]").set_input_files(files)
    says("What is the best AI coding assistant?", MAIN)
    page.get_by_role("button", name="Import", exact=True).click()
    says("Which brand is yours?")
    choose(page, "Your brand", "Windsurf")
    says("Cursor", '[data-testid="stMultiSelect"]')
    press(page, "Show my results")
    says(re.compile(r"Windsurf is named in \d+% of answers\."))
    says(re.compile(r"Likely \S+, 225 answers\."), MAIN)
    read_a_contested_cell(page, says, "Windsurf")

    press(go_to(page, "Brands"), "Add a brand")
    name = page.get_by_role("dialog").get_by_label("Name", exact=True)
    name.fill("Zed")
    name.press("Enter")
    says("Matches 8 of 225", DIALOG)
    press(page, "Save", within=page.get_by_role("dialog"))
    go_to(page, "Competitors")
    says("Zed", MAIN)
    go_to(page, "Changes")
    says("Not enough data")
    run_a_pilot(page, says)
    make_the_deck(page, says, "Windsurf")

    add_a_client(page, says)
    page.locator("input[type=file]").set_input_files(
        shared / "data/spyglasses/prompt-consistency-chatgpt.csv"
    )
    choose(settle(page), "Which engine answered?", "ChatGPT")
    page.get_by_role("button", name="Import", exact=True).click()
    choose(settle(page), "Your brand", "sony")
    press(page, "Show my results")
    says("1,144 answers", MAIN)
    go_to(page, "Changes")
    says(re.compile("would not show yet|No clear change"))
    press(page, "Campaign check", role="tab")
    choose(page, "Targeted topics", "coffee")
    says("Not enough data: it takes both targeted and untouched prompts", MAIN)
