"""From a fresh clone to the first page in Chromium: `make run`, against installing with pip.

python -m benchmarks.install

Neither side may use a package cache on this machine. Port 8501 must be free.
"""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Error, Page, sync_playwright

from benchmarks.speed import report
from tests.support.browsing import launch, visit

WITH_PIP = (
    "python3 -m venv .venv && .venv/bin/pip install -qr requirements.txt"
    " && .venv/bin/howoften serve"
)


def first_page(page: Page, command: str) -> float:
    with TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--quiet", Path.cwd(), folder], check=True)
        fresh = {"UV_NO_CACHE": "1", "PIP_NO_CACHE_DIR": "1", "BROWSER": "true"}
        start = time.perf_counter()
        server = subprocess.Popen(
            ["sh", "-c", command],
            cwd=folder,
            env=os.environ | fresh | {"HOWOFTEN_DB": f"{folder}/howoften.db"},
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            while server.poll() is None:
                with suppress(Error):
                    page.request.get("http://127.0.0.1:8501/_stcore/health")
                    visit(page, "http://127.0.0.1:8501")
                    return time.perf_counter() - start
                time.sleep(0.2)
            raise AssertionError(f"`{command}` failed.")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            server.wait()


def main() -> None:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        ours, pip = (first_page(browser.new_page(), each) for each in ("make run", WITH_PIP))
    report("`make run`, against pip", f"{ours:.0f} s against {pip:.0f} s", ours / pip, "≤ 0.5×")


if __name__ == "__main__":
    main()
