"""What a report says, whatever form it goes out in. All its text is plain and unescaped."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from howoften.core.stats.intervals import Interval
from howoften.dashboard.palette import Mark
from howoften.dashboard.reports.analyses import Analyses

APPENDIX = "Appendix: the figures behind the findings"


class Tile(NamedTuple):
    """A large figure."""

    label: str
    figure: str
    detail: str
    mark: Mark | None = None


class ReportBar(NamedTuple):
    label: str
    value: float
    low: float
    high: float
    n: int
    text: str
    """The figures in words."""
    detail: str = ""
    """A quieter line under `text`."""
    place: str = ""
    """The engine and market, where `label` is a prompt."""
    mark: Mark | None = None
    """`None` is the report's colour."""
    strong: bool = False
    """The row to notice: our own brand, or a real change."""


@dataclass(frozen=True)
class Bars:
    heading: str
    rows: list[ReportBar]
    unit: Literal["rate", "points"] = "rate"
    """A share from 0 to 1, or a difference in percentage points."""

    @property
    def ticks(self) -> list[float]:
        if self.unit == "rate":
            return _rate_ticks(1 if self.rows[0].place else max(row.high for row in self.rows))
        widest = max(max(-row.low, row.high) for row in self.rows)
        end = next((end for end in (10, 20, 40, 60, 80) if widest <= end), 100)
        return [-end, -end / 2, 0, end / 2, end]


class Slot(NamedTuple):
    """One day, week or month of a trend."""

    label: str
    rate: Interval | None
    joined: bool = False
    """To the slot before it."""
    unfinished: bool = False
    flag: str = ""
    """The numbers of the events that fall in it."""


@dataclass(frozen=True)
class Trend:
    heading: str
    slots: list[Slot]

    @property
    def ticks(self) -> list[float]:
        return _rate_ticks(max(slot.rate.high for slot in self.slots if slot.rate))


def _rate_ticks(highest: float) -> list[float]:
    """From zero, so that a wobble does not look like a swing."""
    scales = range(0, 21, 5), range(0, 41, 10), range(0, 61, 20), range(0, 81, 20)
    ticks = next((each for each in scales if highest * 108 <= each[-1]), range(0, 101, 25))
    return [tick / 100 for tick in ticks]


class Item(NamedTuple):
    heading: str
    text: str
    source: str = ""
    """A quieter line, such as where a quotation comes from."""

    @property
    def quotation(self) -> bool:
        return bool(self.source) and self.text.startswith("“")


@dataclass(frozen=True)
class Prose:
    heading: str
    items: list[Item]


@dataclass(frozen=True)
class Panels:
    """Up to four blocks, two abreast."""

    blocks: list[Prose]


@dataclass(frozen=True)
class Listing:
    heading: str
    columns: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class ReportPage:
    """A slide, or a section of the web page."""

    name: str
    title: str
    """The finding."""
    dates: str
    main: Bars | Trend | Prose | Panels
    lead: str = ""
    tiles: list[Tile] = field(default_factory=list)
    side: list[Prose] = field(default_factory=list)
    footnote: str = ""
    method: str = ""
    """For the speaker's notes, and on request on the web page."""
    table: Listing | None = None
    """Everything of which the chart shows a few, on request on the web page."""
    appendix: bool = False
    """It holds statistics, and comes after the story."""

    @property
    def blocks(self) -> list[Prose]:
        """All its prose."""
        main = self.main
        own = main.blocks if isinstance(main, Panels) else [main] if isinstance(main, Prose) else []
        return [*own, *self.side]


class LeftOut(NamedTuple):
    """Why a section has no page."""

    reason: str


@dataclass(frozen=True)
class Report:
    title: str
    headline: str
    dates: str
    cover_lines: list[str]
    pages: list[ReportPage]
    left_out: list[str]
    """Why some of the chosen sections have no page."""
    analyses: Analyses
    """Every figure in full, for the workbook."""

    @property
    def method(self) -> ReportPage | None:
        return self.pages[-1] if "method" in self.analyses.sections else None

    @property
    def summary(self) -> ReportPage | None:
        return next((page for page in self.pages if page.name == "Summary"), None)

    @property
    def opening(self) -> str:
        """For the cover, which must not give another figure than the summary after it."""
        return self.summary.title if self.summary else self.headline

    @property
    def appendix_start(self) -> ReportPage | None:
        """The first page of statistics, where a story comes before it."""
        first = next((page for page in self.pages if page.appendix), None)
        return None if not self.pages or first is self.pages[0] else first

    @property
    def simulated(self) -> bool:
        return self.analyses.rates.simulated
