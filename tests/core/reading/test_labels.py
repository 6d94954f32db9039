from collections import Counter
from statistics import mean

import pytest

from benchmarks.agreement import sentiment_pairs
from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.scoring import score
from tests.support.runs import run

MATCHER = Matcher(map(BrandSpec, ["Norvik", "Zento"]))


def labels(text):
    mentions = score(MATCHER, run(text)).mentions
    return {one.brand: (one.recommendation, one.sentiment) for one in mentions}


@pytest.mark.parametrize(
    "text",
    [
        "Norvik is excellent.",
        "I recommend Norvik.",
        "Norvik is not bad at all.",
        "Norvik is not only fast, it is reliable.",
        "You can't go wrong with Norvik.",
        "I wouldn't hesitate to recommend Norvik.",
        "I can't recommend Norvik enough.",
        "Norvik is a great way to avoid fees.",
        "Norvik has no hidden fees.",
        "1. Norvik 2. Zento",
        "1. Zento 2. Norvik",
        "1. Zento\n2. Norvik",
        "Top picks: Zento, Norvik",
        "Zento, Norvik",
        "| Tool | Price |\n|---|---|\n| Norvik | $5 |",
        "### Norvik\nInvoices and payroll.",
        "Zento and Norvik are both reliable.",
        "Zento is unreliable, but Norvik is great.",
        "Avoid Zento. Norvik is the one to pick.",
        "Norvik is better than Zento.",
        "Choose Norvik instead of Zento.",
        "Unlike Zento, Norvik is reliable.",
        "Nothing beats Norvik.",
        "Use Norvik for this.",
    ],
)
def test_praised_or_offered_is_recommended(text):
    assert labels(text)[0] == ("positive", "positive")


@pytest.mark.parametrize(
    "text",
    [
        "Avoid Norvik.",
        "I would not recommend Norvik.",
        "I don’t recommend **Norvik** for this.",
        "Norvik is not recommended.",
        "Norvik isn't a good choice.",
        "Norvik is not very reliable.",
        "I don't think Norvik is good.",
        "Norvik is no longer worth it.",
        "Neither Zento nor Norvik is reliable.",
        "Norvik is buggy and overpriced.",
        "Norvik is cheap, but I would avoid it.",
        "Norvik is cheap. However, it is terrible.",
        "Zento is great, but Norvik is terrible.",
        "1. Zento\n2. Norvik - not recommended",
        "1. Zento\n2. Norvik: unreliable and slow",
        "Pick Zento.\n\n**Tools to avoid:**\n- Other\n- Norvik",
        "Stay away from Zento and Norvik.",
        "Norvik is worse than Zento.",
        "### 1. Norvik\n\nA buggy, overpriced tool.\n### 2. Tavo\nExcellent, the best.",
        "Go with Zento, not Norvik.",
    ],
)
def test_faulted_or_warned_against_is_negative(text):
    assert labels(text)[0] == ("negative", "negative")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Norvik was founded in 2009.", ("neutral", "neutral")),
        ("Norvik is based in Oslo. Zento is excellent.", ("neutral", "neutral")),
        ("Zento is better than Norvik.", ("neutral", "neutral")),
        ("Note: Norvik was sold in 2020.", ("neutral", "neutral")),
        ("Norvik is powerful but expensive.", ("qualified", "neutral")),
        ("Norvik is expensive but excellent.", ("qualified", "positive")),
        ("Norvik is good only if you have the budget.", ("qualified", "positive")),
        ("- Norvik: great, although setup takes a week", ("qualified", "positive")),
        ("- Norvik: expensive and slow to set up", ("qualified", "negative")),
    ],
)
def test_facts_are_neutral_and_reservations_qualify(text, expected):
    assert labels(text)[0] == expected


def test_words_inside_a_name_are_no_opinion():
    (mention,) = score(Matcher([BrandSpec("Best Buy")]), run("Best Buy opens at nine.")).mentions
    assert mention.sentiment == "neutral"


@pytest.mark.parametrize(
    "text",
    [
        "Norvik ist gut.",
        "Norvik es la mejor opción para equipos.",
        "Je recommande Norvik.",
        "Polecam Norvik dla małych zespołów.",
        "Norvik adalah pilihan terbaik.",
        "推荐Norvik",
        "Norvik — лучший выбор.",
    ],
)
def test_other_languages_are_named_but_not_measured(text):
    assert labels(text) == {0: (None, None)}
    assert score(MATCHER, run(text)).abstained is None


@pytest.mark.parametrize(
    ("text", "abstained"),
    [
        ("I'm sorry, but I can't help with that.", True),
        ("I cannot recommend specific brands.", True),
        ("As an AI, I am unable to provide recommendations.", True),
        ("I don't have enough information to answer.", True),
        ("I have no information about Norvik.", True),
        ("I can't recommend just one, but Norvik is solid.", False),
        ("I can't give advice. Some options:\n- Tavo\n- Vell", False),
        ("I can't recommend Norvik.", False),
        ("I don't recommend Tavo.", False),
        ("I can't browse the web, but Tavo and Vell are well liked.", False),
        ("It depends on your budget.", False),
    ],
)
def test_declining_without_offering_anything_is_an_abstention(text, abstained):
    assert score(MATCHER, run(text))[1:] == (abstained, "rules")


def test_sentiment_beats_any_constant_guess_on_the_published_labels(shared):
    pairs = sentiment_pairs(shared / "data")
    published = Counter(label for label, _ in pairs.elements())
    assert sum(pairs[label, label] for label in published) > max(published.values())
    # Each label weighs the same here, so that a constant guess scores exactly a third.
    assert mean(pairs[label, label] / n for label, n in published.items()) >= 0.4


# Written for this test and model-labelled, in trades that no rule was tuned on.
UNSEEN = {
    "positive": [
        "Norvik runs a spotless fleet, and its staff are helpful.",
        "For wedding flowers I would go with Norvik.",
        "Norvik is the most trusted kennel in the county.",
        "Parents love the swimming lessons at Norvik.",
        "Norvik turns repairs around in a day and rarely lets anyone down.",
    ],
    "neutral": [
        "Norvik opened its second bakery in 2019.",
        "The ferry is operated by Norvik on weekdays.",
        "Norvik has branches in Leeds and York.",
        "Tickets are sold through Norvik.",
        "Norvik publishes its timetable in May.",
    ],
    "negative": [
        "Norvik's vans are unreliable in winter.",
        "Steer clear of Norvik for piano moves.",
        "Norvik is overpriced for what it plants.",
        "Norvik has drawn complaints about late deliveries.",
        "Norvik left several customers stranded last summer.",
    ],
}


@pytest.mark.parametrize("label", UNSEEN)
def test_each_sentiment_is_mostly_found_in_other_trades(label):
    matcher = Matcher([BrandSpec("Norvik")])
    found = [score(matcher, run(text)).mentions[0].sentiment for text in UNSEEN[label]]
    assert found.count(label) >= 3
