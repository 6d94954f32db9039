from playwright.sync_api import expect

from tests.support.browsing import go_to, press, settle, visit
from tests.support.collecting import add, collect, standing
from tests.support.provider_fixtures import *  # noqa: F403
from tests.support.providers import KEY


def fill(page, field, text, key="Enter"):
    field.fill(text)
    field.press(key)
    settle(page)


def test_from_the_sliders_to_a_started_study_to_interval_bars(serve, page, answerline, monkeypatch):
    monkeypatch.delenv("ANSWERLINE_API_KEY")
    visit(page, serve() + "/planner")
    main, dialog = page.get_by_test_id("stMain"), page.get_by_role("dialog")
    page.get_by_role("slider", name="Margin").press("End")
    expect(main).to_contain_text("±25 points takes 16 answers a prompt")
    settle(page).get_by_role("slider", name="Days").press("Home")
    press(settle(page), "Start this pilot")

    expect(dialog.get_by_label("Answers a prompt")).to_have_value("16")
    expect(dialog.get_by_role("spinbutton", name="Days")).to_have_value("1")
    fill(page, dialog.get_by_label("Your brand"), "Norvik")
    prompts = "Best invoicing tool?\nNorvik vs Zento"
    fill(
        page, dialog.get_by_role("textbox", name="Prompts, one to a line"), prompts, "Control+Enter"
    )
    expect(dialog).to_contain_text("64 answers at once will cost $0.0384.")
    expect(dialog).to_contain_text("Branded prompts")
    fill(page, dialog.get_by_role("textbox", name="AnswerLine key"), KEY)
    expect(dialog).not_to_contain_text("There is no AnswerLine key")
    assert not answerline.posts

    dialog.get_by_role("button", name="Start collecting").click()
    expect(main).to_contain_text("has finished: 64 of 64 answers collected, $0.0384 spent")
    assert len(answerline.tasks) == 64
    assert KEY not in page.content()

    go_to(page, "Prompts")
    chart = main.locator(".chart")
    expect(chart).to_contain_text("Best invoicing tool?")
    expect(chart).to_contain_text("16 answers")
    expect(chart.locator(".dot").first).to_be_visible()


def test_failures_are_retried_and_a_study_is_paused_and_cancelled(serve, page, answerline):
    answerline.response = lambda _: {"error": "The page did not load"}
    add(runs=4, days=4, prompts="![](http://127.0.0.1:1/x.png) Best tool?")
    collect()
    answerline.response = answerline.answer
    visit(page, serve() + "/collect")
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("0 of 4 answers collected, 1 failed")
    main.get_by_text("Failures").click()
    expect(main).to_contain_text("The page did not load")
    press(page, "Retry 1 answer")
    expect(main).to_contain_text("1 of 4 answers collected")
    press(page, "Pause")
    expect(main).to_contain_text("“Pilot” is paused")
    press(page, "Resume")
    expect(main).to_contain_text("“Pilot” is running")
    press(page, "Cancel")
    press(page, "Cancel this study")
    expect(main).to_contain_text("“Pilot” was cancelled")
    assert (standing()["skipped"], len(answerline.tasks)) == (3, 2)
