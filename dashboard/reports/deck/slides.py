"""A report as a PowerPoint deck. Text that a slide has to shorten is whole in its notes."""

from datetime import UTC, datetime
from itertools import chain
from typing import Any, BinaryIO

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN

from howoften.dashboard.reports.content import (
    APPENDIX,
    Bars,
    Item,
    Panels,
    Prose,
    Report,
    ReportPage,
    Tile,
    Trend,
)
from howoften.dashboard.reports.deck.canvas import Canvas, one_line
from howoften.dashboard.reports.deck.charts import draw_bars, draw_trend
from howoften.dashboard.reports.deck.stage import (
    FOOTER,
    INNER,
    MARGIN,
    TITLE,
    WIDTH,
    Box,
    Stages,
    declare_notes_master,
    plain_deck,
)
from howoften.dashboard.reports.deck.template import subtitle_of, template_deck
from howoften.dashboard.reports.fitting import Paragraph, columns, fitted, height
from howoften.dashboard.reports.style import MUTED, ON_WARNING, PANEL, TEXT, WARNING, WHITE, Style
from howoften.dashboard.sentences.words import SIMULATED, dotted

_GAP, _PADDING, _TILE = 14, 14, 78
_SIDE, _WIDE_SIDE = 270, 360
"""The width of the panel beside a chart, and where it has much to hold."""


def write(report: Report, style: Style, out: BinaryIO) -> None:
    stages = plain_deck(style) if style.template is None else template_deck(style.template, style)
    deck = stages.deck
    (_template_cover if style.template else _cover)(Canvas(deck, stages.cover), report)
    for page in report.pages:
        if page is report.appendix_start:
            _divider(stages, report)
        if isinstance(page.main, Prose) and not (page.side or page.tiles):
            _prose_slides(stages, report, page, page.main)
        else:
            _fill(*_slide(stages, report, page), page)
    declare_notes_master(deck)
    about = deck.core_properties
    about.title, about.author = one_line(report.title)[:255], ""
    about.comments, about.last_modified_by = SIMULATED * report.simulated, "howoften"
    about.created = about.modified = datetime.now(UTC).replace(tzinfo=None)
    deck.save(out)


def _cover(canvas: Canvas, report: Report) -> None:
    style, room = canvas.style, INNER - 60
    band = canvas.panel(Box(0, 0, WIDTH, 372), style.colour)._element
    band.getparent().insert(2, band)  # behind the title
    title, subtitle = canvas.slide.placeholders
    canvas.text(
        Box(MARGIN, 70, room, 160),
        fitted([Paragraph(report.title, 40, style.on_colour, True)], room, 160, 24),
        shape=title,
        anchor=MSO_ANCHOR.BOTTOM,
    )
    headline = fitted([Paragraph(report.opening, 20, style.on_colour)], room, 90)
    canvas.text(Box(MARGIN, 248, room, 90), headline, shape=subtitle)
    lines = [Paragraph(report.dates, 18, bold=True)]
    lines += [Paragraph(line, 14, MUTED, gap=4) for line in report.cover_lines]
    canvas.text(Box(MARGIN, 400, 640, 98), fitted(lines, 640, 98))
    canvas.logo(Box(WIDTH - MARGIN - 200, 404, 200, 72))
    _simulated_label(canvas, report, MARGIN, FOOTER - 3)


def _template_cover(canvas: Canvas, report: Report) -> None:
    body, subtitle = canvas.stage.body, subtitle_of(canvas.slide)
    assert body is not None
    canvas.placeholder(canvas.slide.shapes.title, [report.title], 54)
    lines = [report.opening, report.dates]
    if subtitle is None:
        canvas.text(body, fitted([Paragraph(line, 20, gap=8) for line in lines], body.width, 200))
    else:
        canvas.placeholder(subtitle, lines, 24)
    canvas.notes("\n".join(map(one_line, [*lines, *report.cover_lines])))
    _simulated_label(canvas, report, body.left, 8)
    canvas.finish_template()


def _divider(stages: Stages, report: Report) -> None:
    contents = Prose("", [Item(page.name, page.title) for page in report.pages if page.appendix])
    page = ReportPage("Appendix", APPENDIX, report.dates, contents)
    _prose_slides(stages, report, page, contents)


def _simulated_label(canvas: Canvas, report: Report, left: float, top: float) -> None:
    if report.simulated:
        box = Box(left, top, 320, 20)
        canvas.text(
            box,
            [Paragraph(SIMULATED, 11, ON_WARNING, True)],
            shape=canvas.panel(box, WARNING),
            anchor=MSO_ANCHOR.MIDDLE,
            align=PP_ALIGN.CENTER,
        )


def _slide(stages: Stages, report: Report, page: ReportPage) -> tuple[Canvas, Box]:
    """A slide with its headings and footer, and the room that is left."""
    canvas = Canvas(stages.deck, stages.page)
    kicker = Paragraph(f"{page.name}  ·  {page.dates}", 12, canvas.style.ink, True)
    canvas.notes(_notes(page))
    if body := canvas.stage.body:
        canvas.placeholder(canvas.slide.shapes.title, [page.title], 28)
        canvas.finish_template()
        if canvas.stage.busy:
            canvas.panel(body, WHITE)
            body = body.inset(10)
        taken = 330 * report.simulated + 100 * bool(canvas.style.logo)
        line = body._replace(width=body.width - taken, height=18)
        canvas.text(line, fitted([kicker], line.width, 18, 9))
        _simulated_label(canvas, report, line.left + line.width + 10, body.top)
        canvas.logo(Box(body.left + body.width - 90, body.top, 90, 20))
        body = body.below(24)
    else:
        canvas.panel(Box(0, 0, WIDTH, 6), canvas.style.colour)
        canvas.text(Box(MARGIN, 28, INNER - 130, 18), fitted([kicker], INNER - 130, 18))
        canvas.logo(Box(WIDTH - MARGIN - 120, 18, 120, 30))
        _simulated_label(canvas, report, MARGIN, FOOTER - 3)
        canvas.number(len(stages.deck.slides))
        titles = [Paragraph(page.title, size, bold=True) for size in (24, 23, 22, 21)]
        on_one_line = [each for each in titles if each.lines(INNER) == 1]
        title = on_one_line[:1] or fitted(titles[2:3], INNER, TITLE.height, 17)
        body = TITLE._replace(height=FOOTER - 10 - TITLE.top)
        body = _put(canvas, body, title, 5, canvas.slide.shapes.title)
    if page.lead:
        body = _put(canvas, body, fitted([Paragraph(page.lead, 15, MUTED)], body.width, 40))
    body = body.below(_GAP)
    if page.footnote:
        footnote = fitted([Paragraph(page.footnote, 10.5, MUTED)], body.width, 42, 10)
        tall = height(footnote, body.width)
        canvas.text(body.below(body.height - tall), footnote)
        body = body._replace(height=body.height - tall - 10)
    return canvas, body


def _put(canvas: Canvas, box: Box, text: list[Paragraph], gap: float = 0, shape: Any = None) -> Box:
    """Text at the top of a box, and the room below it."""
    tall = height(text, box.width)
    canvas.text(box._replace(height=tall), text, shape=shape)
    return box.below(tall + gap)


def _fill(canvas: Canvas, body: Box, page: ReportPage) -> None:
    main, style = page.main, canvas.style
    if isinstance(main, Panels):
        _panels(canvas, body, main.blocks, page.side)
        return
    if page.tiles:
        _tiles(canvas, body._replace(height=_TILE), page.tiles)
        body = body.below(_TILE + _GAP)
    if page.side:
        prose = isinstance(main, Prose)
        width = (_WIDE_SIDE if prose or _words(page.side) > 55 else _SIDE) * body.width / INNER
        side = body._replace(left=body.left + body.width - width, width=width)
        inside = side.inset(_PADDING)
        text = [*chain(*(_prose(each, 15 if prose else 14, style) for each in page.side))]
        text = fitted(text, inside.width, inside.height)
        side = side._replace(height=height(text, inside.width) + 2 * _PADDING)
        canvas.text(side, text, shape=canvas.panel(side, PANEL), padding=_PADDING)
        body = body._replace(width=body.width - width - 24)
    if isinstance(main, Prose):
        body = body.below(_PADDING)
        canvas.text(body, fitted(_prose(main, 16, style), body.width, body.height))
        return
    body = _put(canvas, body, fitted([Paragraph(main.heading, 12, bold=True)], body.width, 16), 6)
    if isinstance(main, Bars):
        draw_bars(canvas, body, main)
    else:
        draw_trend(canvas, body, main)


def _words(blocks: list[Prose]) -> int:
    return sum(len(item.text.split()) for block in blocks for item in block.items)


def _panels(canvas: Canvas, box: Box, blocks: list[Prose], above: list[Prose]) -> None:
    """Two abreast, all in one size of type, in rows as tall as their text needs."""
    rows = [*([each] for each in above), *(blocks[at : at + 2] for at in range(0, len(blocks), 2))]
    room = box.height - 12 * (len(rows) - 1)
    widths = [(box.width + 12) / len(row) - 12 for row in rows]
    for size in range(18, 10, -1):
        texts = [[_prose(block, size, canvas.style) for block in row] for row in rows]
        needed = [
            max(height(text, width - 2 * _PADDING) for text in row) + 2 * _PADDING + 1
            for row, width in zip(texts, widths, strict=True)
        ]
        if sum(needed) <= room:
            break
    for row, width, wanted in zip(texts, widths, needed, strict=True):
        tall = wanted * min(room / sum(needed), 1.15)
        for number, text in enumerate(row):
            place = Box(box.left + number * (width + 12), box.top, width, tall)
            inside = place.inset(_PADDING)
            shown = fitted(text, inside.width, inside.height)
            canvas.text(place, shown, shape=canvas.panel(place, PANEL), padding=_PADDING)
        box = box.below(tall + 12)


def _tiles(canvas: Canvas, box: Box, tiles: list[Tile]) -> None:
    width = (box.width + 12) / len(tiles) - 12
    room = width - 18
    for number, tile in enumerate(tiles):
        glyph = (tile.mark.glyph, tile.mark.colour) if tile.mark else None
        colour = TEXT if tile.mark else canvas.style.ink
        text = [
            *fitted([Paragraph(tile.label, 12, bold=True, glyph=glyph)], room, 15, 9),
            *fitted([Paragraph(tile.figure, 24, colour, True)], room, 30),
            *fitted([Paragraph(tile.detail, 11, MUTED)], room, 15, 9),
        ]
        place = box._replace(left=box.left + number * (width + 12), width=width)
        panel = canvas.panel(place, PANEL)
        canvas.text(place, text, shape=panel, padding=9, anchor=MSO_ANCHOR.MIDDLE)


def _prose(prose: Prose, size: float, style: Style) -> list[Paragraph]:
    heading = [Paragraph(prose.heading, size, style.ink, True, size)] * bool(prose.heading)
    return [*heading, *chain(*(_item(each, size, TEXT) for each in prose.items))]


def _item(item: Item, size: float, heading_colour: str) -> list[Paragraph]:
    source = [Paragraph(item.source, max(size - 3, 10), MUTED, gap=3)] * bool(item.source)
    if not item.heading:
        return [Paragraph(item.text, size, gap=size * 0.6), *source]
    heading = Paragraph(item.heading, size, heading_colour, True, gap=size)
    return [heading, Paragraph(item.text, size - 1, gap=1), *source]


def _prose_slides(stages: Stages, report: Report, page: ReportPage, prose: Prose) -> None:
    """Prose on its own is never cut: it runs on to another slide."""
    canvas, body = _slide(stages, report, page)
    across = 3 if page is report.method else 1
    width = (body.width - 24 * (across - 1)) / across
    for size in range(14, 10, -1) if across > 1 else range(18, 12, -1):
        groups = [_item(each, size, canvas.style.ink) for each in prose.items]
        poured = columns(groups, width, body.height)
        if len(poured) <= across:
            break
    tall, tallest_group = body.height, max(height(group, width) for group in groups)
    while 1 < len(poured) <= across and (tall := tall - 10) >= tallest_group:
        evener = columns(groups, width, tall)
        if len(evener) > across:
            break
        poured = evener
    for number, column in enumerate(poured):
        if number and not number % across:
            canvas, _ = _slide(stages, report, page)
        left = body.left + number % across * (width + 24)
        canvas.text(body._replace(left=left, width=width), column)


def _notes(page: ReportPage) -> str:
    lines = [page.title, page.lead]
    if isinstance(page.main, Bars):
        lines += [dotted(row.label, row.place, row.text, row.detail) for row in page.main.rows]
    elif isinstance(page.main, Trend) and page.table:
        lines += [dotted(*row) for row in page.table.rows]
    if page.side or not isinstance(page.main, Prose):
        lines += [" ".join(item).strip() for prose in page.blocks for item in prose.items]
    return "\n".join(one_line(line) for line in (*lines, page.footnote, page.method) if line)
