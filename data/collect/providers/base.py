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
    most_usd: float | None = None
    """What is set aside for it, for a provider that can be held to that."""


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


FailureKind = Literal[
    "key", "balance", "account", "unreachable", "busy", "error", "market", "rejected", "lost"
]
STOPS = ("key", "balance", "account")
"""Refusals that every request would meet, until the user puts something right."""


@dataclass
class Failure(Exception):
    """A call that gave no reply. Only a `lost` one may have been billed.

    The `STOPS`, `unreachable` and `busy` are not the question's fault, and an `error` may pass. A
    `rejected` question would be rejected again, and after `market` so would any from that place.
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
    prefix: ClassVar[str | None] = None
    """With one, it serves any engine named `PREFIX:MODEL` instead."""
    key_variables: ClassVar[tuple[str, ...]] = ()
    address_variable: ClassVar[str | None] = None
    """Set if the user must say where it is. Its key is then optional."""
    label_model: ClassVar[str | None] = None
    """A cheap model for labelling answers, if it has one."""
    batch_size: ClassVar[int] = 1
    calls_at_once: ClassVar[int] = 4
    repeatable: ClassVar[bool] = False
    """Whether sending a batch again under its key is sure not to be billed again."""
    lists_countries: ClassVar[bool] = False
    doubtful_countries: ClassVar[tuple[str, ...]] = ()
    """Those from which it is reported to refuse a search, where it publishes no list."""
    simulated: ClassVar[bool] = False

    def __init__(self, key: str, timeout: float | None = None) -> None:
        self.key = key

    @classmethod
    def address(cls) -> str | None:
        """Where requests go, unless its SDK decides."""
        return None

    @classmethod
    def check_engine(cls, engine: str) -> None:
        """Refuse an engine whose name shows that it cannot be asked."""
        return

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
    def as_asked(cls, engine: str, reply: Reply) -> Reply:
        """A reply, with what follows from how its engine was asked."""
        return reply

    def check(self) -> str:
        """Make one cheap request, and say in a sentence that it worked. Raises `Failure`."""
        raise NotImplementedError

    def remedy(self, said: str) -> str:
        """What to do about an `account` failure in these words."""
        return f"Check the model's name, and the account's settings with {self.label}."

    @classmethod
    def most_cost(cls, engine: str, model: str | None, price: float = 0) -> float | None:
        """A generous bound on one request's cost, where that depends on the answer."""
        return None

    def countries(self, engine: str) -> set[str] | None:
        """The countries in which the engine can be asked, if the provider says."""
        return None
