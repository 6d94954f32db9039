"""Running a page without a browser."""

from pathlib import Path

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from howoften.dashboard.menu import PAGES, path_of

TITLES = [each.title for each in PAGES]


def open_page(title, **query):
    app = AppTest.from_file(Path(__file__).parents[2] / "dashboard" / "app.py", default_timeout=120)
    # `switch_page` only knows pages that are files.
    app._page_hash = calc_hash(path_of(title))
    # Left to itself, each app would search every installed package for components.
    app._bidi_component_manager = BidiComponentManager()
    app.query_params.update(query)
    return checked(app.run())


def checked(app):
    assert [(each.value, each.stack_trace) for each in app.exception] == []
    assert [each.value for each in app.error] == []
    return app


def sentences(app):
    return [each.value for each in app.main.markdown if "-badge[" not in each.value]


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)
