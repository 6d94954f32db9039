"""Redraws the pictures in the docs from the demo: python -m docs.screenshots"""

import os
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import howoften
from tests.support.browsing import click_row, go_to, launch, visit
from tests.support.server import Dashboard


def save(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)
    page.screenshot(path=Path(__file__).with_name(f"{name}.png"))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["HOWOFTEN_DB"] = str(Path(folder) / "demo.db")
        howoften.demo()
        dashboard = Dashboard(Path(folder) / "server.log")
        try:
            browser = launch(playwright)
            page = browser.new_page(viewport={"width": 1366, "height": 740})
            save(visit(page, dashboard.url), "clients")
            save(go_to(page, "Overview"), "overview")
            save(go_to(page, "Changes"), "changes")
            save(click_row(go_to(page, "Prompts")), "answers")
        finally:
            dashboard.stop()


if __name__ == "__main__":
    main()
