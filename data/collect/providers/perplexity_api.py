"""Perplexity's Agent API."""

from typing import Any, ClassVar

from howoften.core.engines import served_by
from howoften.data.collect.providers import model_provider
from howoften.data.collect.providers.base import Json, Question
from howoften.data.collect.providers.model_replies import parse_perplexity


class Perplexity(model_provider.ModelProvider):
    label = "Perplexity"
    vendor = "perplexity"
    engines: ClassVar = served_by(vendor)
    key_variables = ("PERPLEXITY_API_KEY",)
    calls_at_once = 1  # The lowest tier allows one request a second.
    read = staticmethod(parse_perplexity)

    def __init__(self, key: str, timeout: float | None = None) -> None:
        import perplexity

        super().__init__(key, timeout)
        self.client = perplexity.Perplexity(api_key=key, max_retries=0, timeout=self.timeout)

    @classmethod
    def request(cls, question: Question) -> Json:
        request: Json = {
            "model": question.model,
            "input": question.prompt,
            "max_output_tokens": model_provider.MOST_OUTPUT_TOKENS,
        }
        if cls.searches(question.engine):
            place = model_provider.user_location(question.market)
            request |= {
                "max_steps": model_provider.MOST_SEARCHES,
                "tools": [{"type": "web_search", "user_location": place}],
                "tool_choice": {"type": "web_search"},
            }
        return request

    def call(self, request: Json) -> Any:
        return self.client.responses.with_raw_response.create(**request).http_response.json()
