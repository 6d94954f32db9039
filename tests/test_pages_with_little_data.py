import re
import subprocess
import sys

import pytest

from howoften.core.records import Source
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.pages import TITLES, checked, open_page, sentences
from tests.support.runs import run, runs, track

CITED = (Source("https://guide.com/a"),)
STATES = {
    "no runs": [],
    "one run": [run(citations=CITED)],
    "one day": runs(3, 8, citations=CITED) + runs(8, 8, engine="gemini", citations=CITED),
    "no text": [run(None, day=day, brands=("Norvik", "Zento")[: day % 3]) for day in range(12)],
    "no citations": [each for day in range(12) for each in runs(1, 2, day=day)],
    "never named": [each for day in range(12) for each in runs(0, 2, day=day, citations=CITED)],
    "all failed": [run(None, day=day, status="failed") for day in range(3)],
    "only branded": [run(day=day, prompt="Is Norvik good?") for day in range(3)],
}
JARGON = re.compile(
    r"interval|significan|p-value|ρ|Wilson|Jaccard|variance|\bnan\b|\bNone\b(?! of)"
)


@pytest.mark.parametrize("state", ["no project", "no brand", *STATES])
def test_every_page_and_tab_says_something_plain_and_shows_no_error(state):
    if state != "no project":
        db = open_database()
        project = ensure_project(db)
        ingest(db, project.id, STATES.get(state, runs(1, 2)))
        if state != "no brand":
            track(db, project, "Norvik", "Zento")
    for title in TITLES:
        app = open_page(title)
        first = sentences(app)[0]
        assert len(first.split()) >= 4, (title, first)
        assert not JARGON.search(first), (title, first)
        for label in [tab.label for tab in app.tabs][1:]:
            app.session_state[f"{title.lower()}_tab"] = label
            checked(app.run())


def test_a_link_to_a_missing_project_says_so(demo_db):
    app = open_page("Overview", project="Acme")
    assert "Acme" in app.warning[0].value


def test_filters_in_the_link_narrow_the_page(demo_db):
    app = open_page("Overview", brand="Quorva", engine="Gemini", period="Last 7 days")
    assert sentences(app)[0].startswith("Quorva is named in")
    assert "in 40 cells" in app.main.caption[0].value


def test_pages_notice_what_another_process_stored():
    db = open_database()
    project = ensure_project(db)
    ingest(db, project.id, runs(1, 2))
    track(db, project, "Norvik")
    app = open_page("Overview")
    assert "named in 50%" in sentences(app)[0]
    alias = [sys.executable, "-m", "howoften", "brand", "add", "Norvik", "--alias", "Zento"]
    subprocess.run(alias, check=True)
    assert "named in 100%" in sentences(app.run())[0]
    ingest(db, project.id, [run("Quorva.")] * 2)
    assert "3 runs" in sentences(app.run())[0]
