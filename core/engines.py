"""One name for an engine, however it was spelt.

A consumer app and its maker's API answer differently, so they are different engines, and so is an
engine with web search turned off.
"""

import re
import unicodedata
from functools import lru_cache

NO_SEARCH = "-no-search"
"""The ending of an engine that was asked with web search off."""

# Name: the label, then other spellings.
_ENGINES = {
    "chatgpt": ("ChatGPT", "OpenAI ChatGPT", "ChatGPT Search", "SearchGPT"),
    "gemini": ("Gemini", "Google Gemini"),
    "copilot": ("Copilot", "Microsoft Copilot", "Bing Copilot", "MS Copilot"),
    "ai-mode": ("Google AI Mode",),
    "ai-overview": (
        "Google AI Overview",
        "Google AI Overviews",
        "AI Overviews",
        "Google AIO",
        "AIO",
    ),
    "claude": ("Claude", "Claude.ai", "Anthropic Claude"),
    "perplexity": ("Perplexity", "Perplexity AI"),
    "openai-api": ("OpenAI API", "ChatGPT API", "GPT API"),
    "anthropic-api": ("Anthropic API", "Claude API"),
    "perplexity-api": ("Perplexity API", "Sonar API"),
    "gemini-api": ("Gemini API", "Google Gemini API"),
    "gemini-api-grounded": ("Gemini API (grounded)",),
    "grok": ("Grok", "xAI Grok"),
    "deepseek": ("DeepSeek",),
    "meta-ai": ("Meta AI",),
    "simulated": ("Simulated",),
}
ENGINES = tuple(name for name in _ENGINES if name != "simulated")
"""The real engines known by name."""
_CONSUMER_ENDING = re.compile(r"-(ui|app|web|scraper)$")


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"[\s_()\[\],\-–—]+", "-", plain).strip("-.")


def _key(text: str) -> str:
    return _slug(text).replace("-", "")


_BY_SPELLING = {_key(s): name for name, spellings in _ENGINES.items() for s in (name, *spellings)}


@lru_cache(maxsize=1024)
def engine_name(text: str) -> str:
    """The name under which an engine is stored. An unknown engine is kept, in lower case.

    >>> [engine_name(e) for e in ("ChatGPT", "chatgpt-ui", "Google AI Overviews", "Claude (API)")]
    ['chatgpt', 'chatgpt', 'ai-overview', 'anthropic-api']
    >>> engine_name("OpenAI API (no search)"), engine_name("Le Chat")
    ('openai-api-no-search', 'le-chat')
    """
    slug = _slug(text)
    if slug.endswith(NO_SEARCH):
        return engine_name(slug.removesuffix(NO_SEARCH)) + NO_SEARCH
    known = _BY_SPELLING.get(_key(_CONSUMER_ENDING.sub("", slug)))
    return known or slug


def engine_label(name: str) -> str:
    """The name to show for an engine.

    >>> [engine_label(name) for name in ("chatgpt", "openai-api-no-search", "le-chat")]
    ['ChatGPT', 'OpenAI API (no search)', 'le-chat']
    """
    if name.endswith(NO_SEARCH):
        return f"{engine_label(name.removesuffix(NO_SEARCH))} (no search)"
    return _ENGINES[name][0] if name in _ENGINES else name


def is_known_engine(text: str) -> bool:
    """Whether the text names an assistant, as opposed to a model or anything else.

    >>> is_known_engine("gemini-ui"), is_known_engine("gemini-2.5-flash")
    (True, False)
    """
    return engine_name(text).removesuffix(NO_SEARCH) in _ENGINES
