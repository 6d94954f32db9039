"""Trying a key, or a custom server, with one cheap request."""

from typing import NamedTuple

from howoften.core.errors import HowoftenError
from howoften.data.collect.providers.base import STOPS, Failure, Provider
from howoften.data.collect.providers.chat_api import CustomServer
from howoften.data.collect.providers.registry import connect

SECONDS_TO_WAIT = 30


class KeyCheck(NamedTuple):
    works: bool | None
    """`None` if the provider's trouble kept it from saying."""
    sentence: str


def check_key(kind: type[Provider]) -> KeyCheck:
    try:
        return KeyCheck(True, connect(kind, SECONDS_TO_WAIT).check())
    except HowoftenError as error:
        return KeyCheck(False, str(error))
    except Failure as failure:
        if failure.kind in STOPS:
            return KeyCheck(False, failure.message)
        cause = f"{kind.label} gave no readable reply." if failure.kind == "lost" else ""
        advice = "Try again in a moment."
        if failure.kind == "unreachable":
            address = "its address, and that it is running"
            advice = f"Check {address if kind.address_variable else 'your connection'}."
        return KeyCheck(None, f"{cause or failure.message} {advice}")


def custom_models() -> list[str]:
    """The models that the custom server lists. It is given only a moment, since a form waits."""
    try:
        return connect(CustomServer, 3).models()
    except Failure as failure:
        raise HowoftenError(failure.message) from None
