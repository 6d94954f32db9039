"""An empty 16:9 deck in the report's colour, and shapes to put on it. Lengths are in points."""

import io
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from howoften.dashboard.escaping import printable
from howoften.dashboard.reports.fitting import LEADING, Paragraph
from howoften.dashboard.reports.style import MUTED, PANEL, TEXT, Style

WIDTH, HEIGHT, MARGIN = 960, 540, 44
INNER = WIDTH - 2 * MARGIN
FOOTER = 506
COVER_LAYOUT, PAGE_LAYOUT = 0, 1


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def emu(self) -> list[Any]:
        return [Pt(length) for length in self]

    def below(self, taken: float) -> "Box":
        return self._replace(top=self.top + taken, height=self.height - taken)

    def inset(self, by: float) -> "Box":
        return Box(self.left + by, self.top + by, self.width - 2 * by, self.height - 2 * by)


TITLE = Box(MARGIN, 54, INNER, 64)
NUMBER = Box(WIDTH - MARGIN - 40, FOOTER, 40, 18)


def new_deck(style: Style) -> Any:
    """The colours and font are the theme's, so slides added by hand match."""
    deck: Any = Presentation()
    deck.slide_width, deck.slide_height = Pt(WIDTH), Pt(HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)
    for layout in list(deck.slide_layouts):
        if layout.name not in ("Title Slide", "Title Only"):
            deck.slide_layouts.remove(layout)
    master = deck.slide_master
    for sheet in (master, *deck.slide_layouts):
        for shape in sheet.placeholders:
            if shape._element.xpath("p:spPr/a:xfrm"):  # The template's are placed for 4:3.
                shape.left, shape.width = shape.left * 4 // 3, shape.width * 4 // 3
    title = master.placeholders[0]
    title.left, title.top, title.width, title.height = TITLE.emu
    (level,) = master._element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    level.set("algn", "l")
    level.find("{*}defRPr").attrib.update({"sz": "2400", "b": "1"})

    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    xml = re.sub(r'<a:latin typeface="Calibri"', '<a:latin typeface="Arial"', theme.blob.decode())
    colours = {"dk1": TEXT, "dk2": MUTED, "lt2": PANEL, "accent1": style.colour}
    for name, colour in (colours | {"accent2": style.ink, "accent3": style.tint}).items():
        value = f'<a:{name}><a:srgbClr val="{colour[1:].upper()}"/></a:{name}>'
        xml = re.sub(f"<a:{name}>.*?</a:{name}>", value, xml, count=1, flags=re.DOTALL)
    theme._blob = xml.encode()
    return deck


def declare_notes_master(deck: Any) -> None:
    """python-pptx adds the part but does not list it, and Keynote is reported to need the list."""
    relations = deck.part.rels.values()
    found = [each.rId for each in relations if each.reltype == RELATIONSHIP_TYPE.NOTES_MASTER]
    if found and not deck.element.xpath("p:notesMasterIdLst"):
        listing = (
            f"<p:notesMasterIdLst {nsdecls('p', 'r')}>"
            f'<p:notesMasterId r:id="{found[0]}"/></p:notesMasterIdLst>'
        )
        deck.element.sldMasterIdLst.addnext(parse_xml(listing))


class Canvas:
    """One slide."""

    def __init__(self, deck: Any, layout: int, style: Style) -> None:
        self.slide, self.style = deck.slides.add_slide(deck.slide_layouts[layout]), style

    def paint(self, target: Any, colour: str) -> None:
        """By the theme's name where it has one, so that changing the theme recolours the deck."""
        named = {
            self.style.tint: MSO_THEME_COLOR.ACCENT_3,
            self.style.ink: MSO_THEME_COLOR.ACCENT_2,
            self.style.colour: MSO_THEME_COLOR.ACCENT_1,
        }
        if colour in named and colour not in (TEXT, "#000000", "#ffffff"):
            target.theme_color = named[colour]
        else:
            target.rgb = RGBColor.from_string(colour[1:])  # type: ignore[no-untyped-call]

    def fill(self, target: Any, colour: str) -> None:
        target.solid()
        self.paint(target.fore_color, colour)

    def panel(self, box: Box, colour: str) -> Any:
        shape = self.slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *box.emu)
        self.fill(shape.fill, colour)
        shape.line.fill.background()
        shape._element.remove(shape._element.find("{*}style"))  # and its shadow with it
        return shape

    def text(
        self,
        box: Box,
        paragraphs: Sequence[Paragraph],
        *,
        shape: Any = None,
        padding: float = 0,
        anchor: MSO_ANCHOR = MSO_ANCHOR.TOP,
        align: PP_ALIGN = PP_ALIGN.LEFT,
    ) -> Any:
        """In a new text box, or in a placeholder or panel."""
        shape = self.slide.shapes.add_textbox(*box.emu) if shape is None else shape
        shape.left, shape.top, shape.width, shape.height = box.emu
        frame = shape.text_frame
        frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, anchor
        frame.margin_left = frame.margin_right = Pt(padding)
        frame.margin_top = frame.margin_bottom = Pt(padding)
        for number, paragraph in enumerate(paragraphs):
            target = frame.add_paragraph() if number else frame.paragraphs[0]
            target.alignment, target.space_before = align, Pt(paragraph.gap * bool(number))
            # Exact spacing, or a fallback font for another script would make the lines taller.
            target.line_spacing = Pt(paragraph.size * LEADING)
            glyph = [(f"{paragraph.glyph[0]} ", paragraph.glyph[1])] if paragraph.glyph else []
            for text, colour in (*glyph, (paragraph.text, paragraph.colour)):
                run = target.add_run()
                run.text = one_line(text)
                run.font.size, run.font.bold = Pt(paragraph.size), paragraph.bold
                self.paint(run.font.color, colour)
        return shape

    def number(self, number: int) -> None:
        """As a field, which follows the slide when slides are moved."""
        shape = self.text(NUMBER, [Paragraph(str(number), 10, MUTED)], align=PP_ALIGN.RIGHT)
        run = shape.text_frame.paragraphs[0].runs[0]._r
        field = parse_xml(
            f'<a:fld {nsdecls("a")} id="{{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}}" type="slidenum"/>'
        )
        field.extend(list(run))
        run.getparent().replace(run, field)

    def logo(self, box: Box) -> None:
        """As large as fits, at the right of the box."""
        if self.style.logo is None:
            return
        picture = self.slide.shapes.add_picture(io.BytesIO(self.style.logo), 0, 0)
        across, down = picture.image.size
        scale = min(box.width / across, box.height / down)
        width, height = across * scale, down * scale
        placed = Box(
            box.left + box.width - width, box.top + (box.height - height) / 2, width, height
        )
        picture.left, picture.top, picture.width, picture.height = placed.emu
        describe(picture, "Logo")


def one_line(text: str) -> str:
    return re.sub(r"[\t\n\r\u2028\u2029]", " ", printable(text))


def describe(shape: Any, text: str) -> None:
    """Give screen readers something to say."""
    shape._element.xpath(".//p:cNvPr")[0].set("descr", one_line(text))
