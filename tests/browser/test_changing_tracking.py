"""A running study is changed on the page, with the new cost shown first."""

import re

from playwright.sync_api import expect

import howoften
from tests.support.browsing import choose, fill, press, settle, visit
from tests.support.collecting import add, standing, until
from tests.support.provider_fixtures import *  # noqa: F403


def asked():
    return {row["prompt"] for row in howoften.prompts().to_dict()["prompts"] if row["studies"]}


def test_prompts_and_engines_come_and_go(serve, page, answerline, tmp_path):
    howoften.add_brand("Norvik")
    add("Tracking", prompts=["Best tool?", "Old?"], runs=14, days=7, every=7, monthly=True)
    url = serve()
    visit(page, url + "/tracking")
    main, dialog = page.get_by_test_id("stMain"), page.get_by_role("dialog")
    expect(main).to_contain_text("spent of this month's $5.00 cap")

    press(page, "Edit")
    choose(page, "Engines", "Gemini", within=dialog)
    expect(dialog).to_contain_text("would gain Gemini. A month would cost about")
    assert standing("Tracking")["engines"] == ["chatgpt"]
    press(page, "Save changes")
    until(lambda: any(item["taskType"] == "GEMINI" for item, _ in answerline.tasks.values()), 60)

    press(page, "Prompts", role="tab")
    press(page, "Add prompts")
    fill(page, "Prompts, one to a line", "best tool?", within=dialog)
    page.keyboard.press("Control+Enter")
    expect(dialog).to_contain_text("would gain 1 prompt. A month would cost about")
    expect(dialog).to_contain_text("differ only in upper and lower case")
    press(settle(page), "Add them")
    expect(main).to_contain_text("3 prompts are in an open study")

    (file := tmp_path / "list.csv").write_text("Prompt,Active\nOld?,no\nbest tool?,no\nNew?,yes\n")
    press(page, "Add prompts")
    dialog.get_by_text("From a file").click()
    settle(page).locator("input[type=file]").set_input_files(file)
    expect(dialog).to_contain_text("would gain 1 prompt and would lose 2 prompts")
    press(settle(page), "Update the list")
    expect(main).to_contain_text("2 prompts are in an open study and 2 are retired")
    assert asked() == {"Best tool?", "New?"}

    press(page, "Add prompts")
    dialog.get_by_text("Propose some").click()
    settle(page)
    fill(page, "What does it sell?", "invoicing software", within=dialog)
    dialog.get_by_text("Have OpenAI write them").click()
    press(page, "Propose prompts")
    dialog.get_by_text(re.compile(r"^All \d+$")).click()
    expect(dialog).to_contain_text("prompts would be added")
    press(settle(page), "Add them")
    until(lambda: len(asked()) > 20, 60)
