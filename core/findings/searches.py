"""The searches that an engine ran, where its reply tells."""

from collections.abc import Iterator
from typing import Any

_LISTS = frozenset({"queries", "webSearchQueries", "searchQueries", "search_queries"})
_CALLS = frozenset({"action", "input", "arguments"})
"""Only under these is a lone `query` a search. Elsewhere it is the prompt, echoed."""
_DEEPEST = 12


def searches_in(payload: Any) -> list[str]:
    """Each search once, in order.

    >>> searches_in({"query": "Best lock?", "output": [{"action": {"query": "bike  locks"}}]})
    ['bike locks']
    """
    tidied = (" ".join(each.split()) for each in _walk(payload, "", _DEEPEST))
    return list(dict.fromkeys(filter(None, tidied)))


def _walk(value: Any, under: str, depth: int) -> Iterator[str]:
    if isinstance(value, str) and under in _LISTS:
        yield value
    elif isinstance(value, list) and depth:
        for each in value:
            yield from _walk(each, under, depth - 1)
    elif isinstance(value, dict) and depth:
        for key, each in value.items():
            searched = key == "query" and under in _CALLS | _LISTS
            yield from _walk(each, "queries" if searched else key, depth - 1)
