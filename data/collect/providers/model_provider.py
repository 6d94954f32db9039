"""What the model vendors' APIs share: one call an answer, priced by its tokens and searches."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from howoften.core.engines import NO_SEARCH
from howoften.core.markets import market_label
from howoften.data.collect.providers.base import Failure, Json, Outcome, Provider, Question, Reply
from howoften.data.collect.providers.failures import explained

TIMEOUT_SECONDS = 300
MOST_SEARCHES = 3
MOST_OUTPUT_TOKENS = 8000
MOST_PROMPT_TOKENS = 20_000


class Usage(NamedTuple):
    input_tokens: float
    output_tokens: float
    searches: float = 0


class ModelProvider(Provider):
    vendor: ClassVar[str]
    """Its id in genai-prices, and in `core.engines`."""
    most_with_search: ClassVar[Usage] = Usage(60_000, MOST_OUTPUT_TOKENS, MOST_SEARCHES)
    """Pages that a search brings are billed as input, and no API puts a limit on them."""

    def __init__(self, key: str, timeout: float | None = None) -> None:
        super().__init__(key)
        self.timeout = timeout or TIMEOUT_SECONDS

    @classmethod
    def plain_request(cls, prompt: str) -> Json:
        """A question to its cheap model, with no web search."""
        engine = next(iter(cls.engines)) + NO_SEARCH
        return cls.request(Question("", prompt, engine, "US", cls.label_model))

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
        return body

    def priced(self, body: Json, asked_model: str) -> Reply:
        reply, usage = self.read(body)
        if reply.get("cost") is None and usage:
            costs = (self.cost(model, usage) for model in (reply.get("model"), asked_model))
            reply["cost"] = next((cost for cost in costs if cost is not None), None)
        return reply | Reply(payload=body)

    @classmethod
    def cost(cls, model: str | None, usage: Usage) -> float | None:
        """US dollars by the table that ships with genai-prices; `None` for a model it lacks."""
        import genai_prices

        counted = genai_prices.Usage(
            input_tokens=int(usage.input_tokens),
            output_tokens=int(usage.output_tokens),
            web_searches=int(usage.searches),
        )
        try:
            price = genai_prices.calc_price(counted, model or "", provider_id=cls.vendor)
        except LookupError:
            return None
        return float(price.total_price)

    @classmethod
    def searches(cls, engine: str) -> bool:
        return not engine.endswith(NO_SEARCH)

    @classmethod
    def most_cost(cls, engine: str, model: str | None) -> float | None:
        plain = Usage(MOST_PROMPT_TOKENS, MOST_OUTPUT_TOKENS)
        return cls.cost(model, cls.most_with_search if cls.searches(engine) else plain)

    @classmethod
    def conditions(cls, engine: str, market: str) -> Json:
        search = cls.searches(engine)
        place = {"location": market} if search else {}
        return {"surface": "api", "provider": cls.label, "search": search, **place}


def user_location(market: str) -> Json:
    """A market as the search tools take it."""
    country, _, state = market.partition("-")
    region = {"region": market_label(market).removesuffix(", US")} if state else {}
    return {"country": country, **region}
