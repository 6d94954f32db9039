import csv

import pytest

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.scoring import Score, ScoredMention, score
from howoften.core.records import BrandLabel, Correction
from tests.support.runs import run

NORVIK, ZENTO = 0, 1
MATCHER = Matcher([BrandSpec("Norvik", aliases=("NVK",)), BrandSpec("Zento")])


def ranks(*args, **fields):
    return [mention[:3] for mention in score(MATCHER, run(*args, **fields)).mentions]


def test_rank_is_the_order_of_first_appearance():
    assert ranks("Zento, then NVK, then Zento.") == [(ZENTO, 1, "text"), (NORVIK, 2, "text")]


def test_untracked_names_in_the_list_or_entities_take_a_rank_where_they_appear():
    text = "See vell.com. Tavo and 云杉 lead Norvik, then Vell."
    found = ranks(text, brands=("Vell", "tavo", "Unseen"), entities=("云杉", "Tavo"))
    assert found == [(NORVIK, 3, "text")]


def test_an_entity_names_a_brand_after_those_in_the_text():
    assert ranks("Zento.", entities=("Norvik Air",)) == [
        (ZENTO, 1, "text"),
        (NORVIK, 2, "entities"),
    ]


def test_text_overrules_the_list():
    assert ranks("Zento.", brands=("Norvik", "Zento")) == [(ZENTO, 1, "text")]


@pytest.mark.parametrize("answer", [None, "", " \n"])
def test_without_text_the_list_decides_and_being_listed_is_a_recommendation(answer):
    listed = run(answer, brands=("Other", "other", "norvik air", "Norvik Pro"))
    mention = ScoredMention(NORVIK, 2, "imported", "positive", "imported", None, None)
    assert score(MATCHER, listed) == Score((mention,), None, None)


@pytest.mark.parametrize("status", ["failed", "empty", "truncated", "no_overview"])
def test_an_excluded_run_scores_nothing(status):
    assert score(MATCHER, run("Norvik.", status=status, abstained=True)) == Score((), None, None)


def test_a_refusal_is_a_miss_even_if_the_provider_marks_the_echoed_name():
    refusal = run("I have no information about Norvik.", entities=("Norvik",))
    assert score(MATCHER, refusal) == Score((), True, "rules")


def test_a_review_overrules_an_imported_abstention():
    assert score(MATCHER, run("Norvik.", abstained=True)) == Score((), True, "imported")
    review = (Correction("Norvik", abstained=False),)
    reviewed = score(MATCHER, run("Norvik.", abstained=True, corrections=review))
    assert (len(reviewed.mentions), *reviewed[1:]) == (1, False, "review")


def test_a_review_adds_and_removes_mentions_by_name_or_alias():
    removed, added = Correction("zento", named=False), Correction("NVK", named=True)
    assert ranks("Zento, Norvik", corrections=(removed,)) == [(NORVIK, 1, "text")]
    assert ranks("Zento.", corrections=(added,)) == [(ZENTO, 1, "text"), (NORVIK, 2, "review")]


def test_a_review_of_a_longer_name_leaves_the_shorter_brand_alone():
    review = (Correction("Norvik Air", named=False),)
    assert ranks("Norvik.", corrections=review) == [(NORVIK, 1, "text")]


def test_each_label_comes_from_its_strongest_source():
    def labels(**fields):
        return score(MATCHER, run("Norvik is excellent.", **fields)).mentions[0][3:]

    fields = {"model_labels": (BrandLabel("Norvik", "neutral", "neutral"),)}
    assert labels() == ("positive", "rules", "positive", "rules")
    assert labels(**fields) == ("neutral", "model", "neutral", "model")
    fields["labels"] = (BrandLabel("nvk", sentiment="negative"), BrandLabel("Zento", "negative"))
    assert labels(**fields) == ("neutral", "model", "negative", "imported")
    fields["corrections"] = (Correction("Norvik", recommendation="qualified"),)
    assert labels(**fields) == ("qualified", "review", "negative", "imported")


def test_rates_in_published_lists(shared):
    path = shared / "data" / "spyglasses" / "prompt-consistency-chatgpt.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["intent_class"] == "headphones"]
    expected = {"Sony": 89.7, "Bose": 82.0, "Sennheiser": 80.2, "Anker": 68.3, "Apple": 44.8}
    matcher = Matcher(map(BrandSpec, expected))
    lists = (run(None, brands=tuple(row["brands_recommended"].split("|"))) for row in rows)
    named = [mention.brand for one in lists for mention in score(matcher, one).mentions]
    rates = [round(100 * named.count(brand) / len(rows), 1) for brand in range(len(expected))]
    assert rates == list(expected.values())
