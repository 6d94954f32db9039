"""The parser for Chat Completions, in which OpenRouter and most model servers reply."""

import re

from howoften.core.prices import Usage
from howoften.core.records import Source, Status
from howoften.data.collect.providers.base import Json, Reply
from howoften.data.collect.providers.loose_json import at, items, joined, number, sources, text
from howoften.data.collect.providers.model_replies import MARKER, ended

_STATES: dict[str, Status] = {
    "length": "truncated",
    "content_filter": "truncated",
    "tool_calls": "truncated",
    "error": "failed",
}
# Some servers leave a model's reasoning in its answer, at times without the opening tag.
_REASONING = re.compile(r"\A(?:.*?</think>|\s*<think>.*)", re.DOTALL)


def parse_chat(body: Json) -> tuple[Reply, Usage | None]:
    choice = next(iter(items(body, "choices")), {})
    message = at(choice, "message")
    content = text(message, "content") or joined(items(message, "content", of="text"))
    said, declined = _REASONING.sub("", content).strip(), text(message, "refusal")
    error = body.get("error") or choice.get("error")
    stop = "error" if error else text(choice, "finish_reason") or "stop"
    found = _links(body, message)
    searches = number(body, "usage", "server_tool_use_details", "web_search_requests")
    if searches is None:
        searches = number(body, "usage", "server_tool_use", "web_search_requests")
    cause = text(error, "message") or text(error) or stop
    reply = ended(said or declined or "", _STATES.get(stop, "ok"), cause) | Reply(
        # With results but no sign of their use, nothing shows which the answer drew on.
        citations=_cited(found, said) or (None if found else ()),
        retrieved=sources(found),
        model=text(body, "model"),
        searched=True if found or searches else None if searches is None else False,
        abstained=True if declined and not said else None,
        cost=_reported_cost(at(body, "usage")),
    )
    tokens_in = number(body, "usage", "prompt_tokens")
    tokens_out = number(body, "usage", "completion_tokens")
    if tokens_in is None or tokens_out is None:
        return reply, None
    written = number(body, "usage", "prompt_tokens_details", "cache_write_tokens") or 0
    return reply, Usage(tokens_in, tokens_out, searches or bool(found), written)


def _links(body: Json, message: object) -> list[Json]:
    """In the order that markers such as [2] count them."""
    noted = items(message, "annotations", of="url_citation")
    links = [at(each, "url_citation") or each for each in noted]
    listed = body.get("citations")
    bare = [{"url": url} for url in listed] if isinstance(listed, list) else []
    return [link for link in links or bare if text(link, "url")]


def _cited(links: list[Json], answer: str) -> tuple[Source, ...]:
    """OpenRouter lists mere search results as citations too, but gives them an empty span."""
    marked = set(MARKER.findall(answer))
    return sources(
        link
        for place, link in enumerate(links, 1)
        if number(link, "end_index") != 0 or link["url"] in answer or str(place) in marked
    )


def _reported_cost(usage: object) -> float | None:
    cost = number(usage, "cost")
    if cost is None:
        return number(usage, "cost", "total_cost")
    if not at(usage, "is_byok"):
        return cost
    # With the user's own key at the vendor, `cost` is OpenRouter's fee alone.
    upstream = number(usage, "cost_details", "upstream_inference_cost")
    return None if upstream is None else cost + upstream
