"""Each page's time in Chromium, from the click in the menu, with nothing cached.

python -m benchmarks.pages DATABASE
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Page, sync_playwright

from benchmarks.speed import uncached
from howoften.dashboard.menu import CLIENTS, PAGES
from howoften.data.store.database import Database, open_database
from tests.support.browsing import launch, visit
from tests.support.server import Dashboard

TITLES = [each.title for each in PAGES if each is not CLIENTS]
RESULTS = [each.title for each in PAGES if each.group == "Results"]
TURNS = 3

# Timed inside the page, so that the driver's own polling is not counted.
CLICK_AND_WAIT = """async (link) => {
  const app = document.querySelector('[data-testid="stApp"]');
  const running = () => app.dataset.testScriptState !== "notRunning";
  const all = (selector) => [...document.querySelectorAll(selector)];
  const lead = () => all(".st-key-lead")[0]?.innerText;
  const fresh = (each) => !each.closest('[data-stale="true"]');
  const isChart = (each) => (each.shadowRoot ?? each).querySelector(".chart");
  const [start, oldLead] = [performance.now(), lead()];
  const seconds = () => (performance.now() - start) / 1000;
  let sentence, chart;
  const frame = async () => {
    await new Promise(requestAnimationFrame);
    if (lead() && lead() !== oldLead) sentence ??= seconds();
    const bars = all('[data-testid^="stBidiComponent"]').filter(isChart);
    if (sentence && [...bars, ...all(".main-svg")].some(fresh)) chart ??= seconds();
  };
  link.click();
  while (!running()) await frame();
  const drawing = (each) => !each.querySelector(".main-svg");
  while (running() || all('[data-testid="stPlotlyChart"]').some(drawing)) await frame();
  await frame();
  return [chart ?? sentence ?? seconds(), seconds()];
}"""


class Times(NamedTuple):
    first: float
    """Until its first sentence and, if it has any, its first chart."""
    whole: float


def open_page(page: Page, title: str) -> Times:
    link = page.get_by_test_id("stSidebarNav").get_by_role("link", name=title)
    times = Times(*link.evaluate(CLICK_AND_WAIT))
    if page.get_by_test_id("stException").count():
        raise AssertionError(f"{title} failed.")
    time.sleep(0.5)
    return times


@contextmanager
def browsing() -> Iterator[tuple[Page, str]]:
    """A browser on the Settings page of a dashboard on `HOWOFTEN_DB`, and the dashboard's URL."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        dashboard = Dashboard(Path(folder) / "server.log")
        try:
            page = launch(playwright).new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(300_000)
            yield visit(page, f"{dashboard.url}/settings"), dashboard.url
        finally:
            dashboard.stop()


def uncached_times(page: Page, db: Database, titles: Sequence[str] = TITLES) -> dict[str, Times]:
    """The median of a few turns through these pages."""
    found: dict[str, list[Times]] = {title: [] for title in titles}
    for title in [*titles] * TURNS:
        found[title].append(uncached(db, partial(open_page, page, title))())
    return {title: Times(*map(median, zip(*each, strict=True))) for title, each in found.items()}


def main(database: str) -> None:
    os.environ["HOWOFTEN_DB"] = database if "://" in database else str(Path(database).resolve())
    db = open_database()
    with browsing() as (page, url):
        for title in TITLES:  # Loads the code on both sides.
            open_page(page, title)
        usual = uncached_times(page, db)
        visit(page, f"{url}/report?period=All+time")
        all_time = uncached_times(page, db, RESULTS)
    print("| Page | First sentence and chart | In all | All time |\n|---|---|---|---|")
    for title, (first, whole) in usual.items():
        longest = f"{all_time[title].whole:.1f} s" if title in all_time else ""
        print(f"| {title} | {first:.2f} s | {whole:.2f} s | {longest} |")


if __name__ == "__main__":
    main(sys.argv[1])
