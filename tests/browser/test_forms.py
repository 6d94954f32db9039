"""Each form is changed twice, without Enter, and the second value is what is stored."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from howoften.dashboard.reports.style import saved_style
from howoften.data.analysis.answers import Which, find_answers, read_answers
from howoften.data.analysis.scope import Scope
from howoften.data.store.brands import list_brands
from howoften.data.store.database import open_database
from howoften.data.store.events import list_events
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project, find_project, list_projects
from howoften.data.store.prompts import list_prompts
from tests.support.browsing import choose, click_row, fill, go_to, press, settle, visit
from tests.support.runs import runs, track


@pytest.fixture
def client():
    """Norvik is in 4 of 16 answers, and Zento in the rest."""
    db = open_database()
    project = ensure_project(db, "Acme")
    ingest(db, project.id, [each for day in range(4) for each in runs(1, 4, day=day)])
    track(db, project, "Norvik", "Zento")
    return db, project


def eventually(page, stored, wanted):
    for _ in range(300):
        if stored() == wanted:
            break
        page.wait_for_timeout(100)
    assert stored() == wanted
    settle(page)


def test_settings(client, page, serve):
    db, project = client
    visit(page, serve() + "/settings")

    def measuring():
        stored = find_project(db, "Acme")
        return stored.confidence, stored.timezone

    for confidence, zone in ((0.92, "Europe/Oslo"), (0.89, "Asia/Tokyo")):
        for _ in range(3):
            page.get_by_role("slider", name="Confidence").press("ArrowLeft")
        choose(page, "Time zone", zone).get_by_role("button", name="Save settings").click()
        expect(page.get_by_test_id("stToast").first).to_contain_text("Settings saved.")
        eventually(page, measuring, (confidence, zone))

    grid = page.get_by_test_id("stDataFrame")
    for topic in ("billing", "payroll"):
        grid.scroll_into_view_if_needed()
        field = page.locator("textarea.gdg-input")
        for _ in range(30):  # The grid is a canvas, which gives no sign that it is ready.
            grid.click(position={"x": grid.bounding_box()["width"] - 60, "y": 50})
            page.wait_for_timeout(500)
            if field.count():
                break
        field.fill(topic)
        page.get_by_role("button", name="Save topics").click()
        eventually(page, lambda: list_prompts(db, project.id)[0].topic, topic)

    def names():
        return [each.name for each in list_projects(db)]

    press(page, "Rename")
    for name in ("Acme Ltd", "Acme plc"):
        press(fill(page, "New name", name), "Save name")
        eventually(page, names, [name])
    page.keyboard.press("Escape")
    for name in ("Bolt", "Cask"):
        press(fill(press(page, "New project"), "Client or project name", name), "Create")
        expect(page.locator(".st-key-lead")).to_contain_text("How often")
        go_to(page, "Settings")
    assert names() == ["Acme plc", "Bolt", "Cask"]
    for name in ("Cask", "Bolt"):
        press(choose(page, "Project", name), "Delete")
        press(fill(page, "Type its name to confirm", name), "Delete for good")
        expect(page.locator(".st-key-lead")).to_contain_text("“Acme plc”")
    assert names() == ["Acme plc"]


def test_the_brand_editor(client, page, serve):
    db, project = client
    visit(page, serve() + "/brands")
    dialog = page.get_by_role("dialog")

    def brands():
        return [(each.name, each.aliases, each.competitor) for each in list_brands(db, project.id)]

    for alias in ("NVK", "NVS"):
        press(fill(press(page, "Edit"), "Aliases", alias), "Save")
        eventually(page, lambda: brands()[0], ("Norvik", [alias], False))

    fill(press(page, "Edit"), "Name", "Never saved", enter=True).keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    press(settle(page), "Edit")
    expect(dialog.get_by_label("Name", exact=True)).to_have_value("Norvik")
    fill(page, "Name", "Norvik (Oslo)", enter=True)
    expect(dialog).to_contain_text("Matches 4 of 16 sampled answers.")
    press(page, "Save")
    own = ("Norvik (Oslo)", ["NVS", "Norvik"], False)
    eventually(page, lambda: brands()[0], own)

    press(fill(press(page, "Add a brand"), "Name", "norvik"), "Save")
    expect(dialog).to_contain_text("Already tracked: Norvik (Oslo) is your brand.")
    press(fill(page, "Name", "Quorva"), "Save")
    eventually(page, brands, [own, ("Zento", [], True), ("Quorva", [], True)])

    choose(press(press(page, "Edit"), "Merge"), "is another name for", "Zento")
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text(
        "Norvik (Oslo) stays, as your brand, and Zento becomes its alias. "
        "It will be named in 16 answers, where it is in 4 now."
    )
    press(page, "Merge them")
    eventually(page, lambda: brands()[0], ("Norvik (Oslo)", ["NVS", "Norvik", "Zento"], False))


def test_corrections_show_at_once_and_mean_the_brand_that_was_opened(client, page, serve):
    db, project = client
    dialog = page.get_by_role("dialog")

    def named(brand):
        return len(find_answers(db, Scope(project.id, brand), Which(named=True)))

    def correct(brand, answer):
        if not dialog.get_by_role("button", name="Save review").count():
            dialog.get_by_text("Correct this or leave a note").first.click()
        choose(page, f"Names {brand}", answer)
        press(fill(page, "Note", answer, within=dialog.get_by_test_id("stForm").first), "Save")

    click_row(visit(page, serve() + "/prompts"))
    expect(dialog).to_contain_text("25% (likely")
    for answer, rate in (("yes", "31% (likely"), ("no", "25% (likely")):
        correct("Norvik", answer)
        expect(dialog).to_contain_text(rate)
    scope = Scope(project.id)
    (newest,) = read_answers(db, scope, tuple(find_answers(db, scope, Which())[:1]))
    assert (newest.review.named, newest.review.note) == (False, "no")
    press(page, re.compile("^Named"), role="radio")
    correct("Norvik", "no")
    expect(dialog.get_by_role("radio", name="Named (3)")).to_be_checked()
    press(page, "Close", within=dialog)
    expect(page.get_by_test_id("stMain")).to_contain_text("19%")

    click_row(go_to(page, "Competitors"))
    expect(dialog).to_contain_text("Answers that name Zento")
    expect(dialog.get_by_role("radio", name="Named (12)")).to_be_visible()
    expect(dialog).to_contain_text("Names Zento, rank 1")
    correct("Zento", "no")
    eventually(page, lambda: (named("Norvik"), named("Zento")), (3, 11))


def test_events_and_the_report(client, page, serve):
    db, project = client
    visit(page, serve() + "/changes?changes_tab=Trend")
    for label in ("New pricing", "New homepage"):
        press(fill(page, "What happened", label), "Add event")
        eventually(page, lambda: [each.label for each in list_events(db, project.id)][-1:], [label])
    assert {each.day for each in list_events(db, project.id)} == {date(2026, 3, 5).toordinal()}

    go_to(page, "Report")
    for comment in ("A slow start.", "A fair start."):
        fill(page, "Your comment", comment)
        with page.expect_download() as download:
            page.get_by_role("button", name="Web page").click()
        assert comment in download.value.path().read_text()
    for colour in ("#aa2200", "#0022aa"):
        page.get_by_test_id("stColorPickerBlock").click()
        page.get_by_test_id("stColorPickerPopover").locator("input").first.fill(colour)
        page.locator(".st-key-lead").click()
        eventually(page, lambda: saved_style(db, project.id).colour.lower(), colour)
    go_to(go_to(page, "Overview"), "Report")
    expect(page.get_by_label("Your comment")).to_have_value("A fair start.")
