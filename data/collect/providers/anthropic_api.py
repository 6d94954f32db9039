"""Anthropic's Messages API."""

from typing import Any, ClassVar

from howoften.core.engines import served_by
from howoften.core.prices import Usage
from howoften.data.collect.providers import model_provider
from howoften.data.collect.providers.base import Failure, Json, Question, Reply
from howoften.data.collect.providers.model_replies import parse_anthropic

MOST_TURNS = 4
_TOKENS_A_SEARCH = 15_000


class Anthropic(model_provider.ModelProvider):
    label = "Anthropic"
    vendor = "anthropic"
    engines: ClassVar = served_by(vendor)
    key_variables = ("ANTHROPIC_API_KEY",)
    label_model = "claude-haiku-5-5"
    doubtful_countries = ("SG", "IE", "CY")
    # Each turn of a paused answer is billed for all that came before it.
    most_with_search = Usage(
        150_000, model_provider.MOST_OUTPUT_TOKENS, 2 * model_provider.MOST_SEARCHES
    )
    read = staticmethod(parse_anthropic)

    def __init__(self, key: str, timeout: float | None = None) -> None:
        import anthropic

        super().__init__(key, timeout)
        self.client = anthropic.Anthropic(api_key=key, max_retries=0, timeout=self.timeout)

    @classmethod
    def request(cls, question: Question) -> Json:
        request: Json = {
            "model": question.model,
            "max_tokens": model_provider.MOST_OUTPUT_TOKENS,
            "messages": [{"role": "user", "content": question.prompt}],
        }
        if cls.searches(question.engine):
            place = {"type": "approximate", **model_provider.user_location(question.market)}
            tool = {"type": "web_search_20250305", "name": "web_search"}
            request["tools"] = [
                {**tool, "max_uses": model_provider.MOST_SEARCHES, "user_location": place}
            ]
        return request

    def call(self, request: Json) -> Any:
        return self.client.messages.with_raw_response.create(**request).http_response.json()

    def ask(self, request: Json) -> Reply:
        turns = [self.fetch(request)]
        while turns[-1].get("stop_reason") == "pause_turn" and (room := self._room(turns)):
            paused = {"role": "assistant", "content": turns[-1].get("content")}
            request = {**request, "max_tokens": room, "messages": [*request["messages"], paused]}
            try:
                turns.append(self.fetch(request))
            except Failure as failure:  # The earlier turns are paid for, so they are kept.
                reply = self.priced({"turns": turns}, request["model"])
                cost = None if failure.kind == "lost" else reply.get("cost")
                return reply | Reply(error=failure.message, cost=cost)
        return self.priced(turns[0] if len(turns) == 1 else {"turns": turns}, request["model"])

    def _room(self, turns: list[Json]) -> int:
        """The output tokens left for another turn, or 0 if it might outrun the reservation."""
        used, last = (
            parse_anthropic(body)[1] or Usage(0, 0) for body in ({"turns": turns}, turns[-1])
        )
        next_input = (
            last.input_tokens + last.output_tokens + _TOKENS_A_SEARCH * model_provider.MOST_SEARCHES
        )
        most = self.most_with_search
        if len(turns) == MOST_TURNS or used.input_tokens + next_input > most.input_tokens:
            return 0
        return max(0, int(most.output_tokens - used.output_tokens))
