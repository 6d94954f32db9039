"""OpenAI's Responses API."""

from typing import Any, ClassVar

from howoften.core.engines import served_by
from howoften.data.collect.providers import model_provider
from howoften.data.collect.providers.base import Json, Question
from howoften.data.collect.providers.model_replies import parse_openai


class OpenAI(model_provider.ModelProvider):
    label = "OpenAI"
    vendor = "openai"
    engines: ClassVar = served_by(vendor)
    key_variables = ("OPENAI_API_KEY",)
    label_model = "gpt-6-luna"
    caches_unasked = True
    read = staticmethod(parse_openai)

    def __init__(self, key: str, timeout: float | None = None) -> None:
        import openai

        super().__init__(key, timeout)
        self.client = openai.OpenAI(api_key=key, max_retries=0, timeout=self.timeout)

    @classmethod
    def request(cls, question: Question) -> Json:
        request: Json = {
            "model": question.model,
            "input": question.prompt,
            "store": False,
            "max_output_tokens": model_provider.MOST_OUTPUT_TOKENS,
        }
        if cls.searches(question.engine):
            place = {"type": "approximate", **model_provider.user_location(question.market)}
            request |= {
                "tools": [{"type": "web_search", "user_location": place}],
                "tool_choice": "required",
                "max_tool_calls": model_provider.MOST_SEARCHES,
                "include": ["web_search_call.action.sources"],
            }
        return request

    def call(self, request: Json) -> Any:
        return self.client.responses.with_raw_response.create(**request).http_response.json()
