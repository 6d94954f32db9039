"""Building on an agency's own PowerPoint file: its slide size, layouts, fonts and colours."""

import io
import zlib
from dataclasses import replace
from math import sqrt
from typing import Any
from zipfile import BadZipFile, ZipFile

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import PythonPptxError
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.package import Package
from pptx.parts.presentation import PresentationPart
from pptx.util import Pt

from howoften.core.errors import HowoftenError
from howoften.dashboard.palette import QUIET
from howoften.dashboard.reports.deck.stage import HEIGHT, WIDTH, Box, Stage, Stages
from howoften.dashboard.reports.style import (
    MUTED,
    PANEL,
    READABLE,
    RULE,
    TEMPLATE_MEGABYTES,
    TEXT,
    WHITE,
    Style,
    contrast,
    mix,
)

FOOTERS = PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER
TITLES = PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE
_TEXTS = PP_PLACEHOLDER.SUBTITLE, PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT
_UNPACKED_MEGABYTES = 100
_LEAST_ROOM = 760, 390
"""What the fullest slide needs under its title."""
_WIDER_FONT = 0.9
"""Text is measured in Arial, so it is set smaller in a font that may be wider."""
_DAMAGED = (
    *(BadZipFile, zlib.error, EOFError, RuntimeError, PythonPptxError),
    *(LookupError, ValueError, TypeError, AttributeError, SyntaxError),
)
"""python-pptx checks nothing, so a damaged part fails with whatever it happens to raise."""


def read_template(data: bytes) -> bytes:
    """The file without its slides, if a report can be built on it."""
    out = io.BytesIO()
    template_deck(data, Style()).deck.save(out)
    return out.getvalue()


def template_deck(data: bytes, style: Style) -> Stages:
    if len(data) > TEMPLATE_MEGABYTES * 2**20:
        raise HowoftenError(
            f"The template is larger than {TEMPLATE_MEGABYTES} MB. "
            "Delete its slides or compress its pictures: only its layouts are used."
        )
    try:
        deck = _emptied(_opened(data))
        layouts = [each for master in deck.slide_masters for each in master.slide_layouts]
        page = _page_stage(deck, layouts, style)
        covers = [each for each in layouts if _holds(each, *TITLES) and _holds(each, *_TEXTS)]
        cover = max(covers, key=_cover_rank, default=page.layout)
        return Stages(deck, replace(page, layout=cover), page)
    except _DAMAGED:
        raise HowoftenError(
            "The template is not a PowerPoint file that can be read. "
            "Save it again as .pptx or .potx, without a password."
        ) from None


def _opened(data: bytes) -> Any:
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(each.file_size for each in archive.infolist()) > _UNPACKED_MEGABYTES * 2**20:
            raise HowoftenError(f"The template unpacks to over {_UNPACKED_MEGABYTES} MB.")
    part = Package.open(io.BytesIO(data)).main_document_part
    if "macro" in part.content_type.lower():
        raise HowoftenError("The template has macros. Save it as .pptx, without them.")
    if not isinstance(part, PresentationPart):
        raise TypeError(part.content_type)
    part._content_type = CONTENT_TYPE.PML_PRESENTATION_MAIN  # A .potx differs only in this.
    vars(part).pop("content_type", None)
    return part.presentation


def _emptied(deck: Any) -> Any:
    """Its slides may be another client's, so they go, with all that tells of them."""
    about_slides = "p:sldIdLst/* | p:custShowLst | p:extLst/p:ext[*[local-name()='sectionLst']]"
    for element in deck.element.xpath(about_slides):
        element.getparent().remove(element)
    kinds = RELATIONSHIP_TYPE
    unwanted = kinds.SLIDE, kinds.THUMBNAIL, kinds.EXTENDED_PROPERTIES, kinds.CORE_PROPERTIES
    for relations in (deck.part.rels, deck.part.package._rels):
        for key, relation in list(relations.items()):
            if relation.reltype in (*unwanted, kinds.VIEW_PROPS, kinds.COMMENT_AUTHORS):
                relations.pop(key)
    for part in list(deck.part.package.iter_parts()):  # A layout's button can link to a slide.
        for key, relation in list(part.rels.items()):
            if relation.reltype == kinds.SLIDE:
                part.rels.pop(key)
                for link in part._element.xpath(f".//*[@r:id='{key}']"):
                    link.getparent().remove(link)
    return deck


def _holds(sheet: Any, *kinds: PP_PLACEHOLDER) -> list[Any]:
    """Its placeholders of these kinds that have a place."""
    found = (each for kind in kinds for each in sheet.placeholders if _kind(each) == kind)
    return [each for each in found if each.width and each.height]


def _kind(placeholder: Any) -> Any:
    return placeholder.placeholder_format.type


def subtitle_of(slide: Any) -> Any:
    return next(iter(_holds(slide, *_TEXTS)), None)


def place_of(shape: Any, scale: float = 1) -> Box:
    lengths = shape.left, shape.top, shape.width, shape.height
    return Box(*((length or 0) / Pt(1) / scale for length in lengths))


def _cover_rank(layout: Any) -> tuple[bool, bool]:
    marked = layout._element.get("type") == "title" or _holds(layout, PP_PLACEHOLDER.CENTER_TITLE)
    return bool(marked), bool(_holds(layout, PP_PLACEHOLDER.SUBTITLE))


def _page_stage(deck: Any, layouts: list[Any], style: Style) -> Stage:
    """On the layout with a title at its top and the least besides, as “Title Only” is."""
    slide = Box(0, 0, deck.slide_width.pt, deck.slide_height.pt)
    fitting = [
        layout
        for layout in layouts
        for title in map(place_of, _holds(layout, *TITLES)[:1])
        if title.bottom <= 0.4 * slide.height and title.width >= 0.4 * slide.width
    ]
    if not fitting:
        raise HowoftenError(
            "The template has no layout with a title across its top. "
            "Add one, such as “Title Only”, under View > Slide Master."
        )

    def clutter(layout: Any) -> tuple[bool, bool, int]:
        others = [s for s in layout.placeholders if _kind(s) not in (*FOOTERS, PP_PLACEHOLDER.DATE)]
        return _busy(layout, slide), layout._element.get("type") != "titleOnly", len(others)

    layout = min(fitting, key=clutter)
    body = _room(layout, slide)
    scale = min(
        sqrt(slide.width * slide.height / (WIDTH * HEIGHT)),
        body.width / _LEAST_ROOM[0],
        body.height / _LEAST_ROOM[1],
    )
    theme = _theme_colours(layout)
    style = replace(style, colour=theme.get("accent1", style.colour))
    names = {
        "bg1": MSO_THEME_COLOR.BACKGROUND_1,
        "tx1": MSO_THEME_COLOR.TEXT_1,
        "accent1": MSO_THEME_COLOR.ACCENT_1,
    }
    font = _first(layout.slide_master, *(f"{each}/a:latin/@typeface" for each in _BODY_TEXT))
    return Stage(
        layout,
        style,
        {theme[key]: name for key, name in names.items() if key in theme},
        Box(*(length / scale for length in body)),
        scale,
        _WIDER_FONT,
        _stand_ins(layout, theme, style),
        font if font and not font.startswith("+") else None,
        _busy(layout, slide),
    )


def _busy(layout: Any, slide: Box) -> bool:
    """Whether pictures or shapes cover more than a corner of the room for text."""
    room, master = _room(layout, slide), layout.slide_master
    sheets = [layout] if layout._element.get("showMasterSp") == "0" else [layout, master]
    covered = sum(
        max(min(box.left + box.width, room.left + room.width) - max(box.left, room.left), 0)
        * max(min(box.bottom, room.bottom) - max(box.top, room.top), 0)
        for sheet in sheets
        for box in (place_of(shape) for shape in sheet.shapes if not shape.is_placeholder)
    )
    ground = layout if layout._element.xpath("p:cSld/p:bg") else master
    pictured = ground._element.xpath("p:cSld/p:bg//a:blipFill")
    return bool(pictured) or covered > 0.02 * room.width * room.height


def _room(layout: Any, slide: Box) -> Box:
    """Where the template puts its own text, which keeps clear of its logo and footer."""
    title = place_of(_holds(layout, *TITLES)[0])
    footers = (place_of(each).top for each in _holds(layout, *FOOTERS))
    foot = min((top for top in footers if top > 0.8 * slide.height), default=slide.height)
    for text in map(place_of, [*_holds(layout, *_TEXTS), *_holds(layout.slide_master, *_TEXTS)]):
        top = max(text.top, title.bottom)
        room = text._replace(top=top, height=min(text.bottom, foot) - top)
        if room.width >= 0.6 * slide.width and room.height >= 0.45 * slide.height:
            return room
    return title._replace(top=title.bottom, height=min(0.9 * slide.height, foot) - title.bottom)


_BODY_TEXT = (
    ".//p:sp[p:nvSpPr/p:nvPr/p:ph/@type='body']//a:lvl1pPr/a:defRPr",
    "p:txStyles/p:bodyStyle/a:lvl1pPr/a:defRPr",
)


def _first(sheet: Any, *paths: str) -> Any:
    return next((found for path in paths for found in sheet._element.xpath(path)), None)


def inherited(placeholder: Any, attribute: str) -> str | None:
    """A property of a slide placeholder's text, as its layout or master sets it."""
    own = f".//a:lvl1pPr/a:defRPr/@{attribute}"
    base = placeholder._base_placeholder
    master = placeholder.part.slide_layout.slide_master
    if _kind(placeholder) in TITLES:
        shape = ".//p:sp[p:nvSpPr/p:nvPr/p:ph/@type='title']//a:lvl1pPr/a:defRPr"
        paths = shape, "p:txStyles/p:titleStyle/a:lvl1pPr/a:defRPr"
    else:
        paths = _BODY_TEXT
    found: str | None = _first(base, own) or _first(master, *(f"{p}/@{attribute}" for p in paths))
    return found


def _theme_colours(layout: Any) -> dict[str, str]:
    """By the names that slides use, such as `tx1`, and by the theme's own."""
    master = layout.slide_master
    theme = parse_xml(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
    scheme: Any = theme.find(".//{*}clrScheme")
    found = {
        each.tag.partition("}")[2]: colour
        for each in scheme
        if len(each) and (colour := _colour(each[0], {}))
    }
    mapping = _first(layout, ".//a:overrideClrMapping")
    mapping = _first(master, "p:clrMap") if mapping is None else mapping
    return found | {name: found[key] for name, key in mapping.attrib.items() if key in found}


def _colour(element: Any, theme: dict[str, str]) -> str | None:
    if element is None:
        return None
    value = element.get("lastClr") or element.get("val", "")
    if element.tag.endswith(("}srgbClr", "}sysClr")) and len(value) == 6:
        return "#" + bytes.fromhex(value).hex()
    return theme.get(value)


def _stand_ins(layout: Any, theme: dict[str, str], style: Style) -> dict[str, str]:
    """Shades of the template's text and background, so that a dark one reads as well."""
    master = layout.slide_master
    fills = "p:cSld/p:bg//*[self::a:srgbClr or self::a:schemeClr or self::a:sysClr]"
    own_ground = _colour(_first(layout, fills), theme)
    ground = own_ground or _colour(_first(master, fills), theme) or theme.get("bg1", WHITE)
    written = _first(master, *(f"{each}/a:solidFill/*" for each in _BODY_TEXT))
    text = _colour(written, theme) or theme.get("tx1", TEXT)
    if contrast(text, ground) < 3:
        if own_ground:
            text = max(TEXT, WHITE, key=lambda each: contrast(each, ground))
        else:  # The master's text must be readable, so a picture or a shape lies behind it.
            ground = max(TEXT, WHITE, key=lambda each: contrast(each, text))
    panel = mix(ground, text, 0.06)

    def nearest(colour: str, towards: str, against: str, least: float) -> str:
        shades = (mix(colour, towards, step / 20) for step in range(21))
        return next((each for each in shades if contrast(each, against) >= least), towards)

    bar = nearest(nearest(style.colour, ground, text, 2.5), text, ground, 1.5)
    return {
        style.bar(QUIET): mix(ground, text, 0.25),
        style.tint: bar,
        style.ink: nearest(style.colour, text, panel, READABLE),
        WHITE: ground,
        PANEL: panel,
        RULE: mix(ground, text, 0.15),
        MUTED: nearest(mix(text, ground, 0.3), text, panel, READABLE),
        TEXT: text,
    }
