"""What tokens and searches cost on a given day, by the table that ships with genai-prices."""

from datetime import UTC, date, datetime
from functools import cache
from typing import NamedTuple

from howoften.core.engines import (
    ENGINES,
    ESTIMATED,
    NO_SEARCH,
    OPENROUTER,
    UNPRICED,
    Price,
    asks_with_search,
    named_model,
)


class Usage(NamedTuple):
    input_tokens: float
    output_tokens: float
    searches: float = 0
    cache_writes: float = 0
    """Those of the input tokens that were written to a cache, which costs more."""
    tier: str | None = None
    """The service tier that answered, which an account can set without being asked."""


USUAL_ANSWER = Usage(50, 1300)
USUAL_SEARCHED_ANSWER = Usage(20_000, 1000, 2)


def cost(vendor: str | None, model: str | None, usage: Usage, day: date) -> float | None:
    """US dollars, with no discount for caching; `None` for a model that the table lacks."""
    import genai_prices

    if not (vendor and model):
        return None

    def priced(**counts: float) -> genai_prices.types.PriceCalculation:
        counts |= {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
        return genai_prices.calc_price(
            genai_prices.Usage(**{name: int(count) for name, count in counts.items()}),
            model,
            provider_id=vendor,
            genai_request_timestamp=datetime(day.year, day.month, day.day, tzinfo=UTC),
            price_context={"service_tier": usage.tier} if usage.tier else None,
        )

    try:
        plain = priced(web_searches=usage.searches)
    except LookupError:  # OpenRouter's list lags behind the makers', whose prices it passes on.
        maker, _, name = model.partition("/")
        return cost(maker, name, usage, day) if vendor == OPENROUTER else None
    written = min(usage.cache_writes, usage.input_tokens)
    cached = priced(web_searches=usage.searches, cache_write_tokens=written)
    # The table gives some models no search fee, though their vendor charges one.
    unlisted = 0 if getattr(plain.model_price, "web_searches_kcount", None) else usage.searches
    fees = unlisted and unlisted * search_fee(vendor, day)
    return float(max(plain.total_price, cached.total_price)) + fees


def search_fee(vendor: str, day: date) -> float:
    """For one search on the vendor's default model. OpenRouter passes on the vendors' fees."""
    import genai_prices

    usual = next(
        (each for each in ENGINES.values() if each.provider == vendor), ENGINES["openai-api"]
    )
    fee = genai_prices.calc_price(
        genai_prices.Usage(web_searches=1),
        usual.asked_as or "",
        provider_id=usual.provider,
        genai_request_timestamp=datetime(day.year, day.month, day.day, tzinfo=UTC),
    )
    return float(fee.total_price)


def usual_usage(engine: str) -> Usage:
    return USUAL_SEARCHED_ANSWER if asks_with_search(engine) else USUAL_ANSWER


def default_price(engine: str, day: date) -> Price:
    """What one answer is expected to cost, unless the user knows better.

    >>> [default_price("gemini-api", date(year, 1, 1)).usd for year in (2026, 2027)]
    [0.0049125, 0.009825]
    """
    if (listed := ENGINES.get(engine)) and listed.price not in (ESTIMATED, None):
        return listed.price or UNPRICED
    vendor, model = named_model(engine)
    if known := ENGINES.get(engine.removesuffix(NO_SEARCH)):
        vendor, model = known.provider, known.asked_as
    usage = usual_usage(engine)
    if (usd := cost(vendor, model, usage, day)) is None:
        return UNPRICED
    searches = f"{usage.searches:g} searches" if usage.searches else "no search"
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return Price(round(usd, 9), day, f"Estimate for {model}: {searches}, {tokens}")


def default_prices(day: date) -> dict[str, Price]:
    """Those of the engines on the Planner's list."""
    return {name: default_price(name, day) for name, each in ENGINES.items() if each.price}


@cache
def listed_models(vendor: str) -> tuple[str, ...]:
    """The ids of the vendor's models that have a price and are not withdrawn."""
    from genai_prices.data_snapshot import get_snapshot

    models = get_snapshot().find_provider(None, vendor, None).models
    return tuple(each.id for each in models if not each.deprecated)
