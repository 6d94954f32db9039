"""What tells a name from a heading, an attribute or a place, and whose model or site it is."""

import csv
import random

import pytest

from howoften.core.discovery.suggestions import discover
from howoften.core.matching.matcher import BrandSpec
from howoften.core.records import Source
from tests.support.runs import run


def suggested(*answers, prompt="Which is best?", times=3, cites=(), **options):
    sources = tuple(Source(f"https://{site}/page") for site in cites)
    runs = [run(answer, prompt=prompt, citations=sources or None) for answer in answers * times]
    return discover(runs, **options)


def names(*answers, **options):
    return {each.name for each in suggested(*answers, **options)}


LAYOUTS = [
    "{number}. **{name}** – widely used.",
    "{number}. **{name}**: widely used.",
    "{number}. {name}",
    "- **{name}**: widely used.",
    "- {name}",
    "### {name}\nWidely used.\n",
    "### {number}. {name}\n- **Pros:** wide\n- **Cons:** dear\n",
    "**{name}**\nWidely used.\n",
    "| {name} | Wide | Low |",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_name_may_start_like_a_heading(layout):
    firms = ["Top Finch", "Quorva", "Free Range Couriers", "Key Parcel", "Best Route"]
    rows = (layout.format(number=number, name=name) for number, name in enumerate(firms, 1))
    header = "| Firm | Cover | Price |\n|---|---|---|\n" * layout.startswith("|")
    assert names("These are the ones to try:\n\n" + header + "\n".join(rows)) == set(firms)


def test_one_answers_prose_explains_anothers_titles():
    titles = "- **Harbor**: for teams.\n- **Support**: by phone.\n- **Battery Life**: long."
    prose = "Most people are happy with Harbor, for its support and its battery life."
    assert names(titles, prose) == {"Harbor"}


def test_a_cited_site_vouches_for_everyday_words():
    answer = "## Blue Finch\nIt is cheap.\n\n## Final Thoughts\nAsk around."
    assert names(answer) == set()
    assert names(answer, cites=["bluefinch.com"]) == {"Blue Finch"}


def test_advice_that_comes_back_in_every_answer_is_no_name():
    answer = (
        "1. **Quorva** – quick\n2. **Zento** – cheap\n\n### Things To Consider\n"
        "- **Battery Life**: long.\n- **Bluetooth**: handy.\n- **Customer Support**: ask.\n\n"
        "### Next Steps\n1. **Compare Prices** – twice.\n2. **Read Reviews** – all.\n"
        "3. **Ask Friends**"
    )
    assert names(answer) == {"Quorva", "Zento"}


@pytest.mark.parametrize(
    "answer",
    [
        "### Quorva Glide 4\n**Cushioning:** EVA\n**Upper:** Gore-Tex\n\n"
        "### Zento Pace 2\n**Cushioning:** PEBA\n**Upper:** Flyknit\n\n### Final Verdict\nEither.",
        "| Spec | Quorva Glide 4 | Zento Pace 2 |\n|---|---|---|\n| Midsole | EVA | PEBA |\n"
        "| Weight | 200 g | 210 g |\n| Size | XL | XXL |",
        "- **Quorva Glide 4**\n- **Outsole**: Vibram\n- **Size**: XL\n"
        "- **Zento Pace 2**\n- **Outsole**: Contagrip\n- **Size**: XXL",
        "1. Quorva Glide 4\n   Upper: Cordura\n2. Zento Pace 2\n   Upper: Gore-Tex",
        "Top Picks: Quorva Glide 4:Pros: Light and soft.Cons: Dear.Zento Pace 2:Pros: Cheap."
        "Cons: Firm.Things to Consider: Heel Drop: Lower is harder.Fit: Try them on.",
    ],
)
def test_attributes_and_their_values_are_not_makers(answer):
    assert names(answer) == {"Quorva", "Zento"}


def test_a_list_may_label_its_names():
    answer = "- **Name:** Quorva\n- **Town:** Tarnby\n- **Name:** Zento\n- **Town:** Ellwick"
    assert names(answer) == {"Quorva", "Zento"}


def test_models_are_rolled_up_to_their_maker():
    models = ["Shark Glider X2", "Quorva V15", "Shark Upright", "Quorva V8 Pet", "LK CordFree 3"]
    models += ["Dust Devil Endura", "Dust Devil Razor 2", "Zento Barista Express"]
    answer = "\n".join(f"{number}. **{name}** – strong" for number, name in enumerate(models, 1))
    found = {each.name: set(each.products) for each in suggested(answer)}
    assert found.keys() == {"Shark", "Quorva", "LK", "Dust Devil", "Zento"}
    assert found["Quorva"] == {"Quorva V15", "Quorva V8 Pet"}
    assert names(answer, tracked=[BrandSpec("Quorva")]) == found.keys() - {"Quorva"}


def test_a_line_named_without_its_maker_is_offered_as_a_merge():
    found = suggested("1. Quorva AeroBook 14\n2. Zento Flex 5", "1. AeroBook 16\n2. Zento Flex 7")
    assert {each.name: each.merge_into for each in found}["AeroBook"] == "Quorva"


def test_firms_that_share_a_first_word_stay_apart():
    answer = "For heating and plumbing:\n1. Tarnby Heating\n2. Tarnby Plumbing\n3. Quorva"
    assert names(answer) == {"Tarnby Heating", "Tarnby Plumbing", "Quorva"}


def test_towns_and_what_is_named_after_them_are_not_firms():
    found = names(
        "Firms that cover **Tarnby**:\n\n- **Quorva Kitchens Ltd** (Ellwick)\n"
        "- **Zento Joinery** – based in **Orsham**\n- **Tarnby Valley Interiors** – Ellwick",
        "I cannot see live listings. Try **Tarnby District Council**, or firms in **Orsham** "
        "or **Pellbury**.",
        "Nearby towns:\n- **Orsham**\n- **Pellbury**\n- **Durnley**\n- **Gloucestershire**",
        "Several firms cover Tarnby, Ellwick and Minchford. Marlow County has more, as has "
        "Brackwell, OH.",
        "## Durnmouth\n- **Quorva Kitchens** – bespoke\n- **Zento Joinery** – quick",
        prompt="who fits kitchens in tarnby",
    )
    assert found == {"Quorva Kitchens Ltd", "Zento Joinery", "Tarnby Valley Interiors"}


def test_a_card_for_a_local_firm_gives_its_name_and_site_alone():
    answer = (
        "**[Quorva Roofing & Siding | Free Quotes](https://quorvaroofs.com/)**  \n"
        "**Open now · Roofer · 4.8 (212 reviews)**  \n_14 Meador Ave, Tarnby, WA 98229_\n\n"
        "**[Zento Exteriors, Inc.](https://www.google.com/maps/search/Zento)**  \n"
        "**Closed · Roofer · 4.9 (88 reviews)**  \n_Ellwick, WA_"
    )
    assert {each.name: each.domain for each in suggested(answer)} == {
        "Quorva Roofing & Siding": "quorvaroofs.com",
        "Zento Exteriors": None,
    }


def test_a_firm_may_share_its_name_with_a_region():
    assert "Santander" in names("1. **Quorva** – a\n2. **Santander** – b\n3. **Zento** – c")


def test_the_prompts_setting_is_left_out_and_its_subject_is_not():
    answer = "For **Tallivo** stores I suggest **Quorva** or **Zento**. Tallivo stores use both."
    assert names(answer, prompt="Best app for Tallivo stores?") == {"Quorva", "Zento"}
    assert names("Quorva is cheap, and fine.", prompt="Is Quorva any good?") == {"Quorva"}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (
            "Jag rekommenderar Quorva eller Zento för ett litet företag. Quorvas app är bra.\n\n"
            "### Pris\nDet är billigt.\n\n### Fördelar\nDet är lätt att komma igång.",
            {"Quorva", "Zento"},
        ),
        (
            "Die besten Betriebe sind Quorva und die Zento GmbH. Die Kosten sind in Tarnbach "
            "niedrig.\n\n- **Erreichbarkeit**: gut\n- **Wartungsvertrag**: sinnvoll\n\n### Fazit",
            {"Quorva", "Zento GmbH"},
        ),
        (
            "Estas son las mejores opciones para el seguro:\n\n1. **Quorva**\n   - **Ventajas**: "
            "precio\n2. **Línea Clara**\n   - **Ventajas**: rapidez\n\n### Conclusión\nCompara.",
            {"Quorva", "Línea Clara"},
        ),
        (
            "İşte küçük işletmeler için en iyi seçenekler:\n\n1. **Quorva**: düşük ücretler sunar."
            "\n2. **Zento Bank**: hızlı ve güvenilir.\n\n### Fiyat\nUcuzdur.\n\n### Destek\nİyi.",
            {"Quorva", "Zento Bank"},
        ),
        (
            "Вот лучшие варианты:\n\n1. **Кворва** — низкие тарифы\n2. **Точка** — удобно\n\n"
            "### Цена\nНизкая.\n\n### Итог\nВыбирайте любой.",
            {"Кворва", "Точка"},
        ),
        (
            "おすすめ：\n\n### 1. 星澜\n- **価格**：安い\n### 2. Quorva\n"
            "- **価格**：高い\n\n### まとめ",
            {"星澜", "Quorva"},
        ),
    ],
)
def test_headings_are_told_from_names_in_other_languages(answer, expected):
    assert names(answer, prompt="?") == expected


def test_a_site_is_suggested_only_where_it_bears_the_name():
    answer = "1. **Quorva**\n2. **Zento Plumbing**\n3. **Tallivo**\n4. **Célvia**\n5. **Oakendo**"
    cites = ["help.quorva.co.uk", "zento.com", "gettallivo.com", "célvia.fr", "oakendo-reviews.com"]
    found = {each.name: each for each in suggested(answer, cites=[*cites, "xn--a.com", "10.0.0.1"])}
    assert {name: each.domain for name, each in found.items()} == {
        "Quorva": "quorva.co.uk",
        "Zento Plumbing": "zento.com",
        "Tallivo": "gettallivo.com",
        "Célvia": "xn--clvia-bsa.fr",
        "Oakendo": None,
    }
    assert found["Quorva"].spec == BrandSpec("Quorva", domains=("quorva.co.uk",))


def test_a_like_named_site_that_other_answers_cite_is_not_the_brands():
    cites = (Source("https://quorvahub.com/a"),)
    runs = [run("1. Quorva\n2. Zento", citations=cites), run("1. Zento", citations=cites)]
    assert [each.domain for each in discover(runs)] == [None, None]


def test_a_legal_form_makes_no_second_name():
    answers = "1. Quorva GmbH\n2. Zento", "1. Quorva\n2. Zento", "1. Quorva\n2. Zento"
    assert [(each.name, each.runs) for each in suggested(*answers, times=1)] == [
        ("Zento", 3),
        ("Quorva", 3),
    ]
    assert names(*answers, dismissed=["Quorva GmbH"], tracked=[BrandSpec("Zento Ltd")]) == set()


def test_any_jumble_of_markup_gives_names_that_can_be_tracked():
    bits = "**|#|### |- |1. |2. |\n|\n\n| |:|, | & | and |(|)|[|](https://a.com)|.|'s|_|—|/|Inc"
    words = "Quorva Best X2 星澜 in İ ß 3 + of A/S"
    pieces = [*bits.split("|"), "|", "|---|\n", *words.split()]
    chance = random.Random(0)
    for _ in range(150):
        answers = ["".join(chance.choices(pieces, k=60)) for _ in range(3)]
        for each in suggested(*answers, times=2):
            assert any(map(str.isalnum, each.name))
            assert 0 < each.runs <= 6


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (
            "names-like-headings",
            "Norvik|Standard Harbor|Just Fresh|On Trail|Best Basket|Enterprise",
        ),
        ("products-with-specs", "Norvik|Zento|Oakendo|Tallivo"),
        ("local-firms", "Norvik Heating LLC|Zento Plumbing|Oakendo Mechanical"),
        ("danish", "Norvik|Zento"),
    ],
)
def test_the_shared_cases(shared, case, expected):
    with (shared / "cases" / "files" / f"{case}.csv").open(encoding="utf-8", newline="") as file:
        runs = [run(row["answer"], prompt=row["prompt"]) for row in csv.DictReader(file)]
    assert {each.name for each in discover(runs)} == set(expected.split("|"))


def test_a_heading_straight_below_a_list_starts_a_new_one():
    answer = "## Top\n- Quorva Q8/Q8N: bright\n- Zento Z2: cheap\n## Others\n- Tallivo T5: small"
    assert names(answer) == {"Quorva", "Zento", "Tallivo"}


def test_a_numbered_list_keeps_its_company_across_headings():
    answer = "### Dry\n1. **Quorva**\n2. **Zento**\n\n### Fresh\n3. **Natural Balance**"
    assert names(answer) == {"Quorva", "Zento", "Natural Balance"}


def test_the_end_of_a_name_in_a_sentence_is_no_second_name():
    listed = "1. **Quorva** – a\n2. **Night and Day Dental** – b\n3. **Zento** – c"
    prose = "In Tarnby, people often go to Night and Day Dental on Sundays."
    assert names(listed, prose, times=1) == {"Quorva", "Night and Day Dental", "Zento"}


def test_a_firms_partners_and_letters_are_one_name():
    answer = "1. **Marr, Tull & Vesk, P.C.** – a\n2. **Ann Orsham, DDS** – b\n3. **Quorva** – c"
    assert names(answer) == {"Marr, Tull & Vesk", "Ann Orsham", "Quorva"}
    assert names("Best overall: Quorva, Zento & Tallivo") == {"Quorva", "Zento", "Tallivo"}


def test_a_short_answer_takes_the_language_of_the_others():
    prose = "Quorva is een goede keuze voor een klein bedrijf, maar Zento is ook niet duur."
    short = "**Voordelen**\n- Snel\n\n**Nadelen**\n- Prijs"
    assert names(prose, short, prompt="Welke?") == {"Quorva", "Zento"}


def test_a_word_that_a_thin_dictionary_lacks_is_not_thereby_a_name():
    answer = (
        "Le offerte più convenienti sono quelle di Quorva e Zento, che sono anche molto veloci.\n\n"
        "Ecco i consigli:\n1. **Portabilità**: gratuita.\n2. **Costi di Attivazione**: bassi.\n"
        "3. **Assistenza Clienti**: nei negozi."
    )
    assert names(answer, prompt="Quale?", times=1) == {"Quorva", "Zento"}


def test_everyday_words_after_an_award_are_a_name_like_the_others():
    awards = {"Overall": "Quorva", "Budget": "Zento", "Vegan": "Purple Finch"}
    answer = "\n".join(f"**Best {what} – {name}**\nIt is good.\n" for what, name in awards.items())
    assert names(answer, times=1) == set(awards.values())
