import re
import subprocess
import sys

import pytest

from howoften.core.records import Source
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.pages import TITLES, open_page, sentences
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
RESULTS = (
    "Overview",
    "Prompts",
    "Changes",
    "Competitors",
    "Sources",
    "Volatility",
    "Report",
    "What they say",
)
WELCOME = dict.fromkeys(RESULTS, "How often do AI assistants name your brand?")
ONE_DAY = "it takes the same prompts on at least two days"
NO_CITATIONS = "Citations were not recorded"
NO_RIVALRY = "no usable answers to compare brands on"
# What each results page must open with, in the order of `RESULTS`. Ranges are Wilson's.
OPENINGS = {
    "one run": (
        "named in 100% of answers. Likely 21–100%, 1 answer.",
        "too early to say where Norvik stands",
        ONE_DAY,
        "not enough data yet to compare Norvik",
        "guide.com, in 100% of answers. Likely 21–100%, 1 answer.",
        "Nothing can be compared yet",
        "Norvik covers 2 Mar 2026.",
    ),
    "one day": (
        "named in 69% of answers. Likely 48–84%, 16 answers.",
        "Gemini always names Norvik. ChatGPT sometimes does.",
        ONE_DAY,
        "too close to call between Norvik and Zento",
        "guide.com, in 100% of answers. Likely 34–100%, 16 answers.",
        "on the same day, Norvik sometimes comes and goes, but the sources mostly stay the same",
        "Norvik covers 2 Mar 2026.",
    ),
    "no text": (
        "named in 67% of answers. Likely 39–86%, 12 answers.",
        "Norvik is sometimes named for 1 prompt.",
        "4 more answers in the earlier period and 4 more answers in the later",
        "too close to call between Norvik and Zento",
        NO_CITATIONS,
        "From one day to another, Norvik comes and goes.",
        "Norvik covers 2–13 Mar 2026.",
    ),
    "no citations": (
        "named in 50% of answers. Likely 31–69%, 24 answers.",
        "Norvik is sometimes named for 1 prompt.",
        "Norvik stands at 50%. A move of under",
        "too close to call between Norvik and Zento",
        NO_CITATIONS,
        "on the same day, Norvik comes and goes.",
        "Norvik covers 2–13 Mar 2026.",
    ),
    "never named": (
        "named in 0% of answers. Likely 0–14%, 24 answers.",
        "ChatGPT has never named Norvik.",
        "Norvik is still never named.",
        "Norvik is behind Zento",
        "guide.com, in 100% of answers. Likely 76–100%, 24 answers.",
        "Norvik is never named",
        "Norvik covers 2–13 Mar 2026.",
    ),
    "all failed": (
        "Norvik is not measured",
        "Norvik is not measured",
        "Not enough data to say whether Norvik moved",
        NO_RIVALRY,
        "no usable answers",
        "Nothing can be compared yet",
        "Norvik covers 2–4 Mar 2026.",
    ),
    "only branded": (
        "no fair overall rate",
        "no fair overall rate",
        "Not enough data to say whether Norvik moved",
        "not enough data yet to compare Norvik",
        NO_CITATIONS,
        "too few repeats to read a pattern",
        "Norvik covers 2–4 Mar 2026.",
    ),
}
NO_THEME = "None of your themes comes up in what is said of Norvik"
WHAT_THEY_SAY = {
    "no text": "What is said of Norvik is not measured",
    "never named": "No answer names Norvik in this period",
    "all failed": "No answer names Norvik in this period",
}
EXPECTED = {
    "no project": WELCOME
    | {"Clients": "no clients yet", "Settings": "no project yet", "Brands": "Add your brand"},
    "no runs": WELCOME,
    "no brand": dict.fromkeys(RESULTS, "Which brand is yours?") | {"Brands": "Add your brand"},
    **{
        state: dict(zip(RESULTS, (*each, WHAT_THEY_SAY.get(state, NO_THEME)), strict=True))
        for state, each in OPENINGS.items()
    },
}
OTHER_PAGES = {
    "Clients": "default needs no attention",
    "Planner": "Pinning each rate to ±10 points takes",
    "Tracking": "No study has been started yet",
    "Import": "Add answers from",
    "Brands": "You track Norvik and 1 competitor",
    "Settings": "apply to the project “default”",
}
JARGON = re.compile(
    r"interval|significan|p-value|ρ|Wilson|Jaccard|variance|\bnan\b|\bNone\b(?! of)"
)
OUR_WORDS = re.compile(r"\b(run|cell|slot)s?\b", re.IGNORECASE)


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
        title_part, likely, under = (OTHER_PAGES | EXPECTED[state])[title].partition(" Likely ")
        assert title_part in first, title
        if likely:  # A figure's range and number of answers go under the title.
            assert "likely" not in first
            assert app.main.caption[0].value.startswith(f"Likely {under}"), title
        assert not JARGON.search(first), (title, first)
        assert not OUR_WORDS.search(first), (title, first)
        for label in [tab.label for tab in app.tabs][1:]:
            assert open_page(title, **{f"{title.split()[-1].lower()}_tab": label}).tabs


@pytest.mark.parametrize("title", TITLES)
def test_no_page_opens_with_runs_or_cells(demo_db, title):
    app = open_page(title)
    for text in sentences(app)[0], *(each.value for each in app.main.caption[:1]):
        assert not OUR_WORDS.search(text), text


def test_a_link_to_a_missing_project_says_so(demo_db):
    app = open_page("Overview", project="Acme")
    assert "Acme" in app.warning[0].value


def test_filters_in_the_link_narrow_the_page(demo_db):
    app = open_page("Overview", brand="Quorva", engine="Gemini", period="Last 7 days")
    assert sentences(app)[0].startswith("Quorva is named in")
    assert "20 prompts on Gemini in 2 markets" in app.main.caption[0].value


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
    assert "3 answers" in app.run().main.caption[0].value
