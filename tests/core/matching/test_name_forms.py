import pytest

from howoften.core.matching.legal_forms import without_legal_form
from howoften.core.matching.matcher import BrandSpec, Matcher
from tests.support.marking import cases, check


@pytest.mark.parametrize(
    "name",
    [
        *("Tavo GmbH", "Tavo GmbH & Co. KG", "Tavo UG (haftungsbeschränkt)", "Tavo, Inc."),
        *("Tavo Pty Ltd", "Tavo Co., Ltd.", "Tavo A/S", "Tavo ApS", "Tavo AB", "Oy Tavo Ab"),
        *("Tavo B.V.", "Tavo S.p.A.", "Tavo S.A. de C.V.", "Tavo Sp. z o.o.", "Tavo s.r.o."),
        *("Tavo & Co.", "Tavo Limited", "Tavo OÜ", "ООО «Tavo»", "株式会社Tavo", "TAVO LLC"),
    ],
)
def test_a_legal_form_is_left_out(name):
    assert without_legal_form(name).title() == "Tavo"


@pytest.mark.parametrize(
    "name",
    [
        "Fast Company",
        "Harbor Spa",
        "Tavo Unlimited",
        "Tavo UK",
        "iTavo SE",
        "AB Fresh",
        "AG",
        "X AG",
    ],
)
def test_a_word_of_the_name_is_no_legal_form(name):
    assert without_legal_form(name) == name


@cases("""
    Tavo GmbH | «Tavo GmbH» and «Tavo», but not tavo.com
    Harbor, Inc. | In the harbor, we chose «Harbor».
    Software AG | Das ist eine gute Software, und die «Software AG» ist auch gut.
    Fischer GmbH | Ich empfehle «Fischer», denn das ist günstig.
""")
def test_a_name_counts_without_its_legal_form(brand, marked):
    check(brand, marked)


def test_a_short_name_goes_to_no_one_if_it_is_shared_and_never_beats_a_name():
    shared = Matcher(map(BrandSpec, ["Tavo GmbH", "Tavo AB"]))
    assert [match.brand for match in shared.find("Tavo, or Tavo AB")] == [1]
    taken = Matcher(map(BrandSpec, ["Tavo GmbH", "Tavo"]))
    assert [match.brand for match in taken.find("Tavo, or Tavo GmbH")] == [1, 0]
    assert Matcher([BrandSpec("Tavo GmbH")]).identify("tavo") == 0


@cases("""
    Tavo | «Tavo»s Preise sind fair, und das ist selten.
    Tavo | «Tavo»s Angebot überzeugt.
    Tavo | «Tavo»s app er god, og det er billigt.
    Tavo | Jag gillar «Tavo»s app, och den är bra.
    Red Kestrel | «Red Kestrel»s løsning er bra og ikke dyr.
    Tavo | «Tavo»n hinta on hyvä ja «Tavo»ssa on myös tuki.
    Norvik | «Norvik»in hinta on hyvä, mutta ei paras.
    Norvik | Polecam «Norvik»a, bo jest bardzo dobry.
    Tavo | The Tavos are a family that you can visit.
    Tavo | Das ist Tavola, und das sind Tavosen.
    Hau | Das Haus ist groß und nicht teuer.
""")
def test_a_case_ending_counts_in_the_languages_that_have_it(brand, marked):
    check(brand, marked)


@cases(r"""
    Tavo | Cheapest«Tavo» is free.Dearest optionZento is not.
    Tavo | Our first choice«Tavo» is free.
    Tavo | Best Overall«Tavo» is free.
    Tavo | «Tavo»Best for cafés.It is free.ZentoBest for bars.
    Tavo | «Tavo»«Tavo» is free.
    Tavo | Summary«Tavo»The cheapest of the three
    Wave | Best overall«Wave» is free.
    Tavo | 1. «Tavo»2. Zento3. Vell
    Tavo | Zento costs $9.99«Tavo» costs less.Both are quick.
    Red Kestrel | Best for cafes«Red Kestrel» is free.
    Wave | Best overall«Wave» is free.Best for teamsZento is not.
    Tavo | SuperTavo, myTavo, TavoPay and makeTavo() are other things.
    Tavo | See tavo.comBest for teamsZento is quick.It is free.
    Spot | Best overallHubSpot is free.Best for teamsZento is not.
    Think | Best overall.ThinkPad is light.Best for teamsZento is not.
    Cursor | Call useCursor to move it.
""")
def test_text_that_lost_its_line_breaks_still_names(brand, marked):
    check(brand, marked)


def test_a_line_break_saved_as_an_escape_parts_words():
    assert Matcher([BrandSpec("Tavo")]).find(r"Best overall\nTavo is free.")


@pytest.mark.parametrize(
    ("brand", "prompt", "branded"),
    [
        (BrandSpec("Tavo"), "Is tavo.io safe?", True),
        (BrandSpec("Tavo"), "Summarise https://guide.com/tavo-review", True),
        (BrandSpec("Tavo"), "I have never heard of Tavo. Is it good?", True),
        (BrandSpec("Harbor"), "is www.harbor.co.uk legit", True),
        (BrandSpec("Tavo GmbH"), "Ist Tavo gut?", True),
        (BrandSpec("Tavo", domains=("rota.app",)), "Review https://help.rota.app/start", True),
        (BrandSpec("Tavo Rota Planner", domains=("tavo.io",)), "is tavo any good", True),
        (BrandSpec("Tavo", domains=("bakery.com",)), "Best Bakery in town?", False),
        (BrandSpec("Tavo", domains=("tavo.medium.com",)), "Is Medium or medium.com good?", False),
        (BrandSpec("Tavo", domains=("tavo.io",)), "Is octavo.io good?", False),
        (BrandSpec("Aarhus Rota"), "Best rota app in Aarhus?", False),
        (BrandSpec("Harbor"), "Summarise guide.com/harbor-fees", False),
    ],
)
def test_a_prompt_is_branded_by_an_address_or_a_short_name(brand, prompt, branded):
    assert Matcher([brand]).in_prompt(prompt) == ({0} if branded else set())
