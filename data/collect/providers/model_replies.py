"""Parsers for the model vendors' replies. Each gives the reply, and its usage if it states any."""

import re
from typing import Any

from howoften.core.prices import Usage
from howoften.core.records import Status
from howoften.data.collect.providers.base import Json, Reply
from howoften.data.collect.providers.loose_json import (
    at,
    inside,
    items,
    joined,
    number,
    sources,
    text,
)

MARKER = re.compile(r"\[(?:web:)?(\d+)\]")


def parse_openai(body: Json) -> tuple[Reply, Usage | None]:
    calls = items(body, "output", of="web_search_call")
    done = [call for call in calls if call.get("status") == "completed"]
    searches = number(body, "tool_usage", "web_search", "num_requests")
    if searches is None:  # Opening a page is not billed as a search.
        searches = sum(text(call, "action", "type") in ("search", None) for call in done)
    reply = _response(body) | Reply(
        retrieved=sources(inside(calls, "action", "sources")), searched=bool(done)
    )
    return reply, _usage(body, searches)


def parse_perplexity(body: Json) -> tuple[Reply, Usage | None]:
    reply = _response(body)
    found = items(body, "output", of="search_results")
    results = inside(found, "results")
    by_id = {str(result.get("id")): result for result in results}
    marked = [by_id[id_] for id_ in MARKER.findall(reply["answer"] or "") if id_ in by_id]
    counted = at(body, "usage", "tool_calls_details", "search_web")
    searches = number(counted, "invocation") or number(counted) or len(found)
    reply |= Reply(
        # With results but no markers, nothing shows which of them the answer drew on.
        citations=reply["citations"] or sources(marked) or (None if results else ()),
        retrieved=sources(results),
        searched=bool(searches),
        cost=number(body, "usage", "cost", "total_cost"),
    )
    return reply, _usage(body, searches)


def _response(body: Json) -> Reply:
    """What the two Responses APIs have in common."""
    messages = [
        each for each in items(body, "output", of="message") if each.get("phase") != "commentary"
    ]
    said = [
        joined(items(each, "content", of="output_text"))
        or joined(items(each, "content", of="refusal"), "refusal")
        for each in messages
    ]
    state = text(body, "status") or ("failed" if body.get("error") else "completed")
    cause = text(body, "error", "message") or text(body, "incomplete_details", "reason") or state
    return ended("\n\n".join(filter(None, said)), _STATES.get(state, "failed"), cause) | Reply(
        citations=sources(inside(inside(messages, "content"), "annotations", of="url_citation")),
        model=text(body, "model"),
        abstained=True if inside(messages, "content", of="refusal") else None,
    )


def parse_anthropic(body: Json) -> tuple[Reply, Usage | None]:
    """Reads one message, or the `turns` of an answer that was paused and taken up again."""
    turns = items(body, "turns") or [body]
    blocks = inside(turns, "content")
    results = [block for block in blocks if block.get("type") == "web_search_tool_result"]
    parts = _answer_blocks(blocks)
    answer, stop = joined(parts), text(turns[-1], "stop_reason") or "end_turn"
    if stop == "refusal":
        answer = answer.strip() or "[The model declined to answer.]"
    status: Status = "ok" if stop in ("end_turn", "stop_sequence", "refusal") else "truncated"
    # A search that failed has an error object in place of its list.
    worked = sum(isinstance(result.get("content"), list) for result in results)
    reply = ended(answer, status, stop) | Reply(
        citations=sources(inside(parts, "citations")),
        retrieved=sources(inside(results, "content")),
        model=text(turns[-1], "model"),
        searched=bool(worked),
        abstained=True if stop == "refusal" else None,
    )
    usages = [usage for turn in turns if (usage := _usage(turn, 0))]
    if len(usages) < len(turns):
        return reply, None
    billed = [number(turn, "usage", "server_tool_use", "web_search_requests") for turn in turns]
    tokens_in, tokens_out, _, written = map(sum, zip(*(each[:4] for each in usages), strict=True))
    searches = sum(each or 0.0 for each in billed) or worked
    return reply, Usage(tokens_in, tokens_out, searches, written)


def _answer_blocks(blocks: list[Json]) -> list[Json]:
    """The text blocks, less narration such as "Let me look that up" ahead of a search."""
    kept: list[Json] = []
    stretch: list[Json] = []
    for block in blocks:
        if block.get("type") == "text":
            stretch.append(block)
        elif block.get("type") == "server_tool_use":
            if inside(stretch, "citations"):  # It cites, so it is part of the answer.
                kept += [*stretch, {"text": "\n\n"}]
            stretch = []
    return kept + stretch or [block for block in blocks if block.get("type") == "text"]


def parse_gemini(body: Json) -> tuple[Reply, Usage | None]:
    outputs = items(body, "steps", of="model_output")
    parts = inside(outputs, "content", of="text")
    calls = items(body, "steps", of="google_search_call")
    asked = [at(call, "arguments", "queries") for call in calls]
    queries = {text(query) for each in asked if isinstance(each, list) for query in each} - {None}
    counts = [number(each, "count") or 0 for each in items(body, "usage", "grounding_tool_count")]
    searches = max(len(queries), sum(counts))
    errors = [*items(body, "errors"), *(at(each, "error") for each in (body, *outputs))]
    faults = "; ".join(filter(None, (text(e, "message") or text(e, "code") for e in errors)))
    # Faults are recorded beside a whole answer too, so only one without text has failed by them.
    state = text(body, "status") or "completed"
    status = "failed" if faults and not joined(parts) else _STATES.get(state, "failed")
    reply = ended(joined(parts), status, faults or state) | Reply(
        citations=sources(inside(parts, "annotations", of="url_citation")),
        model=text(body, "model"),
        searched=bool(searches or calls),
    )
    tokens_in, tokens_out, tools, thoughts = (
        number(body, "usage", f"total_{kind}_tokens")
        for kind in ("input", "output", "tool_use", "thought")
    )
    if tokens_in is None or tokens_out is None:
        return reply, None
    return reply, Usage(tokens_in + (tools or 0), tokens_out + (thoughts or 0), searches)


_STATES: dict[str, Status] = {
    "completed": "ok",
    "incomplete": "truncated",
    "requires_continuation": "truncated",
    "budget_exceeded": "truncated",
}


def ended(answer: str, status: Status, cause: str) -> Reply:
    if status == "ok":
        return Reply(answer=answer, status="ok" if answer.strip() else "empty")
    return Reply(answer=answer, status=status, error=cause)


def _usage(body: Any, searches: float) -> Usage | None:
    tokens_in = number(body, "usage", "input_tokens")
    tokens_out = number(body, "usage", "output_tokens")
    if tokens_in is None or tokens_out is None:
        return None
    usage, details = at(body, "usage"), at(body, "usage", "input_tokens_details")
    # OpenAI counts cached tokens among the input, and Anthropic beside it.
    beside = number(usage, "cache_creation_input_tokens") or 0
    written = number(details, "cache_write_tokens") or beside
    tokens_in += beside + (number(usage, "cache_read_input_tokens") or 0)
    # Those that are kept for hours cost twice as much as plain input, with both.
    kept = number(details, "cache_write_tokens_details", "ttl_12h_tokens")
    kept = kept or number(usage, "cache_creation", "ephemeral_1h_input_tokens") or 0
    tier = text(body, "service_tier")
    return Usage(tokens_in + kept, tokens_out, searches, max(written - kept, 0), tier)
