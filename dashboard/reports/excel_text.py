"""Putting text in a spreadsheet's cell so that it stays text."""

from typing import Any, BinaryIO

from xlsxwriter import Workbook

from howoften.dashboard.escaping import printable

LONGEST_TEXT = 32_767
"""Excel's limit, in UTF-16 units."""
CUT = " [cut: too long for an Excel cell]"


def new_workbook(out: BinaryIO, **options: Any) -> Any:
    return Workbook(out, {"strings_to_formulas": False, "strings_to_urls": False, **options})


def write_text(sheet: Any, row: int, column: int, text: str, look: Any = None) -> None:
    text = printable(text)
    if len(units := text.encode("utf-16-le")) >= 2 * LONGEST_TEXT:
        text = units[: 2 * (LONGEST_TEXT - len(CUT))].decode("utf-16-le", "ignore") + CUT
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "  # XlsxWriter would take it for its own markup and write it unescaped.
    sheet.write_string(row, column, text, look)
