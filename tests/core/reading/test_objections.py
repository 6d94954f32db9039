import pytest

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.objections import group_alike
from howoften.core.reading.remarks import Remarks

MATCHER = Matcher(map(BrandSpec, ["Norvik", "Zento", "Heavier Hauls"]))


def objections(text, brand=0):
    return [clause.quote for clause, _ in Remarks(MATCHER, text).objections(brand)]


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("## Norvik\n**Pros:**\n- Roomy\n\n**Cons:**\n- Shut on Sundays", "Shut on Sundays"),
        ("1. **Norvik**\n   - **The catch:** a deposit", "The catch: a deposit"),
        ("| Firm | Pros | Cons |\n|-|-|-|\n| Norvik | Roomy | Far out |", "Cons: Far out"),
        ("Norvik is roomy. However, it does not deliver.", "However, it does not deliver."),
        ("Norvik is great, but the depot shuts at five.", None),
        ("Norvik is pricier than Zento.", None),
        ("Norvik lacks a tail lift.", None),
    ],
)
def test_labels_and_caveat_words_find_objections(text, quote):
    assert objections(text) == [quote or text]
    assert objections(text, 1) == []


@pytest.mark.parametrize(
    "text",
    [
        "Norvik has no hidden fees.",
        "Norvik is less expensive than Zento.",
        "Norvik has a gentle learning curve.",
        "Pick Norvik if Transits are too expensive for you.",
        "Norvik is small, but its vans are excellent.",
        "Norvik is not only cheap but also never late.",
        "- **Norvik**\n  - Cons: none to speak of",
        "## Norvik\n**Pros and cons:**\n- Roomy",
        "Norvik ist gut, aber teuer und poor.",
    ],
)
def test_a_denied_or_spared_drawback_is_no_objection(text):
    assert objections(text) == []


def test_a_name_is_no_caveat():
    assert objections("Heavier Hauls is roomy.", 2) == []


def test_like_quotes_are_grouped_under_the_most_repeated():
    caveats = ["the learning curve is steep", "no Sunday hire", *["a steep learning curve"] * 2]
    assert [sorted(group) for group in group_alike(caveats)] == [[0, 2, 3], [1]]
