"""Which provider serves which engine."""

from typing import TypeVar

from howoften.core.engines import CUSTOM, OPENROUTER, engine_label, named_model
from howoften.core.errors import HowoftenError
from howoften.data.collect.keys import key_of
from howoften.data.collect.providers.answerline_api import AnswerLine
from howoften.data.collect.providers.anthropic_api import Anthropic
from howoften.data.collect.providers.base import Provider
from howoften.data.collect.providers.chat_api import CustomServer, OpenRouter
from howoften.data.collect.providers.gemini_api import Gemini
from howoften.data.collect.providers.openai_api import OpenAI
from howoften.data.collect.providers.perplexity_api import Perplexity
from howoften.data.collect.providers.simulated import Simulated

P = TypeVar("P", bound=Provider)

PROVIDERS: list[type[Provider]] = [
    AnswerLine, OpenAI, Anthropic, Gemini, OpenRouter, Perplexity, CustomServer, Simulated,
]  # fmt: skip
ENGINES = {engine: provider for provider in PROVIDERS for engine in provider.engines}
"""Those with a fixed name. Any model on OpenRouter or a custom server is an engine too."""
LABELLERS = {
    next(iter(each.engines), f"{each.prefix}:{each.label_model}"): each
    for each in PROVIDERS
    if each.label_model
}
"""The engines that are offered for labelling answers."""
_BY_PREFIX = {each.prefix: each for each in PROVIDERS if each.prefix}


def is_served(engine: str) -> bool:
    return engine in ENGINES or named_model(engine).provider is not None


def provider_for(engine: str) -> type[Provider]:
    if not is_served(engine):
        raise HowoftenError(
            f'No provider serves the engine "{engine_label(engine)}". Choose from: '
            f"{', '.join(ENGINES)}, or name a model as {OPENROUTER}:MAKER/MODEL or {CUSTOM}:MODEL."
        )
    return ENGINES.get(engine) or _BY_PREFIX[named_model(engine).provider or ""]


def default_model(engine: str) -> str | None:
    """The model that is asked unless the user names another; `None` where there is no choice."""
    return named_model(engine).model or provider_for(engine).engines[engine]


def connect(kind: type[P], timeout: float | None = None) -> P:
    """A client with the provider's key. Nothing is sent yet."""
    key = key_of(kind)
    try:
        return kind(key, timeout)
    except Exception as error:
        raise HowoftenError(
            f"The {kind.label} client cannot start ({type(error).__name__}). "
            "Check its base URL and any proxy settings."
        ) from None
