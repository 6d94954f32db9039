from datetime import UTC, datetime

from playwright.sync_api import expect

from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project
from howoften.data.store.saved_plans import saved_quotes
from tests.support.browsing import press, settle, visit


def test_a_plan_is_sized_priced_saved_and_quoted_without_any_data(serve, page):
    visit(page, serve() + "/planner")
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text(
        "±10 points takes 97 answers a prompt on each engine, $2.33 in all"
    )

    page.get_by_role("slider", name="Margin").press("ArrowRight")
    expect(main).to_contain_text(
        "±11 points takes 80 answers a prompt on each engine, $1.92 in all"
    )
    price = settle(page).get_by_label("Price of an answer on Gemini")
    price.fill("0.001")
    price.press("Enter")
    expect(main).to_contain_text(
        "±11 points takes 80 answers a prompt on each engine, $2.56 in all"
    )

    press(settle(page), "Save plan")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("Spring pilot")
    press(page, "Save", within=dialog)
    expect(main).to_contain_text("Spring pilot")
    with page.expect_download() as download:
        settle(page).get_by_role("button", name="Download quote").last.click()
    assert download.value.suggested_filename == f"quote-spring-pilot-{datetime.now(UTC):%F}.html"
    assert "$2.56" in download.value.path().read_text(encoding="utf-8")

    page.get_by_text("How small a change?").click()
    expect(main).to_contain_text("Spotting a change of 5 points in the headline")
    expect(main).to_contain_text("Simulated: a real change of 5 points")
    page.get_by_text("What does my budget buy?").click()
    expect(main).to_contain_text("$10.00 buys 312 answers a prompt")


def test_prices_and_saved_plans_keep_the_second_value(serve, page):
    visit(page, serve() + "/planner?plan_engine=gemini")
    main, dialog = page.get_by_test_id("stMain"), page.get_by_role("dialog")
    price = page.get_by_label("Price of an answer on Gemini")
    for typed, cost, name in ("0.001", "$1.94", "First"), ("0.002", "$3.88", "Second"):
        price.fill(typed)
        press(page, "Save plan")
        expect(page.locator(".st-key-lead")).to_contain_text(cost)
        dialog.get_by_label("Name").fill(name)
        press(page, "Save", within=dialog)
        expect(main).to_contain_text(name)
    db = open_database()
    saved = saved_quotes(db, require_project(db).id).values()
    assert [(each.name, each.plan.cost) for each in saved] == [("Second", 3.88), ("First", 1.94)]

    price.fill("0.004")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download quote").first.click()
    assert "$7.76" in download.value.path().read_text(encoding="utf-8")

    for _ in range(2):
        settle(page)
        price.fill("")
        price.press("Enter")
        settle(page)
        expect(price).to_have_value("0.0006")
        expect(page.locator(".st-key-lead")).to_contain_text("$1.16")
