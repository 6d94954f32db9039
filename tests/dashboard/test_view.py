from datetime import date
from urllib.parse import parse_qs, urlencode

import pytest

from howoften.dashboard.view import View


def test_a_view_comes_back_whole_from_its_address():
    view = View(
        project="Acme & Co, 100%",
        project_id=3,
        period="Custom",
        dates=(date(2026, 3, 2), date(2026, 3, 9)),
        topic=("a,b", "=c"),
        compare="Around an event",
        days=30,
        event=date(2026, 3, 5),
    ).changed(changes_tab="Trend", campaign_prompt=[4, 5], sections=[])
    link = urlencode(view.address, doseq=True)
    assert View.read(parse_qs(link, keep_blank_values=True)) == (view, [])
    assert view.display["sections"] == ("",)


def test_defaults_stay_out_of_the_address():
    view = View().changed(days=30, engine=["Gemini"], sort="Lowest rate")
    assert view.changed(days=14, engine=[], sort=None).address == {}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("days", "0"),
        ("days", "ten"),
        ("event", "2026-02-30"),
        ("dates", "0001-01-01"),
        ("period", "Last week"),
        ("project_id", "x"),
    ],
)
def test_what_cannot_be_read_is_named_and_the_rest_is_kept(name, text):
    assert View.read({name: [text], "brand": ["Zento"]}) == (View(brand="Zento"), [name])
