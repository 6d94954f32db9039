"""A report as an Excel workbook, written a row at a time. An empty cell is not measured."""

import io
import tempfile
from contextlib import suppress
from datetime import date, time
from traceback import walk_tb
from typing import Any, BinaryIO
from zipfile import ZipFile

import pandas as pd
from PIL import Image
from xlsxwriter.exceptions import FileCreateError

from howoften.core.errors import HowoftenError
from howoften.dashboard.reports.content import Item, Prose, Report
from howoften.dashboard.reports.excel_text import new_workbook, write_text
from howoften.dashboard.reports.fitting import Paragraph
from howoften.dashboard.reports.sections.registry import chosen_sections
from howoften.dashboard.reports.sections.sheets import Sheet
from howoften.dashboard.reports.style import MUTED, ON_WARNING, WARNING, Style
from howoften.dashboard.sentences.words import SIMULATED, dotted, joined
from howoften.dashboard.tables.columns import Column, ColumnKind

HEADER_ROW = 2
_KINDS: dict[ColumnKind, tuple[int, str]] = {
    "long": (60, "@"),
    "text": (20, "@"),
    "count": (13, "#,##0"),
    "share": (13, "0.0%"),
    "points": (13, "+0.0;-0.0;0.0"),
    "number": (13, "0.000"),
    "date": (13, "d mmm yyyy"),
    "time": (10, "hh:mm:ss"),
}
"""Each kind of column's width and number format."""


def write(report: Report, style: Style, out: BinaryIO) -> None:
    try:
        _write_sheets(report, style, out)
    except (OSError, FileCreateError) as error:
        cause = error if isinstance(error, OSError) else error.args[0]
        _close_abandoned_archive(cause)
        raise HowoftenError(
            f"The workbook cannot be written: {cause.strerror}. Check that there is room for it, "
            f"also in the temporary folder {tempfile.gettempdir()}."
        ) from None


def _close_abandoned_archive(error: OSError) -> None:
    """XlsxWriter leaves its zip open, which would print a traceback when it is collected."""
    for frame, _ in walk_tb(error.__traceback__):
        if isinstance(archive := frame.f_locals.get("xlsx_file"), ZipFile):
            with suppress(OSError, ValueError):
                archive.close()


def _write_sheets(report: Report, style: Style, out: BinaryIO) -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        new_workbook(out, constant_memory=True, tmpdir=scratch, use_zip64=True) as book,
    ):
        writer = _Writer(book, style, report.simulated)
        writer.summary(report)
        for section in chosen_sections(report.analyses):
            for sheet in section.sheets(report.analyses, report.dates) if section.sheets else ():
                writer.table(sheet)
        if (page := report.method) and isinstance(page.main, Prose):
            writer.prose(page.name, page.title, page.dates, page.main.items)


class _Writer:
    def __init__(self, book: Any, style: Style, simulated: bool) -> None:
        self.book, self.style, self.simulated = book, style, simulated
        # The quote prefix keeps text that starts with `=` text even after someone edits the cell.
        self.looks = {
            kind: book.add_format(
                {"quote_prefix": True, "indent": 1} if shown == "@" else {"num_format": shown}
            )
            for kind, (_, shown) in _KINDS.items()
        }
        self.yes_or_no = book.add_format({"align": "right"})

    def _start(self, name: str, title: str, detail: str, columns: list[Column]) -> Any:
        sheet, style = self.book.add_worksheet(name), self.style
        sheet.set_tab_color(style.colour)
        sheet.set_landscape()
        sheet.repeat_rows(HEADER_ROW)
        sheet.set_footer(f"&L{SIMULATED * self.simulated}&R&A, page &P")
        sheet.freeze_panes(HEADER_ROW + 1, 0)
        sheet.set_row(0, 26)
        look = {"bold": True, "font_size": 14, "font_color": style.ink, "quote_prefix": True}
        write_text(sheet, 0, 0, title, self.book.add_format(look | {"valign": "vcenter"}))
        look = {"font_color": MUTED}
        if self.simulated:
            look = {"font_color": ON_WARNING, "bg_color": WARNING, "bold": True}
            detail = f"{SIMULATED} {detail}"
        quiet = self.book.add_format(look)
        sheet.set_row(1, 18, quiet)
        write_text(sheet, 1, 0, detail, quiet)
        longest = max(len(each.heading) / _KINDS[each.kind][0] for each in columns)
        sheet.set_row(HEADER_ROW, 15 * (int(longest * 1.3) + 1) + 4)
        look = {"bold": True, "bg_color": style.colour, "font_color": style.on_colour}
        header = self.book.add_format(look | {"text_wrap": True, "valign": "top", "indent": 1})
        for number, column in enumerate(columns):
            sheet.set_column(number, number, _KINDS[column.kind][0] + 2)
            write_text(sheet, HEADER_ROW, number, column.heading, header)
        return sheet

    def table(self, table: Sheet) -> None:
        columns, row, rows = table.table.columns, HEADER_ROW, table.rows
        records = rows.to_dict("records") if isinstance(rows, pd.DataFrame) else rows
        sheet = self._start(table.name, table.title, table.detail, columns)
        for row, record in enumerate(records, HEADER_ROW + 1):
            for number, column in enumerate(columns):
                if (value := column.shown(record.get(column.key))) is not None:
                    self._write(sheet, row, number, value, column.kind)
        sheet.autofilter(HEADER_ROW, 0, row, len(columns) - 1)

    def _write(self, sheet: Any, row: int, column: int, value: Any, kind: ColumnKind) -> None:
        if isinstance(value, str):
            write_text(sheet, row, column, value, self.looks[kind])
        elif isinstance(value, bool):
            sheet.write_string(row, column, "Yes" if value else "No", self.yes_or_no)
        elif isinstance(value, date | time):
            sheet.write_datetime(row, column, value, self.looks[kind])
        else:
            sheet.write_number(row, column, value, self.looks[kind])

    def summary(self, report: Report) -> None:
        items = [Item("Headline", report.headline)]
        for page in report.pages:
            if page is not report.method:
                items.append(Item(page.name, joined(page.title, page.lead, f"({page.dates})")))
                items += [
                    Item(block.heading, dotted(*item))
                    for block in page.blocks
                    for item in block.items
                ]
        items += [Item("Not in this report", reason) for reason in report.left_out]
        items.append(Item("Empty cells", "An empty cell means not measured, never zero."))
        detail = " · ".join([report.dates, *report.cover_lines[:1]])
        sheet = self.prose("Summary", report.title, detail, items)
        if self.style.logo:
            picture = io.BytesIO(self.style.logo)
            across, down = Image.open(picture).size
            scale = min(200 / across, 70 / down)
            placing = {"x_scale": scale, "y_scale": scale, "y_offset": 16, "description": "Logo"}
            below = HEADER_ROW + len(items) + 1
            sheet.insert_image(below, 0, "logo.png", placing | {"image_data": picture})

    def prose(self, name: str, title: str, detail: str, items: list[Item]) -> Any:
        sheet = self._start(name, title, detail, [Column("", "About"), Column("", name, "long")])
        sheet.set_column(0, 0, 32)
        sheet.set_column(1, 1, 120)
        sheet.fit_to_pages(1, 0)
        sheet.hide_gridlines(2)
        look = {"text_wrap": True, "valign": "top", "quote_prefix": True, "indent": 1}
        heading, text = (self.book.add_format(look | {"bold": bold}) for bold in (True, False))
        for row, item in enumerate(items, HEADER_ROW + 1):
            sheet.set_row(row, min(15 * Paragraph(item.text, 11).lines(640) + 8, 409))
            write_text(sheet, row, 0, item.heading, heading)
            write_text(sheet, row, 1, item.text, text)
        return sheet
