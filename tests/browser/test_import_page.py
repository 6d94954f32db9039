"""The Import page, in Chromium."""

from playwright.sync_api import expect

from howoften import import_files
from tests.support.browsing import choose, press, settle, visit
from tests.support.files import counts, save, stored, workbook

HOSTILE = "![x](/fetched) <b>Norvik</b>"
ROWS = [["Prompt", "Tag", "Said"], ["Q", "03/04/2026", "Norvik."], ["Q", HOSTILE, "Zento."]]


def test_a_file_is_corrected_imported_exported_and_undone(page, serve, tmp_path):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    visit(page, serve())
    book = save(tmp_path, workbook(Notes=[["Prompt", "Topic"], ["Q", "T"]], March=ROWS), "a.xlsx")
    page.locator("input[type=file]").set_input_files(book)
    start = page.get_by_role("button", name="Import", exact=True)
    expect(start).to_be_disabled()

    choose(settle(page), "Sheet", "March")
    choose(page, "Answer text", "Said")
    choose(page, "Date", "Tag")
    choose(page, "Which engine answered?", "Claude")
    expect(start).to_be_disabled()
    page.get_by_text("3 April 2026").click()
    expect(page.get_by_text(f"Row 3: “{HOSTILE}” is not a date")).to_be_visible()
    start.click()
    expect(page.get_by_text("Imported 1 run. 1 row could not be read.")).to_be_visible()
    expect(page.get_by_role("button", name="Choose your brand")).to_be_visible()
    [run] = stored()
    assert (run.engine, run.answer, str(run.collected_at)) == ("claude", "Norvik.", "2026-04-03")
    assert not [url for url in requested if "fetched" in url]

    with settle(page).expect_download() as download:
        page.get_by_role("button", name="Export as CSV").click()
    assert counts(import_files(download.value.path())) == (0, 1, 0)

    press(page, "Undo")
    press(page, "Remove the runs")
    expect(page.get_by_text("Past imports")).to_have_count(0)
    assert stored() == []


def test_the_example_file_imports_and_leads_on_to_choosing_a_brand(page, serve, tmp_path):
    visit(page, serve())
    with page.expect_download() as download:
        page.get_by_role("button", name="Example file").click()
    download.value.save_as(tmp_path / "example.csv")
    page.locator("input[type=file]").set_input_files(tmp_path / "example.csv")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Which brand is yours?")).to_be_visible()
    assert [run.simulated for run in stored()] == [True, True]
