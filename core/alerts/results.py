"""An alert, and the facts of each kind: all that its sentences need, as they stood when raised.

The facts are stored as JSON, so a field that is added later needs a default.
"""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from howoften.core.records import Design
from howoften.core.stats.intervals import Interval
from howoften.core.stats.model_changes import ModelChange
from howoften.core.stats.periods import Period, Periods
from howoften.core.stats.volatility.metrics import Metric

Kind = Literal["drop", "rise", "overtaken", "silent", "model", "threshold", "cap", "provider"]

HOLDUP_KINDS: tuple[Kind, ...] = ("cap", "provider")
"""They come from the studies, and not from the answers."""
AGENCY_KINDS: tuple[Kind, ...] = (*HOLDUP_KINDS, "threshold")
"""They speak of the agency's money, accounts and people, so a client never sees them."""
BY_URGENCY: tuple[Kind, ...] = (
    "provider",
    "cap",
    "drop",
    "overtaken",
    "silent",
    "threshold",
    "rise",
    "model",
)


@dataclass(frozen=True)
class Moved:
    """The rate of an engine, market, topic, prompt, rival or site, before and after."""

    name: str
    before: float
    after: float


@dataclass(frozen=True)
class Cause:
    """Where a move came from, and what went with it."""

    began: date | None = None
    grouping: str | None = None
    source: Moved | None = None
    """The engine, market or topic that carries the move, if one does."""
    prompts: tuple[Moved, ...] = ()
    rivals: tuple[Moved, ...] = ()
    """Those that went the other way."""
    sites: tuple[Moved, ...] = ()
    new_model: ModelChange | None = None


@dataclass(frozen=True)
class Since:
    """The headline on the latest days after an alert was raised. Each check renews it."""

    period: Period
    rate: Interval


@dataclass(frozen=True)
class Step:
    """The headline fell or rose, on the cells that were asked in both periods."""

    brand: str
    periods: Periods
    before: Interval
    after: Interval
    cause: Cause = Cause()
    since: Since | None = None
    form: Literal["step"] = "step"


@dataclass(frozen=True)
class LostCell:
    cell_id: int
    prompt: str
    engine: str
    market: str
    before: Interval
    after: Interval


@dataclass(frozen=True)
class Lost:
    """A `drop` of single prompts on single engines, too few to move the headline."""

    brand: str
    periods: Periods
    cells: tuple[LostCell, ...]
    cause: Cause = Cause()
    form: Literal["lost"] = "lost"


@dataclass(frozen=True)
class Overtaken:
    brand: str
    rival: str
    periods: Periods
    """The brand led in the first, and the rival leads in the second."""
    own_before: Interval
    own_after: Interval
    rival_before: Interval
    rival_after: Interval
    form: Literal["overtaken"] = "overtaken"


@dataclass(frozen=True)
class Silence:
    engine: str
    """Empty for an outage of them all."""
    last: date
    """Its last day with an answer."""
    missed: int
    """How many of its usual days had gone by since."""
    by_clock: bool = False
    """They were counted up to the day of the check, and not to the project's latest run."""
    form: Literal["silent"] = "silent"


@dataclass(frozen=True)
class NewModel:
    change: ModelChange
    form: Literal["model"] = "model"


@dataclass(frozen=True)
class Breach:
    """A team's own limit on a volatility metric was passed."""

    brand: str
    metric: Metric
    design: Design
    direction: str
    limit: float
    owner: str
    consequence: str
    period: Period
    figure: Interval
    """`n` counts pairs."""
    form: Literal["threshold"] = "threshold"


@dataclass(frozen=True)
class Cap:
    study: str
    spent: float
    """In US dollars, like `cap`."""
    cap: float
    reached: bool
    """Or else it is nearly used up, and will end a study that repeats."""
    renews: date | None = None
    """For a monthly cap, the day on which collecting starts again by itself."""
    form: Literal["cap"] = "cap"


@dataclass(frozen=True)
class ProviderTrouble:
    study: str
    engines: tuple[str, ...]
    cause: str
    """The kind of trouble."""
    about: str
    """The engine or the provider that has it. Empty if nothing is collecting at all."""
    message: str
    form: Literal["provider"] = "provider"


Facts = Step | Lost | Overtaken | Silence | NewModel | Breach | Cap | ProviderTrouble


@dataclass(frozen=True)
class Alert:
    facts: Facts
    raised: date
    """The day whose answers showed it or, for what the clock shows, the day of the check."""
    ended: date | None = None
    """The day on which the figure returned, or a newer alert took its place."""
    dismissed: bool = False
    simulated: bool = False
    id: int | None = None
    """`None`, like the two below, in a replay."""
    project_id: int | None = None
    stored_at: datetime | None = None

    @property
    def kind(self) -> Kind:
        match facts := self.facts:
            case Step():
                return "drop" if facts.after.value < facts.before.value else "rise"
            case Lost():
                return "drop"
        return facts.form

    @property
    def key(self) -> str:
        """What it is about. A project has one alert in force, dismissed or not, for each key."""
        return key_of(self.facts)

    @property
    def brand(self) -> str | None:
        """`None` for what concerns the whole project."""
        facts = self.facts
        return facts.brand if isinstance(facts, Step | Lost | Overtaken | Breach) else None

    @property
    def engine(self) -> str | None:
        """The one engine that it concerns, or that a move came from."""
        match facts := self.facts:
            case Silence():
                return facts.engine or None
            case ProviderTrouble(engines=[engine]):
                return engine
            case NewModel():
                return facts.change.engine
            case Step(cause=Cause(grouping="engine", source=Moved(name=engine))):
                return engine
            case Lost() if len({cell.engine for cell in facts.cells}) == 1:
                return facts.cells[0].engine
        return None

    @property
    def is_open(self) -> bool:
        return self.ended is None and not self.dismissed

    @property
    def needs_attention(self) -> bool:
        """A rise and a new model are only news."""
        return self.kind not in ("rise", "model")

    @property
    def urgency(self) -> tuple[int, int]:
        """Sorts the most urgent first and, within a kind, the newest."""
        return BY_URGENCY.index(self.kind), -self.raised.toordinal()


def key_of(facts: Facts) -> str:
    about: tuple[object, ...]
    match facts:
        case Step():
            about = (facts.brand,)
        case Lost():
            about = facts.brand, facts.cells[0].cell_id
        case Overtaken():
            about = facts.brand, facts.rival
        case Silence():
            about = (facts.engine,)
        case NewModel():
            about = (facts.change.engine,)
        case Breach():
            about = facts.brand, facts.metric, facts.design, facts.direction, facts.limit
        case Cap():
            about = facts.study, facts.cap, facts.reached, facts.renews
        case ProviderTrouble():
            about = facts.about, facts.cause
    return "\t".join(map(str, (facts.form, *about)))
