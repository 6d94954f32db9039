"""OpenRouter, and any other server that speaks OpenAI's Chat Completions. A model is an engine."""

import os
import re
from typing import Any, ClassVar

from howoften.core import prices
from howoften.core.engines import CUSTOM, OPENROUTER, named_model
from howoften.core.errors import HowoftenError
from howoften.core.prices import Usage
from howoften.data.collect import keys
from howoften.data.collect.providers import model_provider
from howoften.data.collect.providers.base import Failure, Json, Question, Reply
from howoften.data.collect.providers.chat_replies import parse_chat
from howoften.data.collect.providers.failures import explained
from howoften.data.collect.providers.loose_json import items, text
from howoften.data.collect.providers.model_provider import MOST_OUTPUT_TOKENS, MOST_SEARCHES

_LOCATED = re.compile(r"~?(anthropic/|perplexity/|x-ai/|openai/(?!gpt-(3|4(?!\.1)|oss)|chatgpt))")
"""The models that search with their vendor's own tool. OpenRouter's stand-in takes no location."""
_ROOM_OVER_LIST = 2
"""OpenRouter has several hosts for a model, at different prices."""
_ROOM_OVER_TYPED = 16
"""A typed price is for a usual answer, and the longest has several times its tokens."""


class ChatProvider(model_provider.ModelProvider):
    engines: ClassVar = {}
    headers: ClassVar[Json] = {}
    read = staticmethod(parse_chat)

    def __init__(self, key: str, timeout: float | None = None) -> None:
        import openai

        super().__init__(key, timeout)
        # Left to itself, the SDK would send this server what the user has set up for OpenAI.
        theirs = re.findall(r"(?m)^\s*(.+?)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
        headers: dict[str, Any] = dict.fromkeys(
            ("OpenAI-Organization", "OpenAI-Project", *theirs), openai.omit
        )
        self.client = openai.OpenAI(
            api_key=key or "none",
            base_url=self.address(),
            max_retries=0,
            timeout=self.timeout,
            default_headers=headers | {"Authorization": f"Bearer {key or 'none'}", **self.headers},
        )

    def post(self, request: Json) -> Any:
        """The HTTP response. The SDK knows neither OpenRouter's tools nor its routing."""
        raw: Any = self.client.chat.completions.with_raw_response
        asked = {name: request[name] for name in ("model", "messages")}
        return raw.create(**asked, extra_body=request).http_response


class OpenRouter(ChatProvider):
    label = "OpenRouter"
    vendor = prefix = OPENROUTER
    key_variables = ("OPENROUTER_API_KEY",)
    label_model = "openai/gpt-6-luna"
    # A cache would give the same answer again, where a study needs a new one each time.
    headers: ClassVar = {"X-OpenRouter-Cache": "false"}

    @classmethod
    def address(cls) -> str:
        return os.environ.get("OPENROUTER_BASE_URL") or "https://openrouter.ai/api/v1"

    @classmethod
    def check_engine(cls, engine: str) -> None:
        model = named_model(engine).model or ""
        if "/" not in model:
            raise HowoftenError(
                f'OpenRouter names a model with its maker, as in "{cls.label_model}", '
                f'so it has no "{model}".'
            )
        if re.search(r"^~?perplexity/|:online", model) and not cls.searches(engine):
            raise HowoftenError(f"{model} always searches the web, so that cannot be turned off.")

    @classmethod
    def conditions(cls, engine: str, market: str) -> Json:
        conditions = super().conditions(engine, market)
        if not _LOCATED.match(named_model(engine).model or ""):
            conditions.pop("location", None)
        return conditions

    @classmethod
    def as_asked(cls, engine: str, reply: Reply) -> Reply:
        unsearched = not (cls.searches(engine) or reply.get("searched"))
        return reply | Reply(searched=False) if unsearched else reply

    @classmethod
    def most_cost(cls, engine: str, model: str | None, price: float = 0) -> float:
        """It holds for any model, since the request refuses token prices that would pass it."""
        most, usual = cls.most_usage(engine), prices.usual_usage(engine)
        listed = cls.cost(model, most._replace(searches=0)) or 0
        above_list = price - (cls.cost(model, usual) or 0)
        tokens = max(_ROOM_OVER_LIST * listed, _ROOM_OVER_TYPED * above_list)
        return tokens + cls._search_fees(most)

    @classmethod
    def _search_fees(cls, usage: Usage) -> float:
        return usage.searches * prices.search_fee(OPENROUTER, model_provider.today())

    @classmethod
    def request(cls, question: Question) -> Json:
        request: Json = {
            "model": question.model,
            "messages": [{"role": "user", "content": question.prompt}],
            "max_tokens": MOST_OUTPUT_TOKENS,
        }
        most = cls.most_usage(question.engine)
        if most.searches:
            limits: Json = {"engine": "native", "max_uses": MOST_SEARCHES}
            if "location" in cls.conditions(question.engine, question.market):
                place = model_provider.user_location(question.market)
                limits["user_location"] = {"type": "approximate", **place}
            request["tools"] = [{"type": "openrouter:web_search", "parameters": limits}]
            request["max_tool_calls"] = MOST_SEARCHES
        else:  # A token is a byte or more, and the chat's frame adds a few.
            sent = len(question.prompt.encode(errors="replace")) + 200
            most = most._replace(input_tokens=min(sent, most.input_tokens))
        if question.most_usd is not None:
            # Half of what is set aside is for each kind of token, priced by the million.
            half = max(question.most_usd - cls._search_fees(most), 0) / 2 * 1e6
            ceiling = {"prompt": half / most.input_tokens, "completion": half / most.output_tokens}
            request["provider"] = {"max_price": {k: round(v, 6) for k, v in ceiling.items()}}
        return request

    def call(self, request: Json) -> Any:
        response = self.post(request)
        if response.headers.get("X-OpenRouter-Cache-Status", "").upper() == "HIT":
            raise Failure("account", "OpenRouter repeats a stored answer. Turn off its caching.")
        return response.json()

    def remedy(self, said: str) -> str:
        if "price" in said.lower():
            return "The model costs more than was set aside. Give a higher price for an answer."
        return super().remedy(said)


class CustomServer(ChatProvider):
    """Nothing is known of its prices, its search or its place."""

    label = "Custom server"
    vendor = None
    prefix = CUSTOM
    key_variables = ("OPENAI_COMPATIBLE_API_KEY",)
    address_variable = "OPENAI_COMPATIBLE_BASE_URL"
    calls_at_once = 1
    """A local one answers in turn, and each answer shows what the next may cost."""
    most_output_tokens = 4000
    """A server refuses a limit beyond its model's context."""

    @classmethod
    def address(cls) -> str:
        return keys.address_of(cls)

    @classmethod
    def conditions(cls, engine: str, market: str) -> Json:
        return {"surface": "api", "provider": cls.label}

    @classmethod
    def request(cls, question: Question) -> Json:
        return {
            "model": question.model,
            "messages": [{"role": "user", "content": question.prompt}],
            "max_tokens": cls.most_output_tokens,
        }

    def call(self, request: Json) -> Any:
        return self.post(request).json()

    def models(self) -> list[str]:
        """The ids of the models that it lists, less those that write no text."""
        with explained(self):
            listing = self.client.models.with_raw_response.list()
            ids = [text(each, "id") for each in items(listing.http_response.json(), "data")]
        return [each for each in ids if each and not re.search("embed|whisper|rerank", each)]

    def cheap_model(self) -> str:
        if not (models := self.models()):
            raise Failure("account", f"{self.label} answers, but lists no model.")
        return models[0]

    def check(self) -> str:
        models = self.models()
        listed = f"Its models include {', '.join(models[:3])}" if models else "It lists no model"
        return f"The server answers. {listed}."

    def remedy(self, said: str) -> str:
        return "Check the model's name, and the server's address, which usually ends in /v1."
