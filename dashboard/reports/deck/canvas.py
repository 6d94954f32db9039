"""A slide, and shapes to put on it. Lengths are in points."""

import io
import re
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from howoften.dashboard.escaping import printable
from howoften.dashboard.reports.deck.stage import FOOTER, MARGIN, WIDTH, Box, Stage
from howoften.dashboard.reports.deck.template import FOOTERS, inherited, place_of
from howoften.dashboard.reports.fitting import LEADING, Paragraph, fitted
from howoften.dashboard.reports.style import MUTED

NUMBER = Box(WIDTH - MARGIN - 40, FOOTER, 40, 18)


class Canvas:
    """One slide."""

    def __init__(self, deck: Any, stage: Stage) -> None:
        self.slide, self.stage = deck.slides.add_slide(stage.layout), stage
        self.style = stage.style
        for mapping in stage.layout._element.xpath("p:clrMapOvr/a:overrideClrMapping"):
            self.slide._element.xpath("p:clrMapOvr")[0][:] = [deepcopy(mapping)]

    def emu(self, box: Box) -> list[Any]:
        return [Pt(length * self.stage.scale) for length in box]

    def type_size(self, size: float) -> Any:
        return Pt(max(round(size * self.stage.scale * self.stage.type_scale, 1), 1))

    def shown(self, colour: str) -> str:
        return self.stage.colours.get(colour, colour)

    def paint(self, target: Any, colour: str) -> None:
        colour = self.shown(colour)
        if colour in self.stage.themed:
            target.theme_color = self.stage.themed[colour]
        else:
            target.rgb = RGBColor.from_string(colour[1:])  # type: ignore[no-untyped-call]

    def fill(self, target: Any, colour: str) -> None:
        target.solid()
        self.paint(target.fore_color, colour)

    def panel(self, box: Box, colour: str) -> Any:
        shape = self.slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *self.emu(box))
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
        shape = self.slide.shapes.add_textbox(*self.emu(box)) if shape is None else shape
        shape.left, shape.top, shape.width, shape.height = self.emu(box)
        frame, scale = shape.text_frame, self.stage.scale
        frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, anchor
        frame.margin_left = frame.margin_right = Pt(padding * scale)
        frame.margin_top = frame.margin_bottom = Pt(padding * scale)
        for number, paragraph in enumerate(paragraphs):
            target = frame.add_paragraph() if number else frame.paragraphs[0]
            target.alignment, target.space_before = align, Pt(paragraph.gap * scale * bool(number))
            # Exact spacing, or a fallback font for another script would make the lines taller.
            target.line_spacing = Pt(paragraph.size * scale * LEADING)
            glyph = [(f"{paragraph.glyph[0]} ", paragraph.glyph[1])] if paragraph.glyph else []
            for text, colour in (*glyph, (paragraph.text, paragraph.colour)):
                run = target.add_run()
                run.text = one_line(text)
                run.font.size, run.font.bold = self.type_size(paragraph.size), paragraph.bold
                run.font.name = self.stage.font
                self.paint(run.font.color, colour)
        return shape

    def placeholder(self, shape: Any, lines: Sequence[str], largest: float) -> None:
        """In a template's own place, font and colour, and smaller if a sentence needs it."""
        box, frame = place_of(shape), shape.text_frame
        usual = int(inherited(shape, "sz") or 4400) / 100
        size = min(usual, round(largest * self.stage.scale))
        capitals = inherited(shape, "cap") == "all"
        measured = [Paragraph(line, size, bold=True, gap=size / 4) for line in lines]
        room = (box.width - 15) * self.stage.type_scale * (0.8 if capitals else 1)
        smallest = min(usual, 12 * self.stage.scale)
        for number, paragraph in enumerate(fitted(measured, room, box.height - 4, smallest)):
            run = (frame.add_paragraph() if number else frame.paragraphs[0]).add_run()
            run.text = one_line(paragraph.text)
            run.font.size = Pt(max(paragraph.size, 1))

    def finish_template(self) -> None:
        """Drop the placeholders that stay empty, and show the layout's footer and number."""
        for shape in list(self.slide.placeholders):
            if not (shape.has_text_frame and shape.text_frame.text):
                shape._element.getparent().remove(shape._element)
        for shape in self.stage.layout.placeholders:
            wanted = shape.placeholder_format.type in FOOTERS and shape.has_text_frame
            if wanted and shape.text_frame.text and not shape._element.xpath(".//@r:*"):
                copy = deepcopy(shape._element)
                copy.xpath(".//p:cNvPr")[0].set("id", str(self.slide.shapes._next_shape_id))
                self.slide.shapes._spTree.insert_element_before(copy, "p:extLst")

    def notes(self, text: str) -> None:
        """A template's notes page may have no place for them."""
        if frame := self.slide.notes_slide.notes_text_frame:
            frame.text = text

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
        picture.left, picture.top, picture.width, picture.height = self.emu(placed)
        describe(picture, "Logo")


def one_line(text: str) -> str:
    return re.sub(r"[\t\n\r\u2028\u2029]", " ", printable(text))


def describe(shape: Any, text: str) -> None:
    """Give screen readers something to say."""
    shape._element.xpath(".//p:cNvPr")[0].set("descr", one_line(text))
