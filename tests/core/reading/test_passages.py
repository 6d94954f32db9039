import random
from itertools import pairwise

import pytest

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.remarks import Remarks

MATCHER = Matcher(map(BrandSpec, ["Norvik", "Zento"]))


def said(text, brand=0):
    return [remark.clause.quote for remark in Remarks(MATCHER, text).of(brand)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "## Norvik\nRoomy vans.\n- Open late\n## Zento\nOld.",
            ["Norvik", "Roomy vans.", "Open late"],
        ),
        (
            "1. **Norvik**\n   - Pros: roomy\n2. **Zento**\n   - Pros: new",
            ["Norvik", "Pros: roomy"],
        ),
        ("- Norvik: roomy. Open late.\n- Book early.", ["Norvik: roomy.", "Open late."]),
        ("- **Pay-As-You-Go — Norvik.** Roomy.", ["Pay-As-You-Go — Norvik.", "Roomy."]),
        ("- Need a van? Try Norvik.", ["Need a van?", "Try Norvik."]),
        (
            "Norvik is roomy.\n\nIt opens late.\n\nBook early.",
            ["Norvik is roomy.", "It opens late."],
        ),
        (
            "Most people who move house in the autumn pick Norvik. It opens late. Book early.",
            ["Most people who move house in the autumn pick Norvik.", "It opens late."],
        ),
        ("Zento is new; Norvik is roomy; it opens late.", ["Norvik is roomy", "it opens late."]),
        ("Norvik and Zento are both roomy.", ["Norvik and Zento are both roomy."]),
        (
            "Norvik hires vans, e.g. Transits, in St. Ives.",
            ["Norvik hires vans, e.g. Transits, in St. Ives."],
        ),
        (
            "Norvik is a van firm.\n\n## Cons\n- No Sunday hire\n\n## What to bring\n- A licence",
            ["Norvik is a van firm.", "No Sunday hire"],
        ),
        ("Top picks: Norvik:Roomy vans.Best value:Zento:Cheap.", ["Top picks: Norvik:Roomy vans."]),
    ],
)
def test_a_clause_goes_to_the_brand_whose_place_it_stands_in(text, expected):
    assert said(text) == expected


def test_a_row_or_a_column_is_its_brands():
    rows = "| Firm | Price |\n|---|---|\n| Norvik | $5 |\n| Quillby | $9, like Norvik |"
    columns = "| | Zento | Norvik |\n|---|---|---|\n| Price | $9 | $5 |\n| Vans | New | Old |"
    assert said(rows) == ["Firm: Norvik", "Price: $5"]
    assert said(columns) == ["Norvik", "Price: $5", "Vans: Old"]


@pytest.mark.parametrize(
    "text",
    [
        "## Norvik\nRoomy.\n## Quillby\nSlow.",
        "## Norvik\nRoomy.\n\n**Quillby** is slow.\n\nIt is slow.",
        "- **Norvik**: Roomy. Quillby is slow. It is slow.",
        "- **Norvik**: Roomy.\n- **Quillby**: slow, even next to Norvik.",
        "**Norvik** – Roomy.\n\n**Wave** – slow.",
        "## Norvik\nRoomy.\n\nWhichever you pick, traffic is slow.",
        "### 1. Norvik\n- Roomy.\n\n**Before you book**\n- Traffic is slow.",
        "Norvik is Roomy.\n\n1. **Quillby** is new.\n\n## Pricing\n- Refunds are slow.",
        "Norvik is Roomy. Zento is slow compared to Norvik.",
        "Norvik is Roomy.\n\nSources:\n1. Why Norvik is slow",
    ],
)
def test_other_names_and_closing_words_end_a_block(text):
    words = " ".join(said(text))
    assert "Roomy" in words
    assert "slow" not in words


@pytest.mark.parametrize(
    "text", ["Norvik is roomy, while Zento is slow.", "Norvik is roomy, while Quillby is slow."]
)
def test_a_sentence_that_would_have_to_be_cut_is_left_out(text):
    assert said(text) == said(text, 1) == []


def test_a_rival_named_in_passing_takes_nothing():
    text = "- **Norvik**: roomy. Its vans copy Zento's shelving."
    assert (len(said(text)), said(text, 1)) == (2, [])


def test_any_text_gives_clauses_in_order_that_never_overlap():
    rng = random.Random(0)
    pieces = [
        "\n",
        "\n\n",
        " ",
        "- ",
        "1. ",
        "## ",
        "|",
        "**",
        "\n|---|\n",
        ". ",
        "; ",
        ": ",
        "[1]",
    ]
    pieces += ["Norvik", "Zento", "Quillby", " is slow", "It ", "Cons", " but ", " ($5)", "é"]
    for _ in range(3000):
        remarks = Remarks(MATCHER, "".join(rng.choices(pieces, k=24)))
        found = sorted(
            {(one.clause.start, one.clause.end) for b in (0, 1) for one in remarks.of(b)}
        )
        assert all(left[1] <= right[0] for left, right in pairwise(found))
        list(remarks.facts(0)), list(remarks.objections(0)), remarks.rest(0)
