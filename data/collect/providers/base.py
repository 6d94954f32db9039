"""What the collector asks of a provider, and what it gets back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar, Literal, NamedTuple, TypedDict

from howoften.core.records import Source, Status

Json = dict[str, Any]


class Question(NamedTuple):
    key: str
    """Names one attempt at one run, for providers that refuse a repeat."""
    prompt: str
    engine: str
    market: str
    model: str | None = None
    brands: tuple[str, ...] = ()
    """The project's tracked brands. Only the simulated engine may look at them."""


class Reply(TypedDict, total=False):
    """The fields of a `RunRecord` that a provider's reply states."""

    key: str
    collected_at: datetime
    status: Status
    error: str | None
    answer: str | None
    entities: tuple[str, ...]
    citations: tuple[Source, ...] | None
    retrieved: tuple[Source, ...]
    model: str | None
    searched: bool | None
    abstained: bool | None
    cost: float | None
    payload: Any


class Ticket(NamedTuple):
    """The provider has taken the question, and will answer under this id."""

    id: str


FailureKind = Literal["key", "balance", "unreachable", "busy", "error", "rejected", "lost"]


@dataclass
class Failure(Exception):
    """A call that gave no reply. Only a `lost` one may have been billed.

    `key`, `balance`, `unreachable` and `busy` are not the question's fault, an `error` may pass,
    and a `rejected` question would be rejected again.
    """

    kind: FailureKind
    message: str
    retry_after: float | None = None


Outcome = Reply | Ticket | Failure


class Provider(ABC):
    """One vendor's API. An instance is shared between threads."""

    label: ClassVar[str]
    engines: ClassVar[Mapping[str, str | None]]
    """Each engine that it serves, with its default model where there is a choice."""
    key_variables: ClassVar[tuple[str, ...]] = ()
    label_model: ClassVar[str | None] = None
    """A cheap model for labelling answers, if it has one."""
    batch_size: ClassVar[int] = 1
    calls_at_once: ClassVar[int] = 4
    repeatable: ClassVar[bool] = False
    """Whether sending a batch again under its key is sure not to be billed again."""
    lists_countries: ClassVar[bool] = False
    simulated: ClassVar[bool] = False

    def __init__(self, key: str) -> None:
        self.key = key

    @classmethod
    @abstractmethod
    def request(cls, question: Question) -> Json:
        """What to send for a question. It is stored before it is sent."""

    @abstractmethod
    def send(self, batch_key: str, requests: Sequence[Json]) -> Sequence[Outcome]:
        """One outcome for each request. Raises `Failure` if the call fails as a whole."""

    def poll(self, ticket: Ticket) -> Reply | None:
        """The reply to a ticket, or `None` while there is none. Raises `Failure`."""
        raise NotImplementedError

    @classmethod
    @abstractmethod
    def conditions(cls, engine: str, market: str) -> Json:
        """What is known of how the engine is asked. Without a `location`, it cannot be set."""

    @classmethod
    def most_cost(cls, engine: str, model: str | None) -> float | None:
        """A generous bound on one request's cost, where that depends on the answer."""
        return None

    def countries(self, engine: str) -> set[str] | None:
        """The countries in which the engine can be asked, if the provider says."""
        return None
