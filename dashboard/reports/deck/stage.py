"""A deck's layouts, and where and in what colours to draw on each. Lengths are in points."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pptx import Presentation
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from howoften.dashboard.reports.style import MUTED, PANEL, TEXT, Style

WIDTH, HEIGHT, MARGIN = 960, 540, 44
INNER = WIDTH - 2 * MARGIN
FOOTER = 506


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def below(self, taken: float) -> "Box":
        return self._replace(top=self.top + taken, height=self.height - taken)

    def inset(self, by: float) -> "Box":
        return Box(self.left + by, self.top + by, self.width - 2 * by, self.height - 2 * by)


TITLE = Box(MARGIN, 54, INNER, 64)


@dataclass(frozen=True)
class Stage:
    """One layout. Slides are laid out as if on the plain deck, then scaled and recoloured."""

    layout: Any
    style: Style
    themed: dict[str, MSO_THEME_COLOR]
    """Colours that go by the theme's name, so that changing the theme recolours the deck."""
    body: Box | None = None
    """The room that a template leaves under its title. `None` on the plain deck."""
    scale: float = 1
    type_scale: float = 1
    colours: dict[str, str] = field(default_factory=dict)
    """What stands in for each of the plain deck's colours."""
    font: str | None = None
    """For a template whose text is not in its theme's font."""
    busy: bool = False
    """A picture or a shape lies behind `body`, so text there needs a plate of its own."""


class Stages(NamedTuple):
    deck: Any
    cover: Stage
    page: Stage


def plain_deck(style: Style) -> Stages:
    """16:9. The colours and font are the theme's, so slides added by hand match."""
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
    title.left, title.top, title.width, title.height = map(Pt, TITLE)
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
    accents = {
        style.tint: MSO_THEME_COLOR.ACCENT_3,
        style.ink: MSO_THEME_COLOR.ACCENT_2,
        style.colour: MSO_THEME_COLOR.ACCENT_1,
    }
    themed = {key: name for key, name in accents.items() if key not in (TEXT, "#000000", "#ffffff")}
    cover, page = (Stage(layout, style, themed) for layout in deck.slide_layouts)
    return Stages(deck, cover, page)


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
