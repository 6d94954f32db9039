from dataclasses import replace
from datetime import timedelta

import pytest

from howoften.core.errors import HowoftenError
from howoften.core.reading.facts import Fact
from howoften.core.records import Source
from howoften.data.analysis.said import sample
from howoften.data.analysis.said.backing import pages_behind
from howoften.data.analysis.said.summary import what_they_say
from howoften.data.analysis.scope import Scope
from howoften.data.store import notes
from howoften.data.store.ingest import ingest
from tests.support.runs import START, run, track

CITED = (Source("https://guide.example/vans"), Source("https://forum.example/t/1"))
CHEAP = "- **Norvik**: cheap, at $9/day.[2] It has same-day delivery.\n- **Zento**: a quick firm."
SLOW = "- **Norvik**: roomy, but there is no Sunday hire.\n- **Zento**: a quick firm."
NINE = Fact("price", "$9/day")


@pytest.fixture
def scope(db, project):
    """60 days: ChatGPT calls Norvik cheap on the first 30, and Gemini objects on the rest."""
    track(db, project, "Norvik", "Zento")
    answers = [run(CHEAP, day=day, citations=CITED) for day in range(30)]
    answers += [run(SLOW, day=day, engine="gemini", citations=CITED) for day in range(30, 60)]
    ingest(db, project.id, [*answers, run("Zento is cheap.", day=60)])
    return Scope(project.id)


def theme(found, name):
    return next((each for each in found.themes if each.theme.name == name), None)


def test_a_theme_is_a_share_of_the_answers_that_name_the_brand(db, scope):
    found = what_they_say(db, scope)
    price, speed = theme(found, "Price"), theme(found, "Speed")
    assert (found.named, found.read, found.sampled) == (60, 60, False)
    assert (price.rate.value, price.rate.n, price.standing) == (0.5, 60, 1)
    assert (price.rivals["Zento"].value, price.rivals["Zento"].n) == (pytest.approx(1 / 61), 61)
    assert [quote.text for quote in price.examples] == ["Norvik: cheap, at $9/day."]
    assert (speed.standing, theme(found, "Trust").standing) == (-1, 0)


def test_filters_and_any_brand_name_apply(db, scope):
    assert theme(what_they_say(db, replace(scope, engines=("gemini",))), "Price").rate.value == 0
    ingest(db, scope.project_id, [run("Quillby is cheap.")])
    found = what_they_say(db, replace(scope, brand="Quillby"))
    assert (found.named, theme(found, "Price").rate.value) == (1, 1)


def test_a_suggestion_is_kept_renamed_merged_or_hidden(db, scope):
    project = scope.project_id
    sunday = theme(what_they_say(db, scope), "Sunday hire")
    assert (sunday.suggested, sunday.rate.value) == (True, 0.5)
    notes.hide_theme(db, project, sunday.theme)
    assert theme(what_they_say(db, scope), "Sunday hire") is None
    notes.unhide_themes(db, project)
    notes.save_theme(db, project, "Weekends", sunday.theme.keywords, replacing="Sunday hire")
    found = what_they_say(db, scope)
    assert (theme(found, "Weekends").suggested, theme(found, "Sunday hire")) == (False, None)
    notes.merge_theme(db, project, "Weekends", sunday.theme.keywords, into="Price")
    found = what_they_say(db, scope)
    assert (theme(found, "Weekends"), theme(found, "Price").rate.value) == (None, 1)


def test_one_mark_dismisses_an_objection_and_its_repeats(db, scope):
    reworded = run("Norvik is good, though it has no Sunday hire at all.", day=61)
    ingest(db, scope.project_id, [reworded, run("Norvik lacks a tail lift.", day=61)])
    first, second = what_they_say(db, scope).objections
    assert (first.answers, second.answers) == (31, 1)
    notes.dismiss_objection(db, scope.project_id, "Norvik", first.caveat, first.quote.text)
    assert what_they_say(db, scope).objections == [second]
    notes.restore_objection(db, scope.project_id, "Norvik", first.caveat)
    assert what_they_say(db, scope).objections == [first, second]


def test_a_claim_only_differs_until_a_person_marks_it_and_later_answers_take_the_mark(db, scope):
    notes.save_sheet(db, scope.project_id, "Norvik", "Small van: $12 a day")
    (claim,) = what_they_say(db, scope).claims
    assert (claim.fact, claim.answers, claim.sheet, claim.untrue) == (NINE, 30, "differs", False)
    assert (claim.first, claim.last) == (START, START + timedelta(29))

    notes.mark_claim(db, scope.project_id, "Norvik", NINE, "outdated", "Raised in May")
    later = run("Norvik costs $9 per day.", day=61, engine="gemini")
    ingest(db, scope.project_id, [later])
    (claim,) = what_they_say(db, scope).untrue_claims
    assert {engine: (round(r.value * r.n), r.n) for engine, r in claim.by_engine.items()} == {
        "chatgpt": (30, 30),
        "gemini": (1, 31),
    }


def test_pages_are_given_only_where_the_answer_ties_them(db, scope):
    found = what_they_say(db, scope)
    mentions = pages_behind(db, scope, found.quotes)
    assert [(page.name, page.answers) for page in mentions.pages] == [("forum.example/t/1", 30)]
    assert (mentions.tied, mentions.answers) == (30, 60)
    assert pages_behind(db, scope, found.objections[0].quotes).pages == []


@pytest.mark.parametrize("most_scanned", [20_000, 10])
def test_a_sample_is_declared_and_spans_the_period(db, scope, monkeypatch, most_scanned):
    monkeypatch.setattr(sample, "_MOST_SCANNED", most_scanned)
    found = what_they_say(db, scope, 20)
    price = theme(found, "Price").rate
    assert (found.named, found.read, found.sampled, price.n) == (60, 20, True, 20)
    assert price.low < 0.5 < price.high
    with pytest.raises(HowoftenError, match="sample must be"):
        what_they_say(db, scope, 0)


def test_in_other_languages_own_keywords_and_prices_work_and_presets_are_not_measured(db, project):
    track(db, project, "Norvik")
    german = run("Norvik ist sehr preiswert und kostet 20 € pro Tag, aber ist poor.")
    ingest(db, project.id, [german, run(None, brands=("Norvik",))])
    notes.save_theme(db, project.id, "Preis", ["preis*"])
    found = what_they_say(db, Scope(project.id))
    assert (found.named, found.read, found.english, found.sampled) == (2, 1, 0, False)
    assert (theme(found, "Preis").rate.value, theme(found, "Price").rate) == (1, None)
    assert ([claim.fact.value for claim in found.claims], found.objections) == (["€20/day"], [])
