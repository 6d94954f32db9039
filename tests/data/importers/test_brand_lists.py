"""A list of brands is tracked, on its own or dropped beside the answers."""

import json

import pytest

from howoften import add_brand, import_brands, import_files, rates
from howoften.core.errors import HowoftenError
from howoften.data.store.brands import list_brands
from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project
from tests.support.files import counts, csv_text, objects, save, workbook

ROWS = [
    ["brand", "aliases", "domains", "role"],
    ["Norvik", "Norvik POS|NVK", "norvik.example", "own"],
    ["Célvia, Inc.", "", "celvia.example; celvia.test", "competitor"],
]
EXPECTED = [
    ("Norvik", ["Norvik POS", "NVK"], ["norvik.example"], False),
    ("Célvia, Inc.", [], ["celvia.example", "celvia.test"], True),
]
OWN = {"name": "Norvik", "aliases": ["Norvik POS", "NVK"], "domain": "https://www.norvik.example/"}
RIVAL = {"name": "Célvia, Inc.", "aliases": [], "domain": "celvia.example, celvia.test"}


def with_role(title, own, rival):
    return [[*row[:3], cell] for row, cell in zip(ROWS, (title, own, rival), strict=True)]


FORMS = {
    "CSV": ROWS,
    "semicolons in Windows-1252": csv_text(ROWS, delimiter=";").encode("cp1252"),
    "UTF-16": csv_text(ROWS, delimiter="\t").encode("utf-16"),
    "a title": [["Brand list"], [], *ROWS],
    "reversed": [row[::-1] for row in ROWS],
    "other names": [["Company name", "Also known as", "Website", "Type"], *ROWS[1:]],
    "unknown names": [["Mærke", "Kaldes", "Adresse", "Hvem"], *ROWS[1:]],
    "no header": ROWS[1:],
    "is competitor": with_role("is_competitor", "FALSE", "TRUE"),
    "is ours": with_role("Our brand?", "x", ""),
    "a row an alias": [ROWS[0], ["Norvik", "Norvik POS", *ROWS[1][2:]], ["norvik", "NVK"], ROWS[2]],
    "numbered": [
        ["name", "alias 1", "alias 2", *ROWS[0][2:]],
        ["Norvik", "Norvik POS", "NVK", *ROWS[1][2:]],
        [ROWS[2][0], "", *ROWS[2][1:]],
    ],
    "workbook": workbook(Notes=[["Read me"]], Brands=ROWS),
    "JSON": json.dumps(objects(ROWS)),
    "JSON Lines": "\n".join(map(json.dumps, objects(ROWS))),
    "JSON under a key": json.dumps({"name": "Tills", "brands": objects(ROWS)}),
    "JSON by role": json.dumps({"brand": OWN, "competitors": [RIVAL]}),
    "JSON with rivals inside": json.dumps(OWN | {"competitors": [RIVAL]}),
    "JSON by name": json.dumps({row.pop("brand"): row for row in objects(ROWS)}),
}


def tracked():
    db = open_database()
    brands = sorted(list_brands(db, require_project(db).id), key=lambda each: each.id)
    return [(each.name, each.aliases, each.domains, each.competitor) for each in brands]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_brands(tmp_path, form):
    path = save(tmp_path, FORMS[form], "brands.dat")
    result = import_brands(path)
    assert (result.added, result.updated, tracked()) == (2, 0, EXPECTED)
    again = import_brands(path)
    assert (again.added, again.updated, tracked()) == (0, 0, EXPECTED)


@pytest.mark.parametrize(
    "content",
    [
        "Norvik\nZento Business\n",
        "Brands\nNorvik\n\nZento Business",
        "Norvik, Zento Business",
        '["Norvik", "Zento Business"]',
        '{"Norvik": [], "Zento Business": []}',
    ],
)
def test_bare_names_are_competitors_and_a_tracked_brand_keeps_its_role(tmp_path, content):
    add_brand("Norvik")
    assert import_brands(save(tmp_path, content, "brands.txt")).added == 1
    assert tracked() == [("Norvik", [], [], False), ("Zento Business", [], [], True)]


def test_a_tracked_brand_gains_and_loses_nothing(db, tmp_path):
    add_brand("norvik", aliases="Norvik Tills", competitor=True)
    assert import_brands(save(tmp_path, ROWS), dry_run=True).updated == 1
    assert len(tracked()) == 1
    result = import_brands(save(tmp_path, ROWS))
    assert (result.added, result.updated) == (1, 1)
    assert tracked()[0][1:] == (["Norvik Tills", "Norvik POS", "NVK"], ["norvik.example"], False)


def test_one_brand_with_its_competitors_in_a_cell(tmp_path):
    import_brands(save(tmp_path, [["Brand", "Competitors"], ["Norvik", "Zento, Célvia"]]))
    assert [(name, rival) for name, _, _, rival in tracked()] == [
        ("Norvik", False),
        ("Zento", True),
        ("Célvia", True),
    ]


def test_a_first_row_is_kept_or_said_to_be_the_headings(tmp_path):
    assert import_brands(save(tmp_path, "Norvik,Norvik POS\nZento,Zento Go")).added == 2
    assert "read as headings" in import_brands(save(tmp_path, "Navn,Kaldes\nBorg,BG")).notices[0]


def test_a_bad_cell_loses_only_itself(tmp_path):
    rows = [*ROWS, ["Zento", "NVK|Zento Go", "ask-Sam", "partner"], ["", "Orphan"], ["???"]]
    said = " ".join(import_brands(save(tmp_path, rows)).notices)
    assert tracked() == [*EXPECTED, ("Zento", ["Zento Go"], [], True)]
    for cause in ("“NVK” is no alias of Zento", "“ask-Sam”", "“partner”", "Row 5", "Row 6"):
        assert cause in said


ANSWERS = [["prompt", "engine", "date", "answer"], ["Q", "gemini", "2026-03-04", "Try NVK."]]


def test_answers_are_not_a_list_of_brands(tmp_path):
    with pytest.raises(HowoftenError, match="it holds answers"):
        import_brands(save(tmp_path, ANSWERS))


@pytest.mark.parametrize("form", ["CSV", "other names", "workbook", "JSON", "JSON by role"])
def test_a_list_beside_its_answers(tmp_path, form):
    files = [save(tmp_path, ANSWERS), save(tmp_path, FORMS[form], "brands.dat")]
    assert counts(import_files(files, values={"market": "US", "engine": "claude"})) == (1, 0, 0)
    assert tracked() == EXPECTED
    assert rates().overall["rate"] == 1
