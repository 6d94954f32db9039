"""Names that look like words or legal forms, and words that look like names."""

import pytest

from howoften.core.matching.legal_forms import without_legal_form
from howoften.core.matching.matcher import BrandSpec, Matcher
from tests.support.marking import cases, check


@cases(r"""
    Wave | ### «Wave» Accounting\nFree for small firms.
    Chase | # Cards\n### «Chase» Sapphire Preferred\nGood for travel.
    Shell | ### Shell Scripting\nA shell runs commands.
    Target | ### Monthly Sales Target\nSet one.
    Target | ### Target Price\nSet one.\n### Running Costs\nKeep them low.
""")
def test_a_lone_heading_names_the_brand_that_opens_it(brand, marked):
    check(brand, marked)


@pytest.mark.parametrize(
    ("prompt", "named"),
    [
        ("Which accounting app is free?", True),
        ("What do surfers read?", False),
        ("Is accounting for a wave hard?", False),
    ],
)
@pytest.mark.parametrize(
    "text",
    [
        "### Wave Accounting\nFree.\n### Final Thoughts\nStart small.",
        "- **Wave Accounting:** free\n- **Simple Books:** cheap\n- **Clear Sums:** quick",
    ],
)
def test_a_title_among_everyday_ones_names_if_it_offers_what_was_asked_for(text, prompt, named):
    assert bool(Matcher([BrandSpec("Wave")]).find(text, prompt)) == named


@cases("""
    Shell | Shell scripts are easy.
    Zoom | Zoom lenses are light and fast.
    Apple | «Apple» earbuds are light and comfortable.
""")
def test_what_is_said_of_anything_makes_no_product(brand, marked):
    check(brand, marked)


@pytest.mark.parametrize("name", ["Watch SE", "Tavo Watch SE", "Visit SA", "Tavo Spa"])
def test_a_model_a_region_or_a_trade_is_no_legal_form(name):
    assert without_legal_form(name) == name


@pytest.mark.parametrize(
    "name", ["Tavo SE", "SAP SE", "Tavo SA", "Tavo Foods SA", "Orange S.A.", "Tavo SpA"]
)
def test_the_same_letters_after_a_firm_are_one(name):
    assert without_legal_form(name) == name.rpartition(" ")[0]


@cases("""
    Tavo | Top Pick«Tavo» is free.
    Tavo | Beste Wahl«Tavo» ist gratis.
    Tavo | FirmPriceZento£400«Tavo»£550
    Tavo | Try OpenTavo or 4Tavo.
    Spot | Best HubSpot plans are dear.
""")
def test_a_name_glued_to_a_short_award_or_a_price_counts(brand, marked):
    check(brand, marked)
