"""What a request on an engine is expected to cost, and what is set aside for it."""

import math
from datetime import datetime

from howoften.core.engines import CUSTOM, NO_SEARCH, engine_label, named_model
from howoften.core.errors import HowoftenError, Setting
from howoften.core.money import MOST_USD, dollars, from_usd, to_usd
from howoften.core.prices import Usage, cost, usual_usage
from howoften.data.collect.providers.model_provider import ModelProvider
from howoften.data.collect.providers.registry import LABELLERS, default_model, provider_for
from howoften.data.store.collection_tables import Lane
from howoften.data.store.prices import check_price

_USUAL_LABELLING = Usage(1200, 600)


def answer_lane(engine: str, model: str | None, price: float | None) -> Lane:
    """`price` is the user's or the listed one. Without it, a known model's tokens give one."""
    provider = provider_for(engine)
    model = _model_for(engine, model) or default_model(engine)
    if price is None and issubclass(provider, ModelProvider):
        price = provider.cost(model, usual_usage(engine))
    return _lane(engine, model, price)


def label_lane(engine: str, model: str | None = None, price: float | None = None) -> Lane:
    named = named_model(engine).model
    provider = provider_for(engine) if named else LABELLERS.get(engine)
    if provider is None or not issubclass(provider, ModelProvider):
        raise HowoftenError(
            f"Labels can come from {', '.join(LABELLERS)} or another model on OpenRouter or a "
            f"custom server, not from {engine}."
        )
    model = _model_for(engine, model) or named or provider.label_model
    plain = engine + NO_SEARCH if provider.searches(engine) else engine
    lane = _lane(plain, model, provider.cost(model, _USUAL_LABELLING) if price is None else price)
    lane.labels = True
    return lane


def reprice(lane: Lane, last_used: datetime) -> None:
    """Follow today's token prices, which may have changed since the study began."""
    provider = provider_for(lane.engine)
    if not (lane.metered and issubclass(provider, ModelProvider)):
        return
    lane.reserve = max(lane.reserve, from_usd(provider.most_cost(lane.engine, lane.model) or 0))
    usual = _USUAL_LABELLING if lane.labels else usual_usage(lane.engine)
    listed_then = cost(provider.vendor, lane.model, usual, last_used.date())
    if listed_then and from_usd(listed_then) == lane.price:  # Any other price is the user's.
        lane.price = from_usd(provider.cost(lane.model, usual) or listed_then)


def _model_for(engine: str, model: str | None) -> str | None:
    if model and default_model(engine) is None:
        raise HowoftenError(f"{engine_label(engine)} chooses its own model.")
    if model and named_model(engine).model not in (None, model):
        raise HowoftenError(f"{engine} names its model. Another model is another engine.")
    return model


def _lane(engine: str, model: str | None, price: float | None) -> Lane:
    provider, named = provider_for(engine), named_model(engine)
    provider.check_engine(engine)
    if price is None:
        which = f" with {model}" if model and not named.model else ""
        free = " A server of your own may cost 0." * (named.provider == CUSTOM)
        raise HowoftenError(
            f"The price of an answer on {engine_label(engine)}{which} "
            f"is not known, and a cap cannot be kept without it.{free}",
            Setting("price"),
        )
    check_price(price)
    most = provider.most_cost(engine, model, price)
    # OpenRouter is told the most that it may charge, so a wrong 0 is refused there.
    if price > MOST_USD or not (from_usd(price) or provider.simulated or named.model):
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
