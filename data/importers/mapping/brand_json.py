"""The brands in JSON: names, objects, or names that lead to their aliases; together or by role."""

from collections.abc import Iterator
from typing import Any

from howoften.data.importers.fields import name_key, name_words
from howoften.data.importers.formats.table import Row
from howoften.data.importers.mapping.brand_columns import NAME, OWN, RIVAL, role_in

_NAME_WORDS = {*NAME.split(), *OWN.split(), *RIVAL.split(), "display", "tracked"}


def brand_rows(value: Any, role: Row | None = None) -> Iterator[Row]:
    role = role or {}
    if isinstance(value, str):
        yield role | {"brand": value}
    elif isinstance(value, list):
        for item in value:
            yield from brand_rows(item, role)
    elif isinstance(value, dict):
        yield from _in_object(value, role)


def _in_object(value: Row, role: Row) -> Iterator[Row]:
    groups = {key: item for key, item in value.items() if _is_group(key, item)}
    rest = {key: item for key, item in value.items() if key not in groups}
    name = next((key for key, item in rest.items() if isinstance(item, str) and _names(key)), None)
    if not role and any(map(role_in, groups)):  # What stands beside the rivals is the own brand.
        role = {"role": "own"}
    if name and (role or not groups):  # Beside a list of all brands, a name is the list's.
        yield role | {"brand": rest.pop(name)} | rest
    elif not groups:
        for key, item in rest.items():
            details = item if isinstance(item, dict) else {"aliases": item}
            if any(map(_names, details)):
                yield from _in_object(details, role)
            else:
                yield role | {"brand": key} | details
    for key, item in groups.items():
        stated = role_in(key)
        own_or_rival = {"role": "competitor" if stated else "own"}
        yield from brand_rows(item, role if stated is None else own_or_rival)


def _names(key: str) -> bool:
    """Whether a key is made only of words for a brand, as `clientName` and `competitors` are."""
    rest = name_key(key).replace("companies", "company")
    for word in sorted(name_words(key) & _NAME_WORDS, key=len, reverse=True):
        rest = rest.replace(word, "")
    return rest in ("", "s")


def _is_group(key: str, item: Any) -> bool:
    if isinstance(item, dict) and name_key(key) == "aliases":
        return True
    wraps = name_key(key) in ("data", "items", "rows", "records", "results")
    return isinstance(item, dict | list) and (wraps or _names(key))
