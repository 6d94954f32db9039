"""What changes between repeats."""

from typing import Annotated, get_args

from howoften.api.flags import BrandName, End, Engines, Flag, Markets, ProjectName, Start, Topics
from howoften.api.result import Result, Rows
from howoften.api.selection import check_choice, select
from howoften.core.records import Design
from howoften.core.stats.volatility.pairs import Rule
from howoften.dashboard.sentences.consistency import NOT_CORRECT
from howoften.dashboard.sentences.volatility import pattern_details, pattern_sentence
from howoften.dashboard.sentences.words import joined
from howoften.dashboard.tables.results import VOLATILITY, volatility_cells
from howoften.data.analysis import volatility as repeats


def volatility(
    brand: BrandName = None,
    *,
    pairs: Annotated[Rule, Flag("--pairs", "Which runs are compared.")] = "adjacent",
    design: Annotated[
        Design | None, Flag("--design", "Only pairs within a day (fixed) or across days.")
    ] = None,
    exact: Annotated[bool, Flag("--exact", "Compare every pair, even among thousands.")] = False,
    start: Start = None,
    end: End = None,
    engines: Engines = None,
    markets: Markets = None,
    topics: Topics = None,
    project: ProjectName = None,
) -> Result:
    """What changes between runs, within a day (fixed) and across days (rolling).

    Where there are thousands of pairs, a fixed sample is compared unless `exact` is set.
    """
    check_choice("pairing rule", pairs, get_args(Rule))
    designs = repeats.DESIGNS if design is None else (design,)
    check_choice("design", designs[0], repeats.DESIGNS)
    db, scope = select(project, brand, start, end, engines, markets, topics)
    found = repeats.volatility(db, scope, pairs, designs, exact)
    return Result(
        joined(pattern_sentence(found), pattern_details(found), NOT_CORRECT),
        f"Pairing rule: {found.rule}.",
        brand=found.brand,
        simulated=found.simulated,
        rule=found.rule,
        overall=Rows(VOLATILITY, found.table()),
        cells=Rows(volatility_cells(), found.cells),
    )
