from playwright.sync_api import expect

from tests.support.browsing import press, settle, visit


def test_a_plan_is_sized_priced_saved_and_quoted_without_any_data(serve, page):
    visit(page, serve() + "/planner")
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("±10 points takes 97 runs a cell, $2.33 in all")

    page.get_by_role("slider", name="Margin").press("ArrowRight")
    expect(main).to_contain_text("±11 points takes 80 runs a cell, $1.92 in all")
    price = settle(page).get_by_label("Price of a run on Gemini")
    price.fill("0.001")
    price.press("Enter")
    expect(main).to_contain_text("±11 points takes 80 runs a cell, $2.56 in all")

    press(settle(page), "Save plan")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("Spring pilot")
    press(page, "Save", within=dialog)
    expect(main).to_contain_text("Spring pilot")
    with page.expect_download() as download:
        settle(page).get_by_role("button", name="Download quote").last.click()
    assert download.value.suggested_filename == "quote-spring-pilot.html"
    assert "$2.56" in download.value.path().read_text(encoding="utf-8")

    page.get_by_text("How small a change?").click()
    expect(main).to_contain_text("Spotting a change of 5 points in the headline")
    expect(main).to_contain_text("Simulated: a real change of 5 points")
    page.get_by_text("What does my budget buy?").click()
    expect(main).to_contain_text("$10.00 buys 312 runs a cell")
