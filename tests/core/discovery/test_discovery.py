import pytest

from benchmarks.agreement import discovery_agreement, pressfront, same_name
from howoften.core.discovery.suggestions import Suggestion, discover, names_in
from howoften.core.matching.matcher import BrandSpec
from tests.support.runs import run


def listing(*lists):
    return [run(None, brands=tuple(names.split("|"))) for names in lists]


@pytest.mark.parametrize(
    "text",
    [
        "## Top picks\n### 1. Norvik - Best\n* **Pros:** fast\n### 2. Zento\n### Cons",
        "### Best for Teams: **Norvik** & **Zento**\nBoth link to **PayVell**.",
        "Two stand out.\n\n**Norvik (formerly Tavo)**\nQuick.\n\n**Zento**\n\n**Verdict**\n",
        "- Norvik: quick\n- Battery Life: long\n- Zento, for teams\n- Cloud-based tools",
        "1. Norvik 2. Zento",
        "**Norvik** ranks first, and **Gearlabb** rates **Zento** second.",
        "1. **Norvik** - quick\n   - Links to **PayVell**\n2. **Zento**\n",
        "# Tavo Alternatives\n### 1. Define Your Needs\n- **Norvik**\n- **Zento**\n- **Pros**: low",
        "| Tool | Price |\n|---|---|\n| Norvik | Low |\n| [Zento](https://zento.com) | High |",
        "| Feature | Norvik | Zento |\n|---|---|---|\n| Price | Low | High |",
        "I would pick **Norvik**, or **Zento** if **price** matters. **Important:** compare.",
        "Try Norvik for small teams. Larger ones prefer Zento.",
        "- **Norvik**\n- **Zento**\n\nAccording to **Gearlabb**, **Forbes** and **Oslo Times**.",
        "- Norvik\n- Zento\n\nSources:\n- Gearlabb\n- Vellwire",
        "Die besten sind:\n- **Norvik**: gut und schnell\n- **Zento**\n- **Vorteile**: der Preis",
        "1. **Norvik**\r\n2. **Zento**\r\n",
    ],
)
def test_options_are_found_without_titles_or_publications(text):
    assert names_in(text) == ["Norvik", "Zento"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("### 1. Wave\n### 2. Blue Finch\n### 3. tavo.io", ["Wave", "Blue Finch", "tavo.io"]),
        ("- **Harbor**: Harbor is cheap.\n- **Support**: by phone.", ["Harbor"]),
        ("1. **Marr & Tull** - quick\n2. **Norvik** - cheap", ["Marr & Tull", "Norvik"]),
        ("推荐：\n1. **星澜**：便宜\n2. **云杉**：快\n\n**总结**", ["星澜", "云杉"]),
        ("1. **Set a budget**\n2. **Compare prices**\n3. **Ease of Use**: test it", []),
        ("", []),
    ],
)
def test_everyday_words_need_the_place_or_the_use_of_a_name(text, names):
    assert names_in(text) == names


def test_runs_are_counted_once_each_from_text_entities_and_lists():
    runs = [
        run("1. **Norvik**\n2. **Zento**\n\nNorvik again."),
        run("- **Tavo**: like NORVIK, but cheaper"),
        run("Several exist.", entities=("Norvik", "Forbes")),
        run("1. **Norvik**", status="truncated"),
        *listing("norvik|Zento"),
    ]
    assert discover(runs) == [
        Suggestion("Norvik", 4),
        Suggestion("Zento", 2),
        Suggestion("Tavo", 1),
    ]


def test_products_suggest_their_maker():
    found = discover(listing("Norvik Air 2|Norvik Pro", "Norvik Pro|Blue Finch|Blue Harbor"))
    assert found[0] == Suggestion("Norvik", 2, ("Norvik Pro", "Norvik Air 2"))
    assert "Blue" not in [one.name for one in found]


def test_a_maker_may_have_two_words():
    found = discover(listing("Blue Finch Air|Blue Finch Pro"))
    assert [one.name for one in found if one.products] == ["Blue Finch"]


def test_two_names_of_one_brand_are_offered_as_a_merge():
    found = discover(
        listing("Wave|Tavo.com", "Wave Accounting|Tavo", "Norvik Vell", "Norvik Vell|Vell")
    )
    merges = {one.name: one.merge_into for one in found if one.merge_into}
    assert merges == {"Wave Accounting": "Wave", "Tavo.com": "Tavo", "Vell": "Norvik Vell"}


@pytest.mark.parametrize(("own", "other"), [("Wave", "Wave Books"), ("Wave Books", "Wave")])
def test_a_merge_may_lead_into_a_tracked_brand(own, other):
    (suggestion,) = discover(listing("Wave", "Wave Books"), tracked=[BrandSpec(own)])
    assert (suggestion.name, suggestion.merge_into) == (other, own)


def test_tracked_and_dismissed_names_are_skipped():
    tracked = [BrandSpec("Norvik", aliases=("NVK",))]
    found = discover(listing("norvik|NVK|Zento|Tavo"), tracked=tracked, dismissed=["ZENTO"])
    assert found == [Suggestion("Tavo", 1)]


def test_no_runs_give_no_suggestions():
    assert discover([]) == []


def test_agreement_with_the_lists_that_the_rules_were_tuned_on_does_not_slip(shared):
    assert min(discovery_agreement(pressfront(shared / "data"), same_name)) >= 0.93


# Written for this test, in trades that no rule was tuned on.
UNSEEN = [
    (
        "For a first camper van, look at these hire firms:\n\n"
        "1. **Roamvik** – New vans, and no limit on miles.\n"
        "2. **Tarnhollow Campers** – Cheaper, though the fleet is older.\n"
        "3. **Vanderloo** – Picks up at most airports.\n\n**Tip:** book before Easter.",
        ["Roamvik", "Tarnhollow Campers", "Vanderloo"],
    ),
    (
        "## Pet insurance compared\n\n| Insurer | Excess | Dental |\n|---|---|---|\n"
        "| Pawsura | £99 | Yes |\n| Kittlewick | £120 | No |\n\nCheck the age limits first.",
        ["Pawsura", "Kittlewick"],
    ),
    (
        "### Ostrava Piano Works\nRestores uprights on site.\n\n"
        "### Bellqvist & Dunmore\nKnown for concert tuning.\n\n"
        "### Final thoughts\nAsk for a quote.",
        ["Ostrava Piano Works", "Bellqvist & Dunmore"],
    ),
    (
        "Most growers start with Sproutique, which ships plugs in March. If you need bulbs in "
        "bulk, Tulvane is cheaper.",
        ["Sproutique", "Tulvane"],
    ),
]


@pytest.mark.parametrize(("text", "names"), UNSEEN)
def test_names_are_found_in_other_trades(text, names):
    assert names_in(text) == names
