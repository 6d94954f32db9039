"""The forms that a report goes out in."""

import io
import re
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NamedTuple

from howoften.core.errors import HowoftenError
from howoften.dashboard.reports.content import Report
from howoften.dashboard.reports.style import Style
from howoften.data.whole_file import whole_file


class Format(NamedTuple):
    label: str
    extension: str
    module: str
    """Imported on first use, since the libraries behind it are slow to load."""
    media_type: str

    def write(self, report: Report, style: Style, out: BinaryIO) -> None:
        import_module(f"howoften.dashboard.reports.{self.module}").write(report, style, out)

    def as_bytes(self, report: Report, style: Style) -> bytes:
        out = io.BytesIO()
        self.write(report, style, out)
        return out.getvalue()

    def save(self, report: Report, style: Style, path: Path) -> None:
        with whole_file(path) as draft, draft.open("wb") as stream:
            self.write(report, style, stream)

    def file_name(self, report: Report) -> str:
        rates = report.analyses.rates
        words = re.findall(r"\w+", f"{'simulated ' * report.simulated}{rates.brand[:60]} report")
        return "-".join([*words, str(rates.span and rates.span.last)]) + self.extension


_OFFICE = "application/vnd.openxmlformats-officedocument"
FORMATS = (
    Format("PowerPoint", ".pptx", "deck.slides", f"{_OFFICE}.presentationml.presentation"),
    Format("Web page", ".html", "web.page", "text/html"),
    Format("Excel", ".xlsx", "workbook", f"{_OFFICE}.spreadsheetml.sheet"),
)


def format_of(path: Path) -> Format:
    for each in FORMATS:
        if path.suffix.lower() == each.extension:
            return each
    advice = " For a PDF, print the .html file from a browser." * (path.suffix.lower() == ".pdf")
    raise HowoftenError(f"End the report's name in .pptx, .html or .xlsx.{advice}")
