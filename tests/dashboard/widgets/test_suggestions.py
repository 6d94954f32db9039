import pytest

from howoften.core.records import Source
from howoften.data.analysis.brands import suggest
from howoften.data.analysis.scope import Scope
from howoften.data.store import scoring
from howoften.data.store.brands import list_brands
from howoften.data.store.ingest import ingest
from tests.support.pages import checked, open_page
from tests.support.runs import run, track

ANSWER = "1. **Norvik**\n2. **Zento**\n3. **Quorva**\n4. **Tallivo**\n5. **Zento Books**"
CITED = (Source("https://zento.com/a"), Source("https://www.quorva.io/b"))


@pytest.fixture
def page(db, project):
    ingest(db, project.id, [run(ANSWER, citations=CITED) for _ in range(3)])
    track(db, project, "Norvik")
    return open_page("Brands")


def press(page, label):
    return checked(next(each for each in page.button if each.label == label).click().run())


def competitors(db, project):
    return {each.name: each.domains for each in list_brands(db, project.id) if each.competitor}


def test_one_click_tracks_the_names_shown_with_their_sites(db, project, page):
    press(page, "Track these 3")
    assert competitors(db, project) == {
        "Zento": ["zento.com"],
        "Quorva": ["quorva.io"],
        "Tallivo": [],
    }


def test_ticked_names_are_tracked_together_and_scored_once(db, project, page, monkeypatch):
    scored = []
    score = scoring.score
    monkeypatch.setattr(scoring, "score", lambda *given: scored.append(1) or score(*given))
    for name in ("Quorva", "Tallivo"):
        next(each for each in page.checkbox if name in each.label).check().run()
    press(page, "Track the 2 ticked")
    assert competitors(db, project) == {"Quorva": ["quorva.io"], "Tallivo": []}
    assert len(scored) == 3
    assert not any(each.value for each in page.checkbox)


def test_a_merge_into_a_suggestion_tracks_it_with_its_site(db, project, page):
    press(page, "Merge into Zento")
    (_, zento) = list_brands(db, project.id)
    assert (zento.name, zento.aliases, zento.domains) == ("Zento", ["Zento Books"], ["zento.com"])


def test_suggestions_come_from_the_whole_project(db, project):
    ingest(db, project.id, [run("1. Zento\n2. Norvik"), run("1. Quorva", engine="gemini", day=9)])
    found = suggest(db, Scope(project.id, brand="Zento", engines=("chatgpt",)))
    assert ({each.name for each in found.brands}, found.total) == ({"Zento", "Norvik", "Quorva"}, 2)
