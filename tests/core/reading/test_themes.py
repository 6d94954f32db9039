import math

import pytest

from howoften.core.reading.phrases import distinctive_phrases, log_odds_z
from howoften.core.reading.themes import PRESETS, Theme, ThemeFinder, spaced


@pytest.mark.parametrize(
    ("keyword", "text", "found"),
    [
        ("multi-file", "Great at multi‑file edits", True),
        ("delivery", "Late deliveries", True),
        ("price", "Fairly PRICED", True),
        ("fee", "Feed the cat coffee", False),
        ("preis*", "Sehr preisgünstig", True),
        ("qualitat", "Hohe Qualität", True),
        ("价格", "它的价格很低", True),
        ("цена", "Хорошая Цена", True),
        ("$", "From $5", True),
        ("(a|b)+", "b", False),
    ],
)
def test_keywords_match_whole_words_however_they_are_written(keyword, text, found):
    assert bool(ThemeFinder([Theme("T", (keyword,))]).find(spaced(text))) is found


def test_a_ruled_out_phrase_hides_only_itself():
    finder = ThemeFinder([Theme("Price", ("free", "-feel free"))])
    assert not finder.find(spaced("Feel free to ask"))
    assert finder.find(spaced("Feel free to try the free plan"))


def test_no_themes_find_nothing():
    assert ThemeFinder([]).find(spaced("Anything")) == set()


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.name)
def test_presets_are_short_enough_to_read_and_edit(preset):
    assert 10 <= sum(not keyword.startswith("-") for keyword in preset.keywords) <= 15


def test_log_odds_follow_the_published_formula():
    # Monroe, Colaresi and Quinn's equations 16, 20 and 22, with a prior of 4 in 200.
    delta = math.log(34 / (1200 - 34)) - math.log(14 / (1200 - 14))
    assert log_odds_z(30, 1000, 10, 1000) == pytest.approx(delta / math.sqrt(1 / 34 + 1 / 14))


OWN = ["It has same-day delivery and clean vans"] * 30 + ["It has clean vans"] * 30
RIVALS = ["It has clean vans and roadside cover"] * 60


def test_only_what_sets_the_brand_apart_is_suggested():
    assert distinctive_phrases(OWN, RIVALS) == [Theme("Same-day delivery", ("same day delivery",))]
    assert distinctive_phrases(OWN, OWN) == []


def test_nothing_is_suggested_from_few_answers_or_twice():
    assert distinctive_phrases(OWN[:49], RIVALS) == []
    assert distinctive_phrases(OWN, RIVALS, taken=["same day", "delivery"]) == []
