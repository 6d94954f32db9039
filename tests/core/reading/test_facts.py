import pytest

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.facts import Fact, agreement, facts_in, sheet_facts
from howoften.core.reading.remarks import Remarks

MATCHER = Matcher(map(BrandSpec, ["Norvik", "Zento"]))


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("~$20/mo, or $20.00 per month, or US$20 monthly", ["$20/month"] * 3),
        ("$19/user/month and $8 per seat per month", ["$19/month", "$8/month"]),
        ("$10–20/mo, from £30 to £45 a day", ["$10–20/month", "£30–45/day"]),
        ("It is $1,299.50, or $2k a year", ["$1,299.50", "$2,000/year"]),
        ("$5 and $7 an hour", ["$5", "$7/hour"]),
        ("9,99 € pro Monat, 120 € par an, 299 kr/md", ["€9.99/month", "€120/year", "299 kr/month"]),
        ("月额3000円", ["¥3,000"]),
        ("Founded in Leeds in 1998; family-owned since 2012", ["1998", "2012"]),
        ("Rated 4.8, with 4.5 stars and 9/10 overall", ["4.8/5", "4.5/5", "9/10"]),
        (
            "For ages 7–11, or 12 to 14 year olds, in 2-3 business days",
            ["ages 7–11", "ages 12–14", "2–3 days"],
        ),
        ("It raised $40 million, saves you $200 and gives $50 off orders under $100", []),
        ("Open 24/7 since 2024, the best of 2025, a 5-star hotel, from 3/5/2026", []),
    ],
)
def test_figures_are_written_one_way(words, values):
    assert [fact.value for fact, _ in facts_in(words)] == values


def stated(text, brand=0):
    return [fact.value for _, fact in Remarks(MATCHER, text).facts(brand)]


def test_a_price_stays_with_its_own_brand():
    text = "Try Norvik ($5/day) or Zento ($9/day).\n- **Norvik**: $6, less than Zento's $8."
    assert (sorted(stated(text)), stated(text, 1)) == (["$5/day", "$6"], ["$9/day"])
    assert stated("Norvik and Zento both charge $7.", 1) == ["$7"]


def test_other_languages_give_prices_only():
    assert stated("Norvik ist gut und kostet 20 € im Monat, mit 4,5/5.") == ["€20/month"]


@pytest.mark.parametrize(
    ("fact", "expected"),
    [
        (Fact("price", "$12/month"), "matches"),
        (Fact("price", "$12"), "matches"),
        (Fact("price", "$9/month"), "differs"),
        (Fact("price", "$120/year"), "unlisted"),
        (Fact("year", "2014"), "matches"),
        (Fact("year", "2016"), "differs"),
        (Fact("range", "ages 7–12"), "differs"),
        (Fact("range", "2–3 days"), "unlisted"),
        (Fact("rating", "4.5/5"), "unlisted"),
    ],
)
def test_a_claim_differs_only_from_entries_like_it(fact, expected):
    lines = ["Starter: $12 a month", "Year: 2014", "ages 7-11", "Friendly staff"]
    assert agreement(fact, [each for line in lines for each in sheet_facts(line)]) == expected
