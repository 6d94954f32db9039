"""Proposed prompts read as a person would type them, whatever the trade."""

import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.proposing.business import Business
from howoften.core.proposing.drafts import BRAND_TOPIC, STAGES, from_templates
from howoften.core.proposing.kinds import KINDS
from howoften.core.proposing.places import market_of, places_of
from howoften.core.proposing.trades import trades_of


def prompts(*fields, **named):
    return [each.prompt for each in from_templates(Business(*fields, **named))]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("audience", ["", "families"])
@pytest.mark.parametrize("place", ["", "Leeds"])
def test_every_kind_has_thirty_whole_prompts_over_every_stage(kind, audience, place):
    drafts = from_templates(Business("widget", audience, place, kind=kind))
    assert len({each.prompt.casefold() for each in drafts}) == 30
    assert min(Counter(each.stage for each in drafts)[stage] for stage in STAGES) >= 7
    assert set(Counter(each.topic for each in drafts).values()) == {6}
    assert [
        x for x in drafts if "widget" not in x.prompt or re.search(r"[{}]| [ ?.]", x.prompt)
    ] == []
    if place and kind not in ("software", "product", "plan"):
        assert all("in Leeds" in each.prompt for each in drafts)


WORDED = """
Invoicing Software|Freelancers → What's the best invoicing software for freelancers?
invoicing software → Are there any good free invoicing tools?
CRM → Compare the top five CRMs
ERP systems → Which ERP system is the quickest to set up?
an LMS → I want an LMS that I won't outgrow. Which should I choose?
marketing automation → What's the best marketing automation software?
software for dentists|clinics → Compare the top five tools for dentists
Dentist||Austin, TX → Who are the best dentists in Austin, TX?
dentists in Leeds → I'm looking for a dentist in Leeds. What are my options?
SEO agency|B2B|usa → Can you recommend a good SEO agency for businesses in the USA?
accountant||near Bath → I'm looking for an accountant near Bath. What are my options?
We sell running shoes.|for beginners → What are the best running shoes for beginners?
running shoes → Which running shoes have the best reviews?
running shoes → What are the best running shoe brands?
sunglasses → What are the best sunglasses brands?
mattress|everyone|worldwide → Which mattress is the best value for money?
coffee → Who makes the best coffee?
insurance||in the Netherlands → Which companies offer insurance in the Netherlands?
mortgage||UK → Which companies offer mortgages in the UK?
credit cards → Compare the top five credit card providers
Boutique Hotel|couples|lisbon → What's the best boutique hotel for couples in Lisbon?
Thai Restaurant||Leeds → What are some good Thai restaurants in Leeds?
roofing||Denver → Who offers affordable roofing in Denver?
bowling alley||Denver → Where can I find the best bowling alley in Denver?
B2B SaaS → Are there any good free B2B SaaS tools?
accommodation||Cornwall → What are some good places to stay in Cornwall?
cybersecurity|banks → Who offers the best cybersecurity for banks?
RUNNING SHOES|RUNNERS → What are the best running shoes?
dog food|dog owners → What's the best dog food?
dentist||München → Who are the best dentists in München?
café||Paris, France → What's the best café in Paris, France?
Zahnarzt|für Familien|München → Zahnarzt für Familien in München: Was kannst du empfehlen?
Hotel|Paare|Berlin, Germany → Hotel in Berlin: Welche Adressen sollte ich kennen?
Laufschuhe||Schweiz → Laufschuhe in der Schweiz: Welche Marken sollte ich kennen?
Buchhaltungssoftware||DE → Buchhaltungssoftware: Welche Lösungen sind günstig?
Kfz-Versicherung → Kfz-Versicherung: Welche Anbieter sind günstig?
dentiste|enfants|Lyon, France → Dentiste pour enfants à Lyon : que me conseilles-tu ?
logiciel RH||en Belgique → Logiciel RH en Belgique : quelles sont les solutions à connaître ?
abogado laboralista||Madrid, España → Busco abogado laboralista en Madrid. ¿Qué me recomiendas?
tandläkare||Sweden → What's the best tandläkare?
C++ {it} 100% tools → What's the best C++ {it} 100% tool?
"""


@pytest.mark.parametrize("line", WORDED.strip().splitlines())
def test_the_words_agree(line):
    typed, expected = line.split(" → ")
    assert expected in prompts(*typed.split("|"))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("language", ["German", "français", "es"])
def test_every_language_has_thirty_whole_prompts_and_five_branded(language, kind):
    drafts = from_templates(Business("Zzz", "Yyy", "Ulm", "Norvik", kind=kind, language=language))
    assert list(Counter(each.topic for each in drafts).values()) == [6, 6, 6, 6, 6, 5]
    assert min(Counter(each.stage for each in drafts[:30])[stage] for stage in STAGES) >= 7
    assert all("Zzz" in each.prompt and "Ulm" in each.prompt for each in drafts[:30])
    assert all("Norvik" in x.prompt and x.topic == BRAND_TOPIC for x in drafts[30:])
    assert not re.search(r"[{}]|  | (for|the) ", " ".join(each.prompt for each in drafts))


def test_a_wrong_guess_can_be_overruled():
    assert "Who offers the best accounting?" in prompts("accounting")
    assert "What's the best accounting software?" in prompts("accounting", kind="software")
    assert "What are the best accounting companies?" in prompts("accounting", kind="firm")


@pytest.mark.parametrize("things", [2, 3, 7, 10])
def test_several_things_share_the_thirty_and_are_the_topics(things):
    goods = [f"{letter}{letter}{letter} boots" for letter in "bcdfghjklm"[:things]]
    drafts = from_templates(Business(", ".join(goods[:-1]) + " and " + goods[-1]))
    each = Counter(draft.topic for draft in drafts)
    assert (list(each), each.total()) == ([name.capitalize() for name in goods], 30)
    assert max(each.values()) - min(each.values()) <= 1
    assert {draft.stage for draft in drafts} == set(STAGES)


def test_audiences_and_places_take_turns():
    text = " ".join(prompts("hotel", "families, couples", "Leeds and York"))
    assert all(text.count(each) >= 3 for each in ("for families", "for couples", "Leeds", "York"))
    assert "Leeds and York" not in text


def test_only_the_branded_prompts_name_the_brand():
    brand = BrandSpec("Zento")
    drafts = from_templates(Business("running shoes", brand="Zento"), [brand])
    named = [each for each in drafts if Matcher([brand]).in_prompt(each.prompt)]
    assert named == [each for each in drafts if each.topic == BRAND_TOPIC] == drafts[30:]
    assert "How expensive are Zento running shoes?" in [each.prompt for each in named]


def test_a_rival_whose_name_is_in_a_template_takes_those_prompts_out():
    drafts = from_templates(Business("forum software"), [BrandSpec("Reddit")])
    assert len(drafts) == 29


def test_known_prompts_are_not_proposed_again_however_they_are_typed():
    again = from_templates(Business("CRM"), known=["what's the BEST crm"])
    assert [each.prompt for each in again] == prompts("CRM")[1:]


@pytest.mark.parametrize(
    ("category", "cause"),
    [
        (" ?! ", "Say what it sells"),
        ("x" * 301, "300 characters"),
        (", ".join(f"item{n}" for n in range(11)), "up to 10 things"),
        ("we help busy teams do their very best work every single day", "too long"),
        ("Norvik invoicing software", "without any brand's name"),
    ],
)
def test_what_cannot_make_prompts_is_refused_with_its_cause(category, cause):
    with pytest.raises(HowoftenError, match=cause):
        from_templates(Business(category), [BrandSpec("Norvik")])


@pytest.mark.parametrize(
    ("place", "site", "market"),
    [
        ("Leeds, UK", "", "GB"),
        ("in the Netherlands", "", "NL"),
        ("Los Angeles, CA", "", "US"),
        ("Texas", "", "US"),
        ("Leeds", "https://www.norvik.co.uk/shop", "GB"),
        ("Leeds", "norvik.io", None),
        ("", "", None),
    ],
)
def test_the_market_comes_from_the_place_or_the_site(place, site, market):
    assert market_of(Business("dentist", place=place, site=site)) == market


def test_any_typed_text_gives_prompts_or_a_refusal():
    pieces = [*" ,&é鞋X/\0-as", "", "and", "the", "for", "in", "near", "für", "à", "y"]
    rng = Random(1)
    for _ in range(1500):
        typed = [" ".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(3)]
        with suppress(HowoftenError):
            business = Business(*typed, brand="Norvik")
            market_of(business), places_of(business), trades_of(business)
            assert all(each.prompt.isprintable() for each in from_templates(business))
