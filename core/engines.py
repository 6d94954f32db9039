"""All that is known of each engine: its names, who collects it, and its usual price.

A consumer app and its maker's API answer differently, so they are different engines, and so is an
engine with web search turned off. So is each model that is asked through OpenRouter or a custom
server: `openrouter:MAKER/MODEL` and `custom:MODEL`.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

NO_SEARCH = "-no-search"
"""The ending of an engine that was asked with web search off."""

SIMULATED_ENGINE = "simulated"
GROUNDED = "gemini-api-grounded"
UNFORCED = "chatgpt" + NO_SEARCH
"""The app cannot be kept from searching. Here it is only left to decide for itself."""
NOT_FORCED = "not forced"
OPENROUTER, CUSTOM = "openrouter", "custom"


@dataclass(frozen=True)
class Price:
    usd: float | None
    """For one run. `None` is unknown, which is not the same as free."""
    dated: date | None
    note: str


class Engine(NamedTuple):
    label: str
    spellings: tuple[str, ...] = ()
    provider: str | None = None
    """Who collects its answers; `None` if they can only be imported."""
    asked_as: str | None = None
    """The default model or, for AnswerLine, the type of task."""
    price: Price | None = None
    """`None` keeps it off the Planner's list."""
    search_optional: bool = False
    """Whether its provider can also ask it with web search off."""


UNPRICED = Price(None, None, "No price known")
ESTIMATED = Price(None, None, "Worked out on the day, in `core.prices`")
_STARTER = Price(0.0006, date(2026, 9, 18), "AnswerLine, Starter tier")


ENGINES = {
    "chatgpt": Engine(
        "ChatGPT", ("OpenAI ChatGPT", "ChatGPT Search", "SearchGPT"),
        "answerline", "CHATGPT", _STARTER, search_optional=True,
    ),
    "gemini": Engine("Gemini", ("Google Gemini",), "answerline", "GEMINI", _STARTER),
    "copilot": Engine(
        "Copilot", ("Microsoft Copilot", "Bing Copilot", "MS Copilot"),
        "answerline", "COPILOT", UNPRICED,
    ),
    "ai-mode": Engine("Google AI Mode", (), "answerline", "AIMODE", UNPRICED),
    "ai-overview": Engine(
        "Google AI Overview", ("Google AI Overviews", "AI Overviews", "Google AIO", "AIO"),
        "answerline", "GOOGLE", UNPRICED,
    ),
    "claude": Engine("Claude", ("Claude.ai", "Anthropic Claude")),
    "perplexity": Engine("Perplexity", ("Perplexity AI",)),
    "openai-api": Engine(
        "OpenAI API", ("ChatGPT API", "GPT API"),
        "openai", "gpt-6.2-sol", ESTIMATED, search_optional=True,
    ),
    "anthropic-api": Engine(
        "Claude API", ("Anthropic API",), "anthropic",
        "claude-sonnet-5-5", ESTIMATED, search_optional=True,
    ),
    "perplexity-api": Engine(
        "Perplexity API", ("Sonar API",),
        "perplexity", "perplexity/sonar", ESTIMATED,
    ),
    "gemini-api": Engine(
        "Gemini API", ("Google Gemini API",), "google",
        "gemini-3.8-flash", ESTIMATED,
    ),
    GROUNDED: Engine("Gemini API (grounded)", (), "google", "gemini-3.8-flash"),
    "grok": Engine("Grok", ("xAI Grok",)),
    "deepseek": Engine("DeepSeek"),
    "meta-ai": Engine("Meta AI"),
    SIMULATED_ENGINE: Engine(
        "Simulated", (), "simulated", price=Price(0.0, None, "Simulated answers are free")
    ),
}  # fmt: skip
REAL_ENGINES = tuple(name for name in ENGINES if name != SIMULATED_ENGINE)
POPULAR_ON_OPENROUTER = (
    "openrouter:openai/gpt-6.2-sol",
    "openrouter:anthropic/claude-sonnet-5.5",
    "openrouter:google/gemini-3.8-flash-no-search",
    "openrouter:perplexity/sonar",
    "openrouter:x-ai/grok-4.7",
)
"""Offered beside the fixed engines, so that nobody has to know a model's name."""
_BY_MAKER = {
    "openai": "chatgpt",
    "anthropic": "claude",
    "google": "gemini",
    "microsoft": "copilot",
    "xai": "grok",
    "meta": "meta-ai",
}
"""A file that names only the maker does not say whether the app or the API answered. So it keeps
its own engine, which borrows the assistant's name."""
_CONSUMER_ENDING = re.compile(r"-(ui|app|web|scraper)$")
_NAMED_MODEL = re.compile(rf"(?i:({OPENROUTER}|{CUSTOM})):([\w~./][\w~./:@+-]*)", re.ASCII)
_UNFORCED_LABEL = f"ChatGPT (search {NOT_FORCED})"


class NamedModel(NamedTuple):
    provider: str | None
    model: str | None


def named_model(name: str) -> NamedModel:
    """The provider and model in an engine's name, if it is of that kind.

    >>> tuple(named_model("openrouter:x-ai/grok-4.7-no-search")), tuple(named_model("chatgpt"))
    (('openrouter', 'x-ai/grok-4.7'), (None, None))
    """
    found = _NAMED_MODEL.fullmatch(name.removesuffix(NO_SEARCH))
    return NamedModel(found[1].lower(), found[2]) if found else NamedModel(None, None)


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"[\s_()\[\],\-–—]+", "-", plain).strip("-.")


def _key(text: str) -> str:
    return _slug(text).replace("-", "")


_BY_SPELLING = {
    _key(spelling): name
    for name, engine in ENGINES.items()
    for spelling in (name, engine.label, *engine.spellings)
} | {_key(_UNFORCED_LABEL): UNFORCED}


@lru_cache(maxsize=1024)
def engine_name(text: str) -> str:
    """The name under which an engine is stored. An unknown engine is kept, in lower case.

    >>> [engine_name(e) for e in ("ChatGPT", "chatgpt-ui", "Google AI Overviews", "Claude (API)")]
    ['chatgpt', 'chatgpt', 'ai-overview', 'anthropic-api']
    >>> engine_name("OpenAI API (no search)"), engine_name("Le Chat")
    ('openai-api-no-search', 'le-chat')
    >>> engine_name("OpenRouter:Qwen/Qwen3.8-Flash"), engine_name("Custom:llama3:8b-q4_K_M")
    ('openrouter:qwen/qwen3.8-flash', 'custom:llama3:8b-q4_K_M')
    """
    if named := _NAMED_MODEL.fullmatch(text.strip()):
        # A server knows its model only as it is spelled.
        provider = named[1].lower()
        return f"{provider}:{named[2] if provider == CUSTOM else named[2].lower()}"
    slug = _slug(text)
    if slug.endswith(NO_SEARCH):
        return engine_name(slug.removesuffix(NO_SEARCH)) + NO_SEARCH
    known = _BY_SPELLING.get(_key(_CONSUMER_ENDING.sub("", slug)))
    return known or slug


@lru_cache(maxsize=1024)
def engine_in_keys(name: str) -> str:
    """An engine as the keys of imported runs hold it, in every release."""
    return _slug(name) if named_model(name).provider else name


def engine_label(name: str) -> str:
    """The name to show for an engine.

    >>> [engine_label(name) for name in ("chatgpt", "openai-api-no-search", "le-chat")]
    ['ChatGPT', 'OpenAI API (no search)', 'Le Chat']
    >>> [engine_label(name) for name in ("anthropic", "llama-3.3-70b")]
    ['Claude', 'llama-3.3-70b']
    >>> [engine_label(name) for name in ("openrouter:x-ai/grok-4.7-no-search", "custom:phi4")]
    ['grok-4.7 (OpenRouter, no search)', 'phi4 (custom server)']
    """
    provider, model = named_model(name)
    if model and provider == CUSTOM:
        return f"{name.partition(':')[2]} (custom server)"
    if model:
        return f"{model.split('/')[-1]} (OpenRouter{', no search' * name.endswith(NO_SEARCH)})"
    if name == UNFORCED:
        return _UNFORCED_LABEL
    if name.endswith(NO_SEARCH):
        return f"{engine_label(name.removesuffix(NO_SEARCH))} (no search)"
    if known := ENGINES.get(_BY_MAKER.get(name, name)):
        return known.label
    return name.replace("-", " ").title() if re.fullmatch("[a-z]+(-[a-z]+)*", name) else name


def engine_labels(names: Iterable[str]) -> dict[str, str]:
    """The labels of engines that are shown together, no two alike.

    >>> engine_labels(["chatgpt", "openai", "google"])
    {'chatgpt': 'ChatGPT', 'openai': 'ChatGPT (openai)', 'google': 'Gemini'}
    """
    labels = {name: engine_label(name) for name in names}
    uses = Counter(labels.values())
    return {
        name: f"{label} ({name})" if uses[label] > 1 and engine_name(label) != name else label
        for name, label in labels.items()
    }


def engine_among(text: str, stored: Iterable[str]) -> str:
    """The stored engine that someone means, who may have typed its label.

    >>> engine_among("Claude", ["anthropic"]), engine_among("Claude", ["anthropic", "claude"])
    ('anthropic', 'claude')
    """
    name, labels = engine_name(text), engine_labels(stored)
    shown_so = (each for each, label in labels.items() if engine_name(label) == name)
    return name if name in labels else next(shown_so, name)


def is_known_engine(text: str) -> bool:
    """Whether the text names an assistant, as opposed to a model or anything else.

    >>> is_known_engine("gemini-ui"), is_known_engine("gemini-2.5-flash")
    (True, False)
    """
    return engine_name(text).removesuffix(NO_SEARCH) in ENGINES


def is_api(name: str) -> bool:
    return "-api" in name or named_model(name).provider is not None


def asks_with_search(name: str) -> bool:
    """Whether the request turns web search on."""
    plain = name == "gemini-api" or named_model(name).provider == CUSTOM
    return not (plain or name.endswith(NO_SEARCH))


def is_grounded(name: str) -> bool:
    """Whether Google's own search grounds its answers, directly or through OpenRouter."""
    gemini = re.match("~?google/gemini", named_model(name).model or "")
    return name == GROUNDED or bool(gemini and asks_with_search(name))


def served_by(provider: str) -> dict[str, str | None]:
    """The engines that a provider collects, each with what it is asked as.

    >>> list(served_by("openai"))
    ['openai-api', 'openai-api-no-search']
    """
    served = {name: each for name, each in ENGINES.items() if each.provider == provider}
    served |= {name + NO_SEARCH: each for name, each in served.items() if each.search_optional}
    return {name: each.asked_as for name, each in served.items()}
