"""Every page can be read on a phone, a small laptop and a desk monitor."""

from playwright.sync_api import expect

from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.browsing import go_to, settle, visit
from tests.support.pages import TITLES
from tests.support.runs import runs, track

LONG = "We run a small studio with three partners and a part-time bookkeeper. " * 3 + "Which tool?"
# Each piece of a chart's text must lie within the chart, and on no other piece.
FAULTS = """chart => {
  const frame = chart.getBoundingClientRect(), seen = [], faults = [];
  const texts = document.createTreeWalker(chart, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) {
    const words = texts.currentNode.data.trim();
    range.selectNodeContents(texts.currentNode);
    for (const box of words ? range.getClientRects() : []) {
      if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.push(`cut: ${words}`);
      const over = ([other]) =>
        Math.min(box.right, other.right) - Math.max(box.left, other.left) > 2 &&
        Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 4;
      faults.push(...seen.filter(over).map(([, other]) => `${words} over ${other}`));
      seen.push([box, words]);
    }
  }
  return faults;
}"""


def test_no_page_is_wider_than_the_screen_and_no_chart_cuts_or_overprints(demo_db, serve, page):
    track(db := open_database(), ensure_project(db, LONG[:100]), "Norvik")
    visit(page, serve() + "/?project=demo")
    charts = 0
    for title in TITLES:
        page.set_viewport_size({"width": 1440, "height": 900})
        go_to(page, title)
        for width in (1440, 1024, 390):
            page.set_viewport_size({"width": width, "height": 900})
            page.wait_for_timeout(500)
            main = page.get_by_test_id("stMain")
            assert main.evaluate("each => each.scrollWidth <= each.clientWidth"), (title, width)
            for chart in main.locator(".chart").all():
                assert chart.evaluate(FAULTS) == [], (title, width)
                charts += 1
    assert charts >= 18


def test_a_prompt_is_written_once_in_full_and_any_part_of_a_row_opens_it(serve, page):
    db = open_database()
    project = ensure_project(db)
    ingest(db, project.id, runs(1, 2, prompt=LONG) + runs(3, 3, prompt=LONG, engine="gemini"))
    track(db, project, "Norvik")
    chart = visit(page, serve() + "/prompts").locator(".chart")
    expect(chart.get_by_text(LONG)).to_have_count(1)
    for part in (".label", ".figures", ".track"):
        chart.get_by_role("button", name="Gemini").locator(part).click()
        expect(page.get_by_role("dialog")).to_contain_text("Gemini · United States: 100%")
        settle(page).keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        settle(page)
