"""A run as it enters and leaves the store, whatever produced it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

Status = Literal["ok", "failed", "empty", "truncated", "no_overview"]
"""Every status but `ok` is excluded from rates and counted apart."""
Design = Literal["fixed", "rolling"]
Recommendation = Literal["positive", "qualified", "neutral", "negative"]
Sentiment = Literal["positive", "neutral", "negative"]
LabelSource = Literal["review", "imported", "model", "rules"]
"""Where a label came from, strongest first."""

RECOMMENDED: frozenset[Recommendation] = frozenset({"positive", "qualified"})

Progress = Callable[[float], object]
"""Told the finished share of long work, from 0 to 1."""


def no_progress(share: float) -> None:
    pass


class Source(NamedTuple):
    """A link as the engine gave it."""

    url: str
    title: str | None = None
    domain: str | None = None
    """The publisher, where the provider names it beside a redirect link."""
    resolved_url: str | None = None
    """Where a redirect link leads, if known."""


class BrandLabel(NamedTuple):
    """What a file or a model says of one brand in one answer."""

    brand: str
    recommendation: Recommendation | None = None
    sentiment: Sentiment | None = None
    rank: int | None = None
    """Its place in the answer, where the file states one that its list does not show."""


class Correction(NamedTuple):
    """A person's review of one brand in one answer. `None` leaves a value as scored."""

    brand: str
    named: bool | None = None
    recommendation: Recommendation | None = None
    sentiment: Sentiment | None = None
    abstained: bool | None = None
    note: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class RunRecord:
    """One collected answer."""

    key: str
    """Identity within a project, at most 64 characters: a key seen before is a duplicate."""
    prompt: str
    engine: str
    market: str
    collected_at: datetime | date
    """A time without a zone is read in the project's; a plain date stays that date."""
    answer: str | None = None
    brands: tuple[str, ...] | None = None
    """The imported list, in order. Empty names nobody; `None` means there was no list."""
    entities: tuple[str, ...] = ()
    """Names that the provider itself marked in the answer."""
    citations: tuple[Source, ...] | None = None
    """Empty cites nothing; `None` means citations were not recorded."""
    retrieved: tuple[Source, ...] = ()
    """Pages that a search returned, whether cited or not."""
    status: Status = "ok"
    error: str | None = None
    model: str | None = None
    topic: str | None = None
    design: Design | None = None
    conditions: Mapping[str, Any] = field(default_factory=dict)
    """Where known: surface, search, account state, locale, device."""
    searched: bool | None = None
    cost: float | None = None
    """In US dollars; `None` is unknown, not free."""
    payload: Any = None
    """The provider's reply, as JSON values."""
    labels: tuple[BrandLabel, ...] = ()
    abstained: bool | None = None
    model_labels: tuple[BrandLabel, ...] | None = None
    """`None` until a model has labelled the answer."""
    corrections: tuple[Correction, ...] = ()
    simulated: bool = False
