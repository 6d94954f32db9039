"""Reports on thin data, the user's choices, and refusals."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE

from howoften.dashboard.reports.style import (
    PANEL,
    TEXT,
    Style,
    contrast,
    read_logo,
    save_style,
    saved_style,
)
from howoften.dashboard.reports.web import page as webpage
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.browsing import main_text, press, settle, visit
from tests.support.reports import WebPage, chart_of, deck_text, plotted, sheet_rows, slides, texts
from tests.support.runs import run, runs, track


def picture(colour, size=(60, 20), form="PNG"):
    out = io.BytesIO()
    image = Image.new("RGBA", size, colour)
    image.putpixel((5, 5), (0, 0, 0, 0))
    image.convert("RGBA" if form == "PNG" else "RGB").save(out, form)
    return out.getvalue()


@pytest.fixture
def two_weeks():
    db = open_database()
    project = ensure_project(db)
    track(db, project, "Norvik", "Zento")
    ingest(db, project.id, [each for day in range(14) for each in runs(2, 4, day=day)])
    return db, project


THIN = {
    "one run": (lambda: [run()], "only one period so far"),
    "no text": (
        lambda: [run(None, brands=("Norvik",), day=day) for day in range(3)],
        "3 answers have no text",
    ),
    "no citations": (lambda: runs(3, 6), "Citations were not recorded"),
    "nothing cited": (lambda: runs(3, 6, citations=()), "No source is cited"),
    "no competitors": (lambda: runs(3, 6), "Competitors are not measured"),
    "never named": (lambda: runs(0, 20) + runs(0, 20, day=1), "No answer names Norvik"),
    "too few to compare": (lambda: [run(), run(day=1)], "Not enough data to say whether"),
    "all failed": (
        lambda: [run(None, status="failed", day=day) for day in range(2)],
        "so Norvik is not measured",
    ),
    "all branded": (
        lambda: [run(prompt="Is Norvik good?", day=day) for day in range(12)],
        "Every prompt here names Norvik",
    ),
    "new prompts": (
        lambda: runs(5, 10) + runs(5, 10, day=3, prompt="Another?"),
        "measured in only one period",
    ),
}


@pytest.mark.parametrize("case", THIN)
def test_thin_data_gives_a_report_that_says_so(case, cli, tmp_path):
    records, expected = THIN[case]
    db = open_database()
    ingest(db, ensure_project(db).id, records())
    for extension, read in (
        ("pptx", deck_text),
        ("html", lambda path: WebPage(path).text),
        ("xlsx", lambda path: str(sheet_rows(path))),
    ):
        cli("report", "--brand", "Norvik", "--out", tmp_path / f"r.{extension}")
        text = read(tmp_path / f"r.{extension}")
        assert expected in text
        assert "Simulated" not in text
        assert " nan" not in text


def test_the_method_discloses_how_the_runs_were_made(db, project, cli, tmp_path):
    track(db, project, "Norvik")
    how = {"conditions": {"surface": "app", "search": True}, "design": "rolling"}
    records = [*runs(1, 2, model="m1", **how), *runs(1, 3, day=1, model="m2", market="DE", **how)]
    ingest(db, project.id, [*records, run(None, status="failed"), run(prompt="Is Norvik good?")])
    cli("report", "--out", tmp_path / "r.xlsx")
    book = sheet_rows(tmp_path / "r.xlsx")
    method = {row["About"]: row["Method"] for row in book["Method"]}
    assert method["Prompts"].startswith("1 prompt on ChatGPT in 2 markets, plus 1 branded prompt")
    assert method["Engines and surfaces"] == "ChatGPT: surface app; search on."
    assert method["Models"] == "ChatGPT: m1 and m2."
    assert method["Markets"] == "Germany and United States."
    assert "2–3 Mar 2026" in method["Dates"]
    assert method["Design"].startswith("Rolling (repeats across days): 1 to 3 answers")
    assert "adjacent" in method["Pairing rule"]
    assert "1 failed" in method["Exclusions"]
    assert "1 prompt that names Norvik" in method["Exclusions"]
    assert "the answer's text" in method["Label source"]
    assert "these prompts only" in method["Limits"]
    assert len(book["Runs"]) == 7


def test_an_untracked_brand_is_reported_on_without_being_saved(two_weeks, cli, tmp_path):
    db, project = two_weeks
    ingest(db, project.id, [run("Try Quorva.", day=day) for day in range(14)])
    cli("report", "--brand", "Quorva", "--out", tmp_path / "r.pptx")
    assert plotted(slides(tmp_path / "r.pptx")["Competitors"])["Quorva"][0] == pytest.approx(0.2)
    assert len(cli("competitors")["brands"]) == 2


def test_the_trend_breaks_at_a_gap_and_where_the_prompts_changed(cli, tmp_path):
    db = open_database()
    days = {0: "One?", 1: "One?", 3: "One?", 4: "Two?", 5: "Two?"}
    records = [each for day, prompt in days.items() for each in runs(2, 4, day=day, prompt=prompt)]
    ingest(db, ensure_project(db).id, records)
    for name in ("r.pptx", "r.html"):
        cli("report", "--brand", "Norvik", "--section", "trend", "--out", tmp_path / name)
    series = chart_of(slides(tmp_path / "r.pptx")["Trend"]).plots[0].series[0]
    assert series.values == (0.5, 0.5, None, 0.5, 0.5, 0.5)
    assert series._element.xpath("c:dPt[c:spPr/a:ln/a:noFill]/c:idx/@val") == ["3", "4"]
    assert [each.get("class") for _, each in WebPage(tmp_path / "r.html").tags].count("path") == 2


def test_sections_choose_slides_and_sheets(two_weeks, cli, tmp_path):
    chosen = "--section", "prompts", "--section", "What they say", "--comment", "Well done."
    for name in ("r.pptx", "r.xlsx"):
        cli("report", "--out", tmp_path / name, *chosen)
    deck = slides(tmp_path / "r.pptx")
    assert list(deck) == ["Cover", "Our comment", "In their words", "Appendix", "Prompts"]
    assert list(sheet_rows(tmp_path / "r.xlsx")) == ["Summary", "Cells", "Themes"]
    quoted = "\n".join(texts(deck["In their words"]))
    assert "“Norvik is a solid pick.”" in quoted
    assert "“Zento is a solid pick.”" in quoted


def test_the_saved_style_is_used_and_flags_do_not_change_it(two_weeks, cli, tmp_path):
    db, project = two_weeks
    style = Style("#0b6e4f", read_logo(picture("red", form="JPEG")))
    save_style(db, project.id, style)
    cli("report", "--out", tmp_path / "r.pptx")
    for slide in Presentation(tmp_path / "r.pptx").slides:
        (logo,) = (each for each in slide.shapes if each.shape_type == MSO_SHAPE_TYPE.PICTURE)
        assert logo.width / logo.height == pytest.approx(3, rel=0.01)
    cli("report", "--out", tmp_path / "r.html", "--colour", "F00")
    assert "--colour: #ff0000" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert saved_style(db, project.id) == style


@given(st.binary(min_size=3, max_size=3))
def test_any_colour_stays_readable(channels):
    style = Style("#" + channels.hex())
    assert contrast(style.on_colour, style.colour) >= 4.5
    assert contrast(style.ink, PANEL) >= 4.5
    assert contrast(style.tint, TEXT) >= 3
    assert contrast(style.tint, "#ffffff") >= 1.5


def test_contrast_follows_wcag():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


def test_a_white_logo_gets_a_dark_plate():
    white, red = (Image.open(io.BytesIO(read_logo(picture(each)))) for each in ("white", "red"))
    assert max(white.getpixel((0, 0))[:3]) < 60
    assert red.size == (60, 20)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--out", "r.pdf"), "print the .html"),
        (("--out", "missing/r.html"), "cannot be written"),
        (("--colour", "red; }"), "not a colour"),
        (("--logo", "absent.png"), "cannot be read"),
        (("--logo", "r.html"), "must be a PNG"),
        (("--section", "gossip"), "not a section"),
        (("--before", "2026-03-02..2026-03-08"), "both periods"),
        (("--from", "2030-01-01"), "no answers for these dates"),
        (("--comment", "x" * 5001), "5,001 characters"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_old_file(
    flags, cause, two_weeks, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.html").write_text("old")
    assert cause in cli.refusal("report", "--out", "r.html", *flags)
    assert (tmp_path / "r.html").read_text() == "old"


def test_a_failure_halfway_leaves_the_old_file_and_nothing_else(
    two_weeks, cli, tmp_path, monkeypatch
):
    def fill_the_disk(report, style, out):
        out.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(webpage, "write", fill_the_disk)
    (folder := tmp_path / "out").mkdir()
    (folder / "r.html").write_text("old")
    assert "No space left" in cli.refusal("report", "--out", folder / "r.html")
    assert [each.read_text() for each in folder.iterdir()] == ["old"]


def test_the_page_previews_remembers_the_logo_and_downloads(two_weeks, serve, page, tmp_path):
    db, project = two_weeks
    visit(page, f"{serve()}/report")
    assert "Norvik is named in 50% of answers" in main_text(page)
    logo = {"name": "logo.png", "mimeType": "image/png", "buffer": picture("red")}
    page.locator("input[type=file]").first.set_input_files(logo)
    preview = page.frame_locator("iframe")
    preview.get_by_alt_text("Logo").wait_for()
    assert saved_style(db, project.id).logo
    page.get_by_label("Your comment").fill("<b>Well</b> done.")
    press(page, "Put it in the report")
    preview.get_by_text("<b>Well</b> done.").wait_for()
    settle(page)
    for label, read in (
        ("PowerPoint", deck_text),
        ("Web page", lambda path: WebPage(path).text),
        ("Excel", lambda path: str(sheet_rows(path))),
    ):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        path = tmp_path / download.value.suggested_filename
        download.value.save_as(path)
        assert path.stem == "Norvik-report-2026-03-15"
        assert "<b>Well</b> done." in read(path)
    press(page, "Remove logo")
    preview.get_by_alt_text("Logo").wait_for(state="detached")
    assert saved_style(db, project.id).logo is None
