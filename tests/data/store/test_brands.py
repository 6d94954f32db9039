from dataclasses import replace

import pytest

import howoften
from howoften.core.matching.matcher import BrandSpec
from howoften.core.records import Correction
from howoften.data.analysis.answers import Which, find_answers, read_answers
from howoften.data.analysis.brands import preview, suggest
from howoften.data.analysis.scope import Scope
from howoften.data.store import brands, rescoring, scoring
from howoften.data.store.ingest import ingest
from howoften.data.store.reviews import save_review
from tests.support.runs import run, runs, track


def mentions(name):
    return howoften.rates(name).cells["mentions"].sum()


def test_a_competitor_added_late_is_scored_on_every_answer(db, project, cli, monkeypatch):
    monkeypatch.setattr(rescoring, "RUNS_PER_RESCORE", 30)
    ingest(db, project.id, runs(0, 90))
    cli("brand", "add", "Zento", "--competitor")
    ingest(db, project.id, runs(0, 10))
    assert mentions("Zento") == 100


def test_a_brand_entered_twice_is_one_brand_that_keeps_its_role(db, project, cli):
    cli("brand", "add", "Zento", "--competitor", "--alias", "ZT")
    added = cli("brand", "add", " zento", "--domain", "https://www.Zento.com/", "--alias", "Zen")
    assert len(brands.list_brands(db, project.id)) == 1
    assert (added["name"], added["competitor"]) == ("Zento", True)
    assert (added["aliases"], added["domains"]) == (["ZT", "Zen"], ["zento.com"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["  "], "letter or a digit"),
        (["Quorva", "--domain", "not a site"], "not a domain"),
        (["Quorva", "--alias", "norvik"], "already names the brand Norvik"),
    ],
)
def test_a_bad_brand_is_refused_with_its_cause(db, project, cli, arguments, cause):
    track(db, project, "Norvik")
    assert cause in cli.refusal("brand", "add", *arguments)
    assert [each.name for each in brands.list_brands(db, project.id)] == ["Norvik"]


def test_a_reader_finishes_a_rescore_that_was_left_undone(db, project):
    ingest(db, project.id, [run("NVS is cheap."), run()])
    brands.add_brand(db, project.id, BrandSpec("Norvik", aliases=("NVS",)))
    assert mentions("Norvik") == 2


def test_merging_and_removing_rescore_history(db, project):
    ingest(db, project.id, [run("Blue Finch is popular."), run("Try Quorva.")])
    track(db, project, "Finch", "Blue Finch", "Quorva")
    assert mentions("Finch") == 0
    brands.remove_brand(db, project.id, brands.list_brands(db, project.id)[1].id)
    assert mentions("Finch") == 1
    brands.merge_brand(db, project.id, "Quorva", into="Finch")
    assert mentions("Finch") == 2
    assert len(brands.list_brands(db, project.id)) == 1


def test_a_renamed_brand_keeps_its_old_name_as_an_alias(db, project):
    ingest(db, project.id, runs(4, 5))
    track(db, project, "Norvik")
    (brand,) = brands.list_brands(db, project.id)
    for name, aliases in (("NORVIK", []), ("Norvik (Oslo)", ["NORVIK"])):
        edited = brands.edit_brand(db, project.id, brand.id, BrandSpec(name), competitor=False)
        assert edited.aliases == aliases
    assert mentions("Norvik (Oslo)") == 4


@pytest.mark.parametrize(("name", "into"), [("Zento", "Norvik"), ("Norvik", "Zento")])
def test_a_merge_keeps_your_brand_and_every_answer_that_named_either(db, project, name, into):
    cases = [
        ("Norvik and Zento.", {"Zento": False}, True),
        ("Norvik and Zento.", {"Norvik": False}, True),
        ("Norvik and Zento.", {"Norvik": False, "Zento": False}, False),
        ("Zento alone.", {"Zento": False}, False),
        ("Neither.", {"Norvik": False, "Zento": True}, True),
        ("Neither.", {"Norvik": True, "Zento": False}, True),
        ("Zento alone.", {}, True),
    ]
    ingest(db, project.id, [run(text, day=-day) for day, (text, *_) in enumerate(cases)])
    track(db, project, "Norvik", "Zento")
    scope = Scope(project.id)
    ids = tuple(find_answers(db, scope, Which()))
    for run_id, (_, reviews, _) in zip(ids, cases, strict=True):
        for brand, named in reviews.items():
            save_review(db, project.id, run_id, Correction(brand, named=named, note=brand))

    kept = brands.merge_brand(db, project.id, name, into=into)
    assert (kept.name, kept.aliases, kept.competitor) == ("Norvik", ["Zento"], False)
    named = find_answers(db, scope, Which(named=True))
    assert [each in named for each in ids] == [expected for *_, expected in cases]
    assert read_answers(db, scope, ids[2:3])[0].review.note == "Norvik\nZento"


def test_a_merge_drops_the_phrase_that_kept_the_two_apart(db, project):
    ingest(db, project.id, [run("Try Finch Pay."), run("Finch is good.")])
    brands.add_brand(db, project.id, BrandSpec("Finch", exclude=("Finch Pay", "Finch Street")))
    assert brands.merge_brand(db, project.id, "Finch Pay", into="Finch").exclude == ["Finch Street"]
    assert mentions("Finch") == 2


def test_a_preview_shows_what_an_edit_would_gain_and_lose_without_saving(db, project):
    texts = ["NVS is cheap.", "Norvik Street is busy.", "Norvik is good."]
    ingest(db, project.id, [run(text) for text in texts])
    track(db, project, "Norvik")
    (saved,) = brands.list_brands(db, project.id)
    edited = BrandSpec("Norvik", aliases=("NVS",), exclude=("Norvik Street",))
    found = preview(db, Scope(project.id), edited, saved.id)
    assert (found.named, found.gained, found.lost) == (2, 1, 1)
    assert (found.examples[0].match, found.lost_examples[0].after) == ("NVS", " Street is busy.")
    assert brands.list_brands(db, project.id)[0].aliases == []


def test_suggestions_skip_tracked_and_dismissed_names(db, project, cli):
    answer = "1. **Norvik**: good\n2. **Zento**: cheap\n3. **Quorva**: quick"
    ingest(db, project.id, [run(answer) for _ in range(3)])
    track(db, project, "Norvik")
    assert {each["name"]: each["runs"] for each in cli("brand", "suggest")["brands"]} == {
        "Zento": 3,
        "Quorva": 3,
    }
    brands.set_dismissed(db, project.id, ["Zento"])
    assert [each.name for each in suggest(db, Scope(project.id)).brands] == ["Quorva"]


def test_a_review_survives_rescoring_and_renaming_and_can_be_withdrawn(db, project):
    ingest(db, project.id, [run("The Oslo firm is a solid pick.")])
    track(db, project, "Norvik")
    scope = Scope(project.id)
    (run_id,) = find_answers(db, scope, Which())
    review = Correction("Norvik", named=True, sentiment="negative", note="They mean us.")
    save_review(db, project.id, run_id, review)
    (brand,) = brands.list_brands(db, project.id)
    renamed = replace(scoring.spec_of(brand), name="Norvik Systems")
    brands.edit_brand(db, project.id, brand.id, renamed, competitor=False)

    assert find_answers(db, scope, Which(named=True)) == [run_id]
    (answer,) = read_answers(db, scope, (run_id,))
    assert (answer.mention.sentiment, answer.mention.sentiment_source) == ("negative", "review")
    assert answer.review.note == "They mean us."
    save_review(db, project.id, run_id, Correction("Norvik Systems"))
    assert mentions("Norvik Systems") == 0
