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
from howoften.dashboard.reports.style import LOGO_MEGABYTES, read_colour, read_logo, saved_style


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
    project: ProjectName = None,
) -> Result:
    """Write a .pptx, .html or .xlsx report.

    Rates cover `start` to `end`; without those, the `after` period if it is given, or else all
    runs. `logo` and `colour` replace those saved on the Report page, for this report only.
    """
    path = Path(out).expanduser()
    form, periods, chosen = format_of(path), read_periods(before, after), _sections(sections)
    if periods and start is None and end is None:
        start, end = periods.after.first, periods.after.last
    db, scope = select(project, brand, start, end, engines, markets, topics)
    style = saved_style(db, scope.project_id)
    if colour is not None:
        style = replace(style, colour=read_colour(colour))
    if logo is not None:
        style = replace(style, logo=_logo(Path(logo).expanduser()))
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


def _logo(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return read_logo(file.read(LOGO_MEGABYTES * 2**20 + 1))
    except OSError as error:
        raise HowoftenError(f"The logo {path} cannot be read: {error.strerror}.") from error
