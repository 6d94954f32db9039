"""What a request on an engine is expected to cost, and what is set aside for it."""

import math

from howoften.core.engines import NO_SEARCH, engine_label
from howoften.core.errors import HowoftenError, Setting
from howoften.core.money import MOST_USD, dollars, from_usd, to_usd
from howoften.data.collect.providers.model_provider import ModelProvider, Usage
from howoften.data.collect.providers.registry import LABELLERS, provider_for
from howoften.data.store.collection_tables import Lane
from howoften.data.store.prices import check_price

_USUAL_ANSWER = Usage(50, 1000)
_USUAL_SEARCHED_ANSWER = Usage(20_000, 1000, 2)
_USUAL_LABELLING = Usage(1200, 600)


def answer_lane(engine: str, model: str | None, price: float | None) -> Lane:
    """`price` is the user's or the listed one. Without it, a known model's tokens give one."""
    provider = provider_for(engine)
    if model and provider.engines[engine] is None:
        raise HowoftenError(f"{engine_label(engine)} chooses its own model.")
    model = model or provider.engines[engine]
    if price is None and issubclass(provider, ModelProvider):
        usual = _USUAL_SEARCHED_ANSWER if provider.searches(engine) else _USUAL_ANSWER
        price = provider.cost(model, usual)
    return _lane(engine, model, price)


def label_lane(engine: str, model: str | None = None, price: float | None = None) -> Lane:
    provider = LABELLERS.get(engine)
    if provider is None or not issubclass(provider, ModelProvider):
        raise HowoftenError(f"Labels can come from {', '.join(LABELLERS)}, not from {engine}.")
    model = model or provider.label_model
    plain = engine + NO_SEARCH if provider.searches(engine) else engine
    lane = _lane(plain, model, provider.cost(model, _USUAL_LABELLING) if price is None else price)
    lane.labels = True
    return lane


def _lane(engine: str, model: str | None, price: float | None) -> Lane:
    provider = provider_for(engine)
    if price is None:
        raise HowoftenError(
            f"The price of an answer on {engine_label(engine)}{f' with {model}' if model else ''} "
            "is not known, and a cap cannot be kept without it.",
            Setting("price"),
        )
    check_price(price)
    most = provider.most_cost(engine, model)
    if price > MOST_USD or not (from_usd(price) or provider.simulated):
        raise HowoftenError(
            f"{engine_label(engine)} cannot cost ${price:g} an answer. Without its real price the "
            "cap would mean nothing.",
            Setting("price"),
        )
    return Lane(
        engine=engine,
        model=model,
        price=from_usd(price),
        reserve=from_usd(max(price, most or 0)),
        metered=most is not None,
    )


def cap_amount(cap: float) -> int:
    if not (math.isfinite(cap) and 0 <= cap <= MOST_USD):
        raise HowoftenError(f"A cap is in US dollars, from 0 to {MOST_USD:,}, not {cap:g}.")
    return from_usd(cap)


def check_cap_covers(cap: int, lane: Lane) -> None:
    if cap < lane.reserve:
        raise HowoftenError(
            f"A cap of {dollars(to_usd(cap))} does not cover one request to "
            f"{engine_label(lane.engine)}, which can cost {dollars(to_usd(lane.reserve))}."
        )
