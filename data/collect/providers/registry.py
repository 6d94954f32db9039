"""Which provider serves which engine."""

from howoften.core.engines import engine_label
from howoften.core.errors import HowoftenError
from howoften.data.collect.providers.answerline_api import AnswerLine
from howoften.data.collect.providers.anthropic_api import Anthropic
from howoften.data.collect.providers.base import Provider
from howoften.data.collect.providers.gemini_api import Gemini
from howoften.data.collect.providers.openai_api import OpenAI
from howoften.data.collect.providers.perplexity_api import Perplexity
from howoften.data.collect.providers.simulated import Simulated

PROVIDERS: list[type[Provider]] = [AnswerLine, OpenAI, Anthropic, Perplexity, Gemini, Simulated]
ENGINES = {engine: provider for provider in PROVIDERS for engine in provider.engines}
LABELLERS = {next(iter(each.engines)): each for each in PROVIDERS if each.label_model}
"""The engines that can label answers."""


def provider_for(engine: str) -> type[Provider]:
    if engine not in ENGINES:
        raise HowoftenError(
            f'No provider serves the engine "{engine_label(engine)}". '
            f"Choose from: {', '.join(ENGINES)}."
        )
    return ENGINES[engine]
