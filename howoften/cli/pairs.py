"""Repeated options of the form `KEY=VALUE`."""

from collections.abc import Mapping
from typing import Any

from howoften.api.flags import Flag
from howoften.core.errors import HowoftenError


def read_pairs(typed: list[str], flag: Flag, others: Mapping[str, Any]) -> Any:
    name = flag.usage.split()[0]
    if name == "--model":
        engines = [*(others["engines"] or ()), *(others.get("add_engines") or ())]
        return _by_engine(typed, engines[0] if len(engines) == 1 else None, name)
    if name == "--price":
        try:
            usd = {engine: float(value) for engine, value in _by_engine(typed, "", name).items()}
        except ValueError:
            raise HowoftenError("Write --price as 0.002, or as copilot=0.002.") from None
        return usd.get("", usd)
    pairs: dict[str, str] = {}
    for pair in typed:
        key, equals, value = pair.partition("=")
        if not equals:
            raise HowoftenError(f"Write {flag.usage}, not “{pair}”.")
        if pairs.setdefault(key.strip(), value) != value:
            raise HowoftenError(f"{name} names {key} twice.")
    return pairs


def _by_engine(typed: list[str], default: str | None, flag: str) -> dict[str, str]:
    """A value given alone goes to `default`, where there is one."""
    pairs = [each.rpartition("=") for each in typed]
    if all(engine for engine, _, _ in pairs):
        return {engine: value for engine, _, value in pairs}
    if default is None or len(pairs) > 1:
        raise HowoftenError(f"Say which engine each {flag} is for, as in {flag} ENGINE=VALUE.")
    return {default: pairs[0][2]}
