"""A report for a client: a deck, a web page or a workbook."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from howoften.api.flags import (
    After,
    Before,
    BrandName,
    End,
    Engines,
    FilePath,
    Flag,
    Markets,
    Names,
    ProjectName,
    Start,
    Topics,
)
from howoften.api.result import Result
from howoften.api.selection import as_tuple, check_choice, read_periods, select
from howoften.core.errors import HowoftenError
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.compose import compose
from howoften.dashboard.reports.formats import format_of
from howoften.dashboard.reports.sections.registry import SECTIONS
from howoften.dashboard.reports.style import (
    LOGO_MEGABYTES,
    TEMPLATE_MEGABYTES,
    read_colour,
    read_logo,
    saved_style,
    saved_template,
)


def report(
    brand: BrandName = None,
    *,
    out: Annotated[FilePath, Flag("--out FILE", "Ending in .pptx, .html or .xlsx.")],
    before: Before = None,
    after: After = None,
    start: Start = None,
    end: End = None,
    engines: Engines = None,
    markets: Markets = None,
    topics: Topics = None,
    sections: Annotated[
        Names, Flag("--section NAME", f"Only these: {', '.join(SECTIONS)}.")
    ] = None,
    comment: Annotated[str, Flag("--comment TEXT", "Your own words.")] = "",
    logo: Annotated[FilePath | None, Flag("--logo FILE", "A PNG or JPEG.")] = None,
    colour: Annotated[str | None, Flag("--colour HEX", "Like 0b6e4f.")] = None,
    template: Annotated[
        FilePath | None, Flag("--template FILE", "A .pptx or .potx to build the deck on.")
    ] = None,
    project: ProjectName = None,
) -> Result:
    """Write a .pptx, .html or .xlsx report.

    Rates cover `start` to `end`; without those, the `after` period if it is given, or else all
    runs. `logo`, `colour` and `template` replace those saved on the Report page, for this report
    only.
    """
    path = Path(out).expanduser()
    form, periods, chosen = format_of(path), read_periods(before, after), _sections(sections)
    if template is not None and form.extension != ".pptx":
        raise HowoftenError("A template is for a deck, so end the report's name in .pptx.")
    if periods and start is None and end is None:
        start, end = periods.after.first, periods.after.last
    db, scope = select(project, brand, start, end, engines, markets, topics)
    style = saved_style(db, scope.project_id)
    if colour is not None:
        style = replace(style, colour=read_colour(colour))
    if logo is not None:
        style = replace(style, logo=read_logo(_read("logo", logo, LOGO_MEGABYTES)))
    if template is not None:
        style = replace(style, template=_read("template", template, TEMPLATE_MEGABYTES))
    elif saved := saved_template(db, scope.project_id):
        style = replace(style, template=saved.data)
    made = compose(Analyses(db, scope, periods, chosen), comment)
    form.save(made, style, path)
    compared = made.analyses.periods
    return Result(
        " ".join([f"Wrote {path}.", made.headline, *made.left_out]),
        brand=made.analyses.rates.brand,
        simulated=made.simulated,
        out=path,
        dates=str(made.analyses.rates.span),
        before=compared and str(compared.before),
        after=compared and str(compared.after),
        left_out=made.left_out,
    )


def _sections(names: Names) -> tuple[str, ...]:
    chosen = tuple("-".join(name.lower().split()) for name in as_tuple(names))
    for name in chosen:
        check_choice("section", name, SECTIONS)
    return chosen or tuple(SECTIONS)


def _read(what: str, file_path: FilePath, megabytes: int) -> bytes:
    """Up to a byte past the limit, which is enough to refuse it."""
    path = Path(file_path).expanduser()
    try:
        with path.open("rb") as file:
            return file.read(megabytes * 2**20 + 1)
    except OSError as error:
        raise HowoftenError(f"The {what} {path} cannot be read: {error.strerror}.") from error
