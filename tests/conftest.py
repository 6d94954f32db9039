"""Fixtures that keep every test away from the user's own data, keys and network."""

import json
import os
import shutil
import sys
import uuid
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from sqlalchemy import create_engine

from howoften.data.demo import load_demo
from howoften.data.store.database import close_databases, database_url, open_database
from howoften.data.store.projects import ensure_project
from tests.support.browsing import CHROMIUM, launch
from tests.support.server import Dashboard
from tests.support.shortcuts import shortcuts  # noqa: F401

MAIN = sys.modules["__main__"]
SHARED = Path(__file__).parents[2] / "shared"
POSTGRES = os.environ.get("HOWOFTEN_TEST_POSTGRES")
SLOW_FIXTURES = {"browser", "postgres_url", "serve", "spawn"}


def need(available, reason):
    """Skip on a user's machine. CI has everything, so there a skip would hide a fault."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        used = set(getattr(item, "fixturenames", ()))
        if "browser" in used:
            item.add_marker("browser")
        if used & SLOW_FIXTURES or "postgresql" in item.name:
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("HOWOFTEN_", "ANSWERLINE_")) or name.endswith(
            ("_API_KEY", "_BASE_URL")
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOWOFTEN_DB", str(tmp_path / "howoften.db"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user-config"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    yield
    close_databases()
    # Streamlit leaves its script as `__main__`, which every later child process would run again.
    sys.modules["__main__"] = MAIN


@pytest.fixture(scope="session")
def shared():
    """The folder of reference cases and published answers beside the checkout."""
    need((SHARED / "data").is_dir(), "needs the reference data in ../shared")
    return SHARED


@pytest.fixture
def postgres_url():
    """A new, empty PostgreSQL database."""
    need(POSTGRES, "needs a PostgreSQL server: set HOWOFTEN_TEST_POSTGRES to its URL")
    server = create_engine(database_url(POSTGRES), isolation_level="AUTOCOMMIT")
    name = f"howoften_{uuid.uuid4().hex}"
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield server.url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def db_target(request, monkeypatch):
    """Points `HOWOFTEN_DB` at an unopened database, once for each engine."""
    if request.param == "postgresql":
        monkeypatch.setenv("HOWOFTEN_DB", request.getfixturevalue("postgres_url"))
    return os.environ["HOWOFTEN_DB"]


@pytest.fixture
def db(db_target):
    return open_database()


@pytest.fixture
def project(db):
    """The default project, on each engine."""
    return ensure_project(db)


@pytest.fixture(scope="session")
def demo_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.db"
    load_demo(open_database(path))
    close_databases()
    return path


@pytest.fixture
def demo_db(demo_file):
    """A copy of the demo in the test's own SQLite database."""
    shutil.copy(demo_file, os.environ["HOWOFTEN_DB"])


@pytest.fixture
def cli(capsys):
    """`cli("rates", …)` gives the JSON; `cli.text` the plain output; `cli.refusal` the error."""
    from howoften.cli import main

    def run(*args):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return (stop.value.code, *capsys.readouterr())

    def text(*args):
        code, out, err = run(*args)
        assert not code, err
        return out

    def refusal(*args):
        code, out, err = run(*args)
        assert code
        assert not out
        return err

    def as_json(*args):
        return json.loads(text(*args, "--json"))

    as_json.text, as_json.refusal = text, refusal
    return as_json


@pytest.fixture
def browser():
    need(CHROMIUM, "needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page(browser):
    tab = browser.new_page(viewport={"width": 1366, "height": 900})
    tab.set_default_timeout(60_000)
    return tab


@pytest.fixture
def serve(tmp_path):
    """`serve(*flags)` starts `howoften serve` in the test's environment and gives its URL."""
    started = []

    def start(*flags, **options):
        started.append(Dashboard(tmp_path / f"server-{len(started)}.log", *flags, **options))
        return started[-1].url

    yield start
    for dashboard in started:
        dashboard.stop()
