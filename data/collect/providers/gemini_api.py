"""Google's Gemini Interactions API."""

import os
from typing import Any, ClassVar

from howoften.core.engines import served_by
from howoften.core.prices import Usage
from howoften.data.collect.providers import model_provider
from howoften.data.collect.providers.base import Json, Question
from howoften.data.collect.providers.model_replies import parse_gemini

GROUNDING_NOTICE = (
    "Google's terms for Grounding with Google Search appear to forbid storing or analysing "
    "grounded answers and collecting their links, which is what a study does. Read "
    "ai.google.dev/gemini-api/terms and take legal advice before you turn it on."
)


class Gemini(model_provider.ModelProvider):
    label = "Gemini"
    vendor = "google"
    engines: ClassVar = served_by(vendor)
    key_variables = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    label_model = "gemini-3.8-flash"
    # The model chooses how many queries to make, and each is billed.
    most_with_search = Usage(60_000, model_provider.MOST_OUTPUT_TOKENS, 15)
    read = staticmethod(parse_gemini)

    def __init__(self, key: str, timeout: float | None = None) -> None:
        from google import genai

        super().__init__(key, timeout)
        options = genai.types.HttpOptions(
            # Without it the SDK reads its own GOOGLE_GEMINI_BASE_URL.
            base_url=os.environ.get("GEMINI_BASE_URL"),
            timeout=int(self.timeout * 1000),
            retry_options=genai.types.HttpRetryOptions(attempts=1),
        )
        self.client = genai.Client(api_key=key, vertexai=False, http_options=options)

    @classmethod
    def conditions(cls, engine: str, market: str) -> Json:
        return {"surface": "api", "provider": cls.label, "search": cls.searches(engine)}

    @classmethod
    def request(cls, question: Question) -> Json:
        return {
            "model": question.model,
            "input": question.prompt,
            "store": False,
            "generation_config": {"max_output_tokens": model_provider.MOST_OUTPUT_TOKENS},
            **({"tools": [{"type": "google_search"}]} if cls.searches(question.engine) else {}),
        }

    def call(self, request: Json) -> Any:
        # A continuation would be another billed call.
        raw: Any = self.client.interactions.with_raw_response
        return raw.create(**request, automatic_continuation=False).http_response.json()
