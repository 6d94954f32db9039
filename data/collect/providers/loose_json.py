"""Reading replies in which any field may be missing, null or of another type."""

from collections.abc import Iterable
from typing import Any

from howoften.core.records import Source
from howoften.data.collect.providers.base import Json


def at(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def text(value: Any, *path: str) -> str | None:
    found = at(value, *path)
    return found if isinstance(found, str) and found else None


def number(value: Any, *path: str) -> float | None:
    found = at(value, *path)
    return found if type(found) in (int, float) and 0 <= found < 1e9 else None


def items(value: Any, *path: str, of: str | None = None) -> list[Json]:
    """The objects in a list; with `of`, only those of that `type`."""
    found = at(value, *path)
    listed = found if isinstance(found, list) else []
    return [each for each in listed if isinstance(each, dict) and of in (None, each.get("type"))]


def inside(parents: Iterable[Any], *path: str, of: str | None = None) -> list[Json]:
    """`items` of several parents, in order."""
    return [each for parent in parents for each in items(parent, *path, of=of)]


def joined(parts: Iterable[Json], name: str = "text") -> str:
    return "".join(text(part, name) or "" for part in parts)


def sources(links: Iterable[Json]) -> tuple[Source, ...]:
    """Each link once, in order."""
    found: dict[str, Source] = {}
    for link in links:
        if url := text(link, "url"):
            title = text(link, "title") or text(link, "label")
            found.setdefault(url, Source(url, title, text(link, "domain")))
    return tuple(found.values())
