"""The Import page, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from howoften import import_files, rates
from howoften.data.demo import DEMO_PROJECT
from howoften.data.store.database import open_database
from howoften.data.store.projects import rename_project, require_project, today
from tests.support.browsing import choose, press, settle, visit
from tests.support.files import counts, save, stored, workbook, zipped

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
    expect(page.get_by_text("Imported 1 answer. 1 row could not be read.")).to_be_visible()
    expect(page.get_by_role("button", name="Choose your brand")).to_be_visible()
    [run] = stored()
    assert (run.engine, run.answer, str(run.collected_at)) == ("claude", "Norvik.", "2026-04-03")
    assert not [url for url in requested if "fetched" in url]

    with settle(page).expect_download() as download:
        page.get_by_role("button", name="Export as CSV").click()
    assert counts(import_files(download.value.path())) == (0, 1, 0)

    press(page, "Undo")
    press(page, "Remove the answers")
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


def answers(*said, **more):
    header = ["prompt", "engine", "market", "date", "answer", *more]
    return [header, *(["Q", "gemini", "US", "2026-03-04", each, *more.values()] for each in said)]


def drop(page, *paths):
    page.locator("input[type=file]").set_input_files(paths)
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_visible()
    return settle(page)


def test_runs_go_to_the_project_on_the_screen_though_it_was_renamed(page, serve, tmp_path):
    for name in ("Acme", "Borg"):
        import_files(save(tmp_path, answers(name)), project=name)
    visit(page, serve() + "/import?project=Borg")
    drop(page, save(tmp_path, answers("Norvik."), "new.csv"))
    expect(page.get_by_text("Goes into the project Borg.")).to_be_visible()
    db = open_database()
    rename_project(db, require_project(db, "Borg").id, "Borg & Sons")
    rename_project(db, require_project(db, "Acme").id, "Borg")

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_test_id("stMain").get_by_text("Imported 1 answer.")).to_be_visible()
    assert [run.answer for run in stored("Borg & Sons")] == ["Borg", "Norvik."]
    assert [run.answer for run in stored("Borg")] == ["Acme"]

    with settle(page).expect_download() as download:
        page.get_by_role("button", name="Export as CSV").click()
    day = today(require_project(db, "Borg & Sons"))
    assert download.value.suggested_filename == f"Borg-Sons-export-{day}.csv"


def test_beside_the_demo_the_page_names_its_target_and_offers_a_new_project(page, serve, tmp_path):
    import_files(save(tmp_path, answers("Zento.", simulated="yes")), project=DEMO_PROJECT)
    import_files(save(tmp_path, answers("Old.")))
    link = serve() + f"/import?project={DEMO_PROJECT}"
    drop(visit(page, link), save(tmp_path, answers("Norvik."), "new.csv"))
    page.get_by_label("Its name").fill("Acme")  # No Enter.
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_test_id("stMain").get_by_text("Imported 1 answer.")).to_be_visible()
    assert "project=Acme" in settle(page).url

    drop(visit(page, link), save(tmp_path, answers("Later."), "later.csv"))
    choose(page, "Import into", "default")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_test_id("stMain").get_by_text("Imported 1 answer.")).to_be_visible()
    assert [[run.answer for run in stored(name)] for name in (DEMO_PROJECT, "Acme", None)] == [
        ["Zento."],
        ["Norvik."],
        ["Old.", "Later."],
    ]


@pytest.mark.parametrize("packed", [True, False])
def test_a_zip_or_a_folder_with_its_prompts_and_brands(page, serve, tmp_path, packed):
    check = {"question_id": "q1", "engine": "gemini", "date": "2026-03-04", "answer": "Try NVK."}
    members = {f"checks/{n}.json": json.dumps(check | {"ms": n}) for n in range(5)}
    members["prompts.csv"] = "question_id,prompt\nq1,Best till?"
    members["brands.csv"] = "brand,aliases,role\nNorvik,NVK,own"
    visit(page, serve() + "/import")
    if packed:
        drop(page, save(tmp_path, zipped(members), "march.zip"))
    else:
        for name, content in members.items():
            save(tmp_path / "march", content, name)
        page.get_by_text("Choose a whole folder").click()
        drop(settle(page), tmp_path / "march")
    expect(page.get_by_text("(5 files)")).to_be_visible()
    expect(page.get_by_text("A list of 1 brand.")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("button", name="See the results")).to_be_visible()
    expect(page.get_by_role("button", name="Undo")).to_have_count(1)
    [cell] = rates().cells.to_dict("records")
    assert (cell["prompt"], cell["mentions"]) == ("Best till?", 5)


def test_a_yes_or_no_asks_for_its_brand_and_a_column_splits_the_file(page, serve, tmp_path):
    rows = [["prompt", "engine", "date", "mentioned", "shop"]]
    rows += [["Q", "gemini", "2026-03-04", *pair] for pair in (("yes", "Acme"), ("no", "Borg"))]
    drop(visit(page, serve() + "/import"), save(tmp_path, rows))
    page.get_by_label("Which brand does “mentioned” speak of?").fill("Norvik")
    page.get_by_text("Change how it is read").click()
    choose(page, "Client (a project for each)", "shop")
    expect(page.get_by_text("Goes into 2 projects: Acme and Borg.")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Imported 2 answers into 2 projects.")).to_be_visible()
    assert [stored(name)[0].brands for name in ("Acme", "Borg")] == [("Norvik",), ()]


def test_a_list_of_brands_on_the_brands_page(page, serve, tmp_path):
    import_files(save(tmp_path, answers("Try NVK.")))
    visit(page, serve() + "/brands").get_by_text("Import a list of brands").click()
    listed = save(tmp_path, "brand;aliases;role\nNorvik;NVK;own\nZento;;", "brands.csv")
    page.locator("input[type=file]").set_input_files(listed)
    expect(page.get_by_text("Would add 2 brands.")).to_be_visible()
    page.get_by_role("button", name="Import the brands").click()
    expect(page.get_by_text("Added 2 brands.")).to_be_visible()
    assert rates().overall["rate"] == 1
