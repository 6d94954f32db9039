"""A report as one HTML file that loads nothing, runs nothing, and prints well."""

from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import BinaryIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from howoften.dashboard.escaping import printable
from howoften.dashboard.reports.content import APPENDIX, Report
from howoften.dashboard.reports.style import Style
from howoften.dashboard.sentences.words import SIMULATED, rate_text


def report_html(report: Report, style: Style) -> str:
    logo = style.logo and b64encode(style.logo).decode()
    return printable(web_template("report.html.j2").render(report=report, style=style, logo=logo))


def write(report: Report, style: Style, out: BinaryIO) -> None:
    out.write(report_html(report, style).encode())


@cache
def web_template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(APPENDIX=APPENDIX, SIMULATED=SIMULATED, rate_text=rate_text)
    return environment.get_template(name)
