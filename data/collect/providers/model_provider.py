"""What the model vendors' APIs share: one call an answer, priced by its tokens and searches."""

from abc import abstractmethod
from collections.abc import Sequence
from datetime import date
from typing import Any, ClassVar

from howoften.core import prices
from howoften.core.engines import NO_SEARCH, asks_with_search
from howoften.core.markets import market_label
from howoften.core.money import dollars
from howoften.core.prices import Usage
from howoften.data.collect.providers.base import (
    STOPS,
    Failure,
    Json,
    Outcome,
    Provider,
    Question,
    Reply,
)
from howoften.data.collect.providers.failures import error_in, explained, refusal
from howoften.data.collect.providers.loose_json import at, number
from howoften.data.store import tables

TIMEOUT_SECONDS = 300
MOST_SEARCHES = 3
MOST_OUTPUT_TOKENS = 8000
MOST_PROMPT_TOKENS = 20_000


class ModelProvider(Provider):
    vendor: ClassVar[str | None]
    """Its id in genai-prices, and in `core.engines`."""
    most_with_search: ClassVar[Usage] = Usage(60_000, MOST_OUTPUT_TOKENS, MOST_SEARCHES)
    """Pages that a search brings are billed as input, and no API puts a limit on them."""
    caches_unasked: ClassVar[bool] = False
    """Whether any input may be written to a cache, and billed as that."""

    def __init__(self, key: str, timeout: float | None = None) -> None:
        super().__init__(key)
        self.timeout = timeout or TIMEOUT_SECONDS

    @abstractmethod
    def call(self, request: Json) -> Any:
        """Make the SDK call, with its retries off, and give the reply's JSON."""

    @abstractmethod
    def read(self, body: Json) -> tuple[Reply, Usage | None]:
        """The provider's parser."""

    def send(self, batch_key: str, requests: Sequence[Json]) -> Sequence[Outcome]:
        return [self.ask(request) for request in requests]

    def ask(self, request: Json) -> Reply:
        return self.priced(self.fetch(request), request["model"])

    def fetch(self, request: Json) -> Json:
        with explained(self):
            body = self.call(request)
        if not isinstance(body, dict):
            raise Failure("lost", f"{self.label}'s reply could not be read.")
        # A refusal can come with status 200. With nothing used, it was not billed.
        if (error := error_in(body)) and not any(map(number, _values(at(body, "usage")))):
            code = number(error, "code") or 0
            failure = refusal(self, int(code) if code >= 400 else 400, body, {})
            if failure.kind in (*STOPS, "busy", "market"):
                raise failure
        return body

    def cheap_model(self) -> str | None:
        return self.label_model or next(iter(self.engines.values()))

    def ask_plainly(self, prompt: str) -> Reply:
        """Ask its cheap model, with no web search."""
        return self.ask(self.request(Question("", prompt, NO_SEARCH, "US", self.cheap_model())))

    def check(self) -> str:
        # A free request, such as for its list of models, would not show an empty balance.
        reply = self.ask_plainly("Reply with the word OK.")
        if reply.get("status") in ("failed", "empty"):
            raise Failure("error", f"{self.label} took the key, but gave no answer.")
        cost = reply.get("cost")
        spent = dollars(cost) if cost and cost >= 0.01 else "less than a cent"
        return "The key works." if cost is None else f"The key works. The test cost {spent}."

    def priced(self, body: Json, asked_model: str) -> Reply:
        reply, usage = self.read(body)
        if reply.get("cost") is None and usage:
            costs = (self.cost(model, usage) for model in (reply.get("model"), asked_model))
            reply["cost"] = next((cost for cost in costs if cost is not None), None)
        return reply | Reply(payload=body)

    @classmethod
    def cost(cls, model: str | None, usage: Usage) -> float | None:
        """US dollars at today's prices; `None` for a model whose prices are not known."""
        return prices.cost(cls.vendor, model, usage, today())

    searches = staticmethod(asks_with_search)

    @classmethod
    def most_usage(cls, engine: str) -> Usage:
        plain = Usage(MOST_PROMPT_TOKENS, MOST_OUTPUT_TOKENS)
        return cls.most_with_search if cls.searches(engine) else plain

    @classmethod
    def most_cost(cls, engine: str, model: str | None, price: float = 0) -> float | None:
        most = cls.most_usage(engine)
        return cls.cost(model, most._replace(cache_writes=most.input_tokens * cls.caches_unasked))

    @classmethod
    def conditions(cls, engine: str, market: str) -> Json:
        search = cls.searches(engine)
        place = {"location": market} if search else {}
        return {"surface": "api", "provider": cls.label, "search": search, **place}


def today() -> date:
    return tables.now().date()


def _values(usage: Any) -> list[Any]:
    return list(usage.values()) if isinstance(usage, dict) else []


def user_location(market: str) -> Json:
    """A market as the search tools take it."""
    country, _, state = market.partition("-")
    region = {"region": market_label(market).removesuffix(", US")} if state else {}
    return {"country": country, **region}
