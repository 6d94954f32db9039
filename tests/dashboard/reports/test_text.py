"""Users' and engines' text stays text in every form of a report, and fits its slide."""

import io
import zipfile
from itertools import combinations
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook
from pptx import Presentation

from howoften.core.records import Source
from howoften.dashboard.escaping import printable
from howoften.dashboard.reports.fitting import Paragraph, columns, fitted, height
from howoften.dashboard.reports.sections import sheets
from howoften.data.analysis.excerpts import passage
from howoften.data.store.database import open_database
from howoften.data.store.events import add_event
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.reports import WebPage, chart_of, deck_text, sheet_rows, slides
from tests.support.runs import START, run, runs, track

AWKWARD = [
    "=1+1",
    "+SUM(A1:A2)",
    "-2+3 @SUM(1) \x07\x1b[31m",
    "@cmd {{ 7*7 }} %s {0}",
    "<script>alert(1)</script><img src=x> & ![x](https://example.com/x.png)",
    "<r><t>rich</t></r>",
]


@pytest.fixture
def store():
    db = open_database()
    return db, ensure_project(db)


@pytest.fixture
def awkward(store, cli, tmp_path):
    db, project = store
    track(db, project, "Norvik", "=Zento <b>")
    records = [
        run(
            f"{text} Norvik" if (day + number) % 2 else text,
            prompt=text,
            day=day,
            topic=text,
            model=AWKWARD[day // 7],
            citations=(Source("https://example.com/=1+1"),),
        )
        for number, text in enumerate(AWKWARD)
        for day in range(14)
    ]
    ingest(db, project.id, records)
    add_event(db, project.id, START, AWKWARD[4], None)

    def write(extension):
        path = tmp_path / f"report.{extension}"
        cli("report", "--out", path, f"--comment={' '.join(AWKWARD)}")
        return path

    return write


def assert_inert(package):
    """Well-formed all through, with no formula and no link to the outside."""
    with zipfile.ZipFile(package) as parts:
        for name in parts.namelist():
            if name.endswith(".xlsx"):
                assert_inert(io.BytesIO(parts.read(name)))
            elif name.endswith((".xml", ".rels")):
                for element in ElementTree.fromstring(parts.read(name)).iter():
                    assert not element.tag.endswith(("spreadsheetml/2006/main}f", "}hyperlink"))
                    assert element.get("TargetMode") != "External"


def test_text_stays_text_in_the_workbook(awkward):
    path = awkward("xlsx")
    assert_inert(path)
    book = sheet_rows(path)
    for sheet in ("Cells", "Changes", "Volatility", "Runs"):
        assert {row["Prompt"].strip() for row in book[sheet]} == set(map(printable, AWKWARD))
    assert {row["Answer"].strip() for row in book["Runs"]} >= set(map(printable, AWKWARD))
    assert load_workbook(path)["Cells"]["A4"].quotePrefix


def test_text_stays_text_in_the_deck_and_in_its_charts_own_sheets(awkward):
    path = awkward("pptx")
    assert_inert(path)
    for text in AWKWARD:
        assert printable(text) in deck_text(path)
    behind = chart_of(slides(path)["Competitors"]).part.chart_workbook.xlsx_part.blob
    assert load_workbook(io.BytesIO(behind)).active["A3"].value == "=Zento <b>"


def test_text_stays_text_on_the_web_page(awkward):
    page = WebPage(awkward("html"))
    for text in AWKWARD:
        assert printable(text) in page.text
    assert not {tag for tag, _ in page.tags} & {"script", "img", "a", "b", "r", "iframe"}
    assert [each["href"] for _, each in page.tags if {"href", "src"} & set(each)] == ["data:,"]


def test_what_excel_cannot_hold_is_cut_and_says_so(store, cli, tmp_path, monkeypatch):
    db, project = store
    ingest(db, project.id, [*runs(2, 4), run("Norvik " + "😀" * 20_000, day=1)])
    monkeypatch.setattr(sheets, "MOST_ROWS", 3)
    cli("report", "--brand", "Norvik", "--out", tmp_path / "r.xlsx")
    rows = sheet_rows(tmp_path / "r.xlsx")["Runs"]
    assert len(rows) == 3
    assert rows[0]["Answer"].endswith("😀 [cut: too long for an Excel cell]")
    assert len(rows[0]["Answer"].encode("utf-16-le")) <= 2 * 32_767
    assert "newest 3 of 5 answers" in load_workbook(tmp_path / "r.xlsx")["Runs"]["A1"].value


def test_shapes_stay_on_the_slide_and_apart_with_long_text(store, cli, tmp_path):
    db, project = store
    brand, comment = "株式会社ノルヴィク・インターナショナル", "A remark of some length. " * 190
    track(db, project, brand, *(f"Лаборатория номер {number}" for number in range(12)))
    prompts = [f"{'which accounting tool suits us ' * 12}{number}?" for number in range(25)]
    records = [
        run(
            f"{brand} です。" * 40 if (day + number) % 3 else "Лаборатория номер 3 " * 40,
            prompt=prompt,
            engine=engine,
            market=market,
            day=day,
            model=f"{engine}-{day}-preview",
            citations=(Source(f"https://{'long-name-' * 5}{number}.com"),),
        )
        for number, prompt in enumerate(prompts)
        for engine in ("chatgpt", "gemini", "ai-overview", "openai-api-no-search")
        for market in ("US-CA", "JP", "GB")
        for day in range(10)
    ]
    ingest(db, project.id, records)
    cli("report", "--out", tmp_path / "r.pptx", "--comment", comment)
    deck = Presentation(tmp_path / "r.pptx")
    for slide in list(deck.slides)[1:]:
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in slide.shapes]
        for left, top, right, bottom in boxes:
            assert 0 <= left < right <= deck.slide_width
            assert 0 <= top < bottom <= deck.slide_height
        for one, other in combinations(boxes, 2):
            shared = (min(one[i + 2], other[i + 2]) - max(one[i], other[i]) for i in (0, 1))
            assert min(shared) <= 2, slide.shapes.title.text
    assert deck_text(tmp_path / "r.pptx").count("remark") == 190
    notes = slides(tmp_path / "r.pptx")["Prompts"].notes_slide.notes_text_frame.text
    assert any(prompt in notes for prompt in prompts)


@pytest.mark.parametrize("text", ["word " * 400, "請求書" * 400, "x" * 2000])
def test_text_is_shortened_to_fit_or_poured_whole(text):
    assert height(fitted([Paragraph(text, 14)] * 2, 200, 80), 200) <= 80
    poured = columns([[Paragraph(text, 14)]], 200, 80)
    assert all(height(column, 200) <= 80 for column in poured)
    assert "".join(each.text for column in poured for each in column) == text


def test_a_quotation_starts_at_a_sentence_and_marks_its_cuts():
    text = "Some opening words. " * 10 + "Many like Norvik. " + "More follows here. " * 30
    quoted = passage(text, text.index("Norvik"))
    assert quoted.startswith("… Many like Norvik. More")
    assert quoted.endswith(" …")
    assert passage("Norvik is fine.", 0) == "Norvik is fine."
