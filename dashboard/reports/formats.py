"""The forms that a report goes out in."""

import io
import re
import tempfile
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NamedTuple

from howoften.core.errors import HowoftenError
from howoften.dashboard.reports.content import Report
from howoften.dashboard.reports.style import Style


class Format(NamedTuple):
    label: str
    extension: str
    module: str
    """Imported on first use, since the libraries behind it are slow to load."""
    media_type: str

    def write(self, report: Report, style: Style, out: BinaryIO) -> None:
        module = import_module(f"howoften.dashboard.reports.{self.module}")
        getattr(module, f"write_{self.module}")(report, style, out)

    def as_bytes(self, report: Report, style: Style) -> bytes:
        out = io.BytesIO()
        self.write(report, style, out)
        return out.getvalue()

    def save(self, report: Report, style: Style, path: Path) -> None:
        """The file appears only when it is whole, so a failure leaves any earlier one as it was."""
        try:
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".howoften-") as folder:
                draft = Path(folder, path.name)
                with draft.open("wb") as stream:
                    self.write(report, style, stream)
                draft.replace(path)
        except OSError as error:
            raise HowoftenError(f"{path} cannot be written: {error.strerror}.") from error

    def file_name(self, report: Report) -> str:
        rates = report.findings.rates
        words = re.findall(r"\w+", f"{'simulated ' * report.simulated}{rates.brand[:60]} report")
        return "-".join([*words, str(rates.span and rates.span.last)]) + self.extension


_OFFICE = "application/vnd.openxmlformats-officedocument"
FORMATS = (
    Format("PowerPoint", ".pptx", "deck", f"{_OFFICE}.presentationml.presentation"),
    Format("Web page", ".html", "webpage", "text/html"),
    Format("Excel", ".xlsx", "workbook", f"{_OFFICE}.spreadsheetml.sheet"),
)


def format_of(path: Path) -> Format:
    for each in FORMATS:
        if path.suffix.lower() == each.extension:
            return each
    advice = " For a PDF, print the .html file from a browser." * (path.suffix.lower() == ".pdf")
    raise HowoftenError(f"End the report's name in .pptx, .html or .xlsx.{advice}")
