"""Each page's time in Chromium, from the click in the menu until it has finished drawing.

python -m benchmarks.pages DATABASE
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from howoften.dashboard.menu import CLIENTS, PAGES
from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project
from tests.support.browsing import launch, visit
from tests.support.server import Dashboard

# Timed inside the page, so that the driver's own polling is not counted.
CLICK_AND_WAIT = """async (link) => {
  const app = document.querySelector('[data-testid="stApp"]');
  const running = () => app.dataset.testScriptState !== "notRunning";
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  link.click();
  while (!running()) await frame();
  const charts = () => [...document.querySelectorAll('[data-testid="stPlotlyChart"]')];
  while (running() || charts().some((chart) => !chart.querySelector(".main-svg"))) await frame();
  await frame();
  return (performance.now() - start) / 1000;
}"""


def open_page(page: Page, title: str) -> float:
    link = page.get_by_test_id("stSidebarNav").get_by_role("link", name=title)
    seconds: float = link.evaluate(CLICK_AND_WAIT)
    if page.get_by_test_id("stException").count():
        raise AssertionError(f"{title} failed.")
    time.sleep(0.5)
    return seconds


def main(database: str) -> None:
    os.environ["HOWOFTEN_DB"] = str(Path(database).resolve())
    db = open_database()
    project = require_project(db)
    titles = [each.title for each in PAGES if each is not CLIENTS]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        dashboard = Dashboard(Path(folder) / "server.log")
        try:
            browser = launch(playwright)
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(300_000)
            visit(page, f"{dashboard.url}/settings")
            for title in titles:  # Loads the code on both sides.
                open_page(page, title)
            uncached = {}
            for title in titles:
                with db.edit(project.id):  # Outdates every cache.
                    pass
                uncached[title] = open_page(page, title)
            for title in titles:
                open_page(page, title)
            print("| Page | Uncached | Cached |\n|---|---|---|")
            for title in titles:
                print(f"| {title} | {uncached[title]:.2f} s | {open_page(page, title):.2f} s |")
        finally:
            dashboard.stop()


if __name__ == "__main__":
    main(sys.argv[1])
