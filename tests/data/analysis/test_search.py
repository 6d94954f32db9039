"""Whatever is typed is just text, on both databases."""

import pytest

from howoften.core.reading.search import Search
from howoften.data.store.ingest import ingest
from tests.support.runs import run

TEXTS = [
    "Norvik's prices start at $20, and it is 100% hosted.",
    "An optimized setup: a_b, C++ and (maybe) more.",
    'They call it "the best" OR NOT; see C:\\temp.',
    "Die GRÖSSE zählt. Überall in İzmir.",
    "星澜的耳机很好。",
    "It’s multi‑file work.",
]
FOUND = {
    "PRICE norvik": [0],
    "price zento": [],
    "zed": [],
    "%": [0],
    "_": [1],
    "a%b": [],
    "c++": [1],
    "(maybe": [1],
    ".*": [],
    "$20": [0],
    '"the best"': [2],
    "OR NOT": [2],
    "norvik OR optimized": [],
    "\\": [2],
    "'; DROP TABLE run; --": [],
    "über izmir": [3],
    "耳机": [4],
    "it's multi-file": [5],
    "\0": [],
}


def test_every_word_must_be_there_and_no_sign_is_an_operator(db, project, cli):
    ingest(db, project.id, [run(text, day=day) for day, text in enumerate(TEXTS)])
    for typed, rows in FOUND.items():
        found = cli("search", typed)
        assert [each["excerpt"] for each in found["answers"]] == [TEXTS[row] for row in rows], typed
        assert found["total"] == len(rows)


def test_filters_apply_and_the_newest_come_first(db, project, cli):
    late = run("Cheap, later.", day=5, engine="gemini")
    failed = run("Cheap error", day=6, status="failed")
    ingest(db, project.id, [late, run("Cheap."), run("Dear."), failed])
    found = cli("search", "cheap", "--top", 1)
    assert found["summary"] == "2 of 3 answers have “cheap”. Listed: the newest 1."
    assert [(each["engine"], each["collected_at"]) for each in found["answers"]] == [
        ("gemini", "2026-03-07")
    ]
    assert cli("search", "cheap", "--engine", "chatgpt")["total"] == 1
    assert cli("search", "cheap", "--to", "2026-03-03")["total"] == 1


def test_the_excerpt_is_where_the_words_stand_together():
    text = (
        "Support is fine. " + "Filler here. " * 60 + "**Norvik** has slow support. " + "End. " * 90
    )
    shown, marks = Search("slow support").excerpt(text)
    assert [shown[start:end] for start, end in marks] == ["slow", "support"]
    assert shown.startswith("… ")
    assert "Norvik has slow support." in shown
    assert len(shown) < 270


@pytest.mark.parametrize(("typed", "cause"), [(" ", "Type a word"), ("a" * 201, "200 characters")])
def test_an_empty_or_endless_search_is_refused(demo_db, cli, typed, cause):
    assert cause in cli.refusal("search", typed, "--project", "demo")
