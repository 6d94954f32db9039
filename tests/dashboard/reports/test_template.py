"""A deck built on an agency's own PowerPoint file."""

import io
import re
import zipfile
from itertools import combinations

import pytest
from pptx import Presentation
from pptx.enum.dml import MSO_COLOR_TYPE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Pt

from howoften.dashboard.reports.deck.template import read_template, template_deck
from howoften.dashboard.reports.style import (
    MUTED,
    PANEL,
    TEXT,
    SavedTemplate,
    Style,
    contrast,
    save_template,
    saved_template,
)
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.browsing import press, settle, visit
from tests.support.reports import chart_of, slides, texts
from tests.support.runs import runs, track

SECRET = "Another client’s figures"


def agency_file(size=(720, 540), *, dark=False, layouts=None):
    """Georgia and orange, with a footer and a slide left in it."""
    deck = Presentation()
    across, down = size[0] / 720, size[1] / 540
    deck.slide_width, deck.slide_height = map(Pt, size)
    master = deck.slide_master
    for sheet in (master, *deck.slide_layouts):
        for shape in sheet.placeholders:
            if shape._element.xpath("p:spPr/a:xfrm"):
                shape.left, shape.width = int(shape.left * across), int(shape.width * across)
                shape.top, shape.height = int(shape.top * down), int(shape.height * down)
            if shape.name.startswith("Footer"):
                shape.text_frame.text = "Harbour & Vane"
    if dark:
        master._element.xpath("p:clrMap")[0].attrib.update({"bg1": "dk2", "tx1": "lt1"})
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme._blob = theme.blob.replace(b"Calibri", b"Georgia").replace(b"4F81BD", b"E8590C")
    old = deck.slides.add_slide(deck.slide_layouts[0])
    old.shapes.title.text = old.notes_slide.notes_text_frame.text = SECRET
    deck.core_properties.subject = SECRET
    for layout in list(deck.slide_layouts)[1:]:
        if layouts is not None and layout.name not in layouts:
            deck.slide_layouts.remove(layout)
    out = io.BytesIO()
    deck.save(out)
    return out.getvalue()


def edited(data, part, change):
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return out.getvalue()


def of_type(kind):
    usual = b"openxmlformats-officedocument.presentationml.presentation.main"
    return edited(agency_file(), "[Content_Types].xml", lambda xml: xml.replace(usual, kind))


@pytest.fixture
def client():
    db = open_database()
    project = ensure_project(db)
    track(db, project, "Norvik", "Zento")
    ingest(db, project.id, [each for day in range(14) for each in runs(2, 4, day=day)])
    return db, project


@pytest.fixture
def built_on(client, cli, tmp_path):
    def write(data, *args):
        (tmp_path / "agency.pptx").write_bytes(data)
        cli("report", "--out", tmp_path / "r.pptx", "--template", tmp_path / "agency.pptx", *args)
        return tmp_path / "r.pptx"

    return write


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "layout"), [((720, 540), "Title Only"), ((720, 405), "Title and Content")]
)
def test_the_deck_takes_the_templates_size_layouts_fonts_and_colours(size, layout, built_on):
    path = built_on(agency_file(size, layouts=[layout, "Two Content"]))
    deck = Presentation(path)
    assert (deck.slide_width.pt, deck.slide_height.pt) == size
    cover, *rest = deck.slides
    assert cover.slide_layout.name == "Title Slide"
    for slide in rest:
        assert slide.slide_layout.name == layout
        assert not slide.shapes.title._element.xpath(".//a:xfrm | .//a:solidFill | .//a:latin")
        assert all(each.text_frame.text for each in slide.placeholders)
        assert "Harbour & Vane" in texts(slide)
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in slide.shapes]
        for left, top, right, bottom in boxes:
            assert 0 <= left < right <= deck.slide_width
            assert 0 <= top < bottom <= deck.slide_height
        for one, other in combinations(boxes, 2):
            assert min(min(one[i + 2], other[i + 2]) - max(one[i], other[i]) for i in (0, 1)) <= 2
    bars = chart_of(slides(path)["Verdict"]).plots[0].series[0].format.fill.fore_color
    assert (bars.type, bars.theme_color.name) == (MSO_COLOR_TYPE.SCHEME, "ACCENT_1")
    with zipfile.ZipFile(path) as parts:
        assert len(parts.namelist()) == len(set(parts.namelist()))
        assert b"Georgia" in parts.read("ppt/theme/theme1.xml")
        assert parts.read("ppt/presentation.xml").count(b"<p:notesMasterId ") == 1
        for name in parts.namelist():
            assert SECRET.encode() not in parts.read(name), name
            assert not (name.startswith("ppt/slides/") and b"typeface" in parts.read(name))


@pytest.mark.parametrize("dark", [False, True])
def test_text_can_be_read_on_a_light_or_a_dark_template(dark):
    stage = template_deck(agency_file(dark=dark), Style()).page
    assert stage.colours[TEXT] == ("#ffffff" if dark else "#000000")
    for colour in (TEXT, MUTED, stage.style.ink):
        assert contrast(stage.colours[colour], stage.colours[PANEL]) >= 4.5


def test_artwork_behind_the_text_is_avoided_or_else_covered():
    def page_with_art_on(choose):
        deck = Presentation(io.BytesIO(agency_file()))
        art = deck.slides[0].shapes.add_shape(1, Pt(100), Pt(200), Pt(400), Pt(200))
        choose(deck).shapes._spTree.append(art._element)
        deck.save(out := io.BytesIO())
        return template_deck(out.getvalue(), Style()).page

    avoided = page_with_art_on(lambda deck: deck.slide_layouts.get_by_name("Title Only"))
    assert (avoided.layout.name, avoided.busy) == ("Title and Content", False)
    covered = page_with_art_on(lambda deck: deck.slide_master)
    assert (covered.layout.name, covered.busy) == ("Title Only", True)


def test_a_potx_gives_an_ordinary_deck(built_on):
    potx = of_type(b"openxmlformats-officedocument.presentationml.template.main")
    assert list(slides(built_on(potx, "--section", "summary"))) == ["Cover", "Summary"]


def test_the_saved_template_is_used_until_it_is_removed(client, cli, tmp_path):
    db, project = client
    for template, width in (
        (SavedTemplate("a.pptx", read_template(agency_file())), 720),
        (None, 960),
    ):
        save_template(db, project.id, template)
        cli("report", "--out", tmp_path / "r.pptx", "--section", "summary")
        assert Presentation(tmp_path / "r.pptx").slide_width.pt == width


UNREADABLE = "not a PowerPoint file that can be read"
MASTER = "ppt/slideMasters/slideMaster1.xml"
BAD = {
    "empty": (lambda: b"", UNREADABLE),
    "text": (lambda: b"Dear client", UNREADABLE),
    "cut short": (lambda: agency_file()[:9000], UNREADABLE),
    "a Word file": (
        lambda: of_type(b"openxmlformats-officedocument.wordprocessingml.document.main"),
        UNREADABLE,
    ),
    "damaged": (lambda: edited(agency_file(), MASTER, lambda xml: xml[:500]), UNREADABLE),
    "no colours": (
        lambda: edited(agency_file(), MASTER, lambda xml: re.sub(b"<p:clrMap .*?/>", b"", xml)),
        UNREADABLE,
    ),
    "macros": (lambda: of_type(b"ms-powerpoint.presentation.macroEnabled.main"), "has macros"),
    "no title": (lambda: agency_file(layouts=["Blank"]), "no layout with a title"),
    "too large": (lambda: bytes(11 * 2**20), "larger than 10 MB"),
    "too large inside": (
        lambda: edited(agency_file(), MASTER, lambda _: bytes(101 * 2**20)),
        "unpacks to over",
    ),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_template_is_refused_with_its_cause(case, client, cli, tmp_path):
    data, cause = BAD[case]
    (tmp_path / "t.pptx").write_bytes(data())
    flags = "--section", "method", "--template", tmp_path / "t.pptx"
    assert cause in cli.refusal("report", "--out", tmp_path / "r.pptx", *flags)
    assert not (tmp_path / "r.pptx").exists()


def test_a_template_is_only_for_a_deck(client, cli, tmp_path):
    assert "for a deck" in cli.refusal("report", "--out", tmp_path / "r.html", "--template", "t")


def test_the_page_keeps_a_template_and_refuses_a_bad_one(client, serve, page):
    db, project = client
    visit(page, f"{serve()}/report")

    def upload(data):
        file = {"name": "agency.pptx", "mimeType": "application/octet-stream", "buffer": data}
        page.locator("input[type=file]").last.set_input_files(file)

    upload(b"Dear client")
    page.get_by_text(UNREADABLE).wait_for()
    assert saved_template(db, project.id) is None
    upload(agency_file())
    page.get_by_text("The deck is built on agency.pptx").wait_for()
    with page.expect_download() as download:
        settle(page).get_by_role("button", name="PowerPoint").click()
    assert Presentation(download.value.path()).slide_width.pt == 720
    press(page, "Remove template")
    page.get_by_text("Your slide template").wait_for()
    assert saved_template(db, project.id) is None
