"""What is on the screen, as one value that an address can hold."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated, Any, Literal, Self, get_origin

from pydantic import BaseModel, Field, ValidationError

from howoften.core.stats.periods import Period

Stretch = Literal["Last 7 days", "Last 28 days", "Last 90 days", "All time", "Custom"]
Comparison = Literal[
    "Previous period",
    "Week on week",
    "Month on month",
    "Last N days",
    "Around an event",
    "Custom",
]
EARLIEST, LATEST = date(1970, 1, 1), date(2199, 12, 31)
MOST_DAYS = 730
Day = Annotated[date, Field(ge=EARLIEST, le=LATEST)]
Address = Mapping[str, Sequence[str]]


class View(BaseModel, frozen=True):
    """Each field is a parameter of the address. It holds what was asked for, there or not."""

    project: str | None = None
    """Its name, for people. Only a link without an id is followed by name."""
    project_id: int | None = None
    brand: str | None = None
    """By default the project's own."""
    period: Stretch = "Last 28 days"
    dates: tuple[Day, ...] = ()
    """The ends of a custom period, like `before` and `after` in a custom comparison."""
    engine: tuple[str, ...] = ()
    market: tuple[str, ...] = ()
    topic: tuple[str, ...] = ()
    compare: Comparison = "Previous period"
    days: Annotated[int, Field(ge=1, le=MOST_DAYS)] = 14
    event: Day | None = None
    before: tuple[Day, ...] = ()
    after: tuple[Day, ...] = ()
    display: dict[str, tuple[str, ...]] = {}
    """Every other parameter: the pages' tabs and inputs, which `widgets.inputs` reads."""

    @classmethod
    def read(cls, address: Address) -> tuple[Self, list[str]]:
        """The view, and the parameters that it leaves out because they make no sense."""
        shared = {
            name: texts if get_origin(_SHARED[name].annotation) is tuple else texts[-1]
            for name, texts in address.items()
            if name in _SHARED and any(texts)
        }
        display = {name: texts for name, texts in address.items() if name not in _SHARED}
        try:
            return cls.model_validate({**shared, "display": display}), []
        except ValidationError as faults:
            unread = sorted({str(fault["loc"][0]) for fault in faults.errors()})
            rest = {name: texts for name, texts in address.items() if name not in unread}
            return cls.read(rest)[0], unread

    @property
    def address(self) -> dict[str, list[str]]:
        """Defaults are left out."""
        values = self.model_dump(exclude_defaults=True, exclude={"display"}) | self.display
        return {name: _texts(value) for name, value in values.items()}

    def changed(self, **changes: Any) -> Self:
        """With these parameters changed. `None` restores a default."""
        written = {name: _texts(value) for name, value in changes.items() if value is not None}
        kept = {name: texts for name, texts in self.address.items() if name not in changes}
        return self.read(kept | written)[0]


_SHARED = {name: field for name, field in View.model_fields.items() if name != "display"}


def period_of(ends: Sequence[date], usual: Period) -> Period:
    return Period(min(ends), max(ends)) if ends else usual


def _texts(value: object) -> list[str]:
    """An empty choice is written as an empty text, which tells it from no choice."""
    values = value if isinstance(value, list | tuple) else [value]
    return [str(each) for each in values] or [""]
