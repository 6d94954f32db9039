"""Which sources an answer itself ties to which of its words. Nothing is guessed."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from howoften.core.reading.layout import Layout
from howoften.core.reading.links import sources_of
from howoften.core.reading.passages import sentences
from howoften.core.records import RunRecord, Source

_ADDRESS = r"https?://(?:[^\s()<>\"\]]|\([^\s()]*+\))++"
_MARK = re.compile(
    rf"(?P<image>!)?\[(?P<title>[^\[\]\n]{{0,200}}|\[\d+\])\]\((?P<link>{_ADDRESS})[^)\n]*+\)"
    r"|\[(?:\^|web:)?(?P<numbers>\d{1,3}(?:(?:, ?|[–-])\d{1,3})*+)\](?!\()"
    rf"|(?P<bare>{_ADDRESS})"
)
_ENTRY_NUMBER = re.compile(r"\W*(\d{1,3})[\].)]")
_LINK = re.compile(_ADDRESS)
_SOURCE_LABEL = re.compile(r"\W*(?:\d{1,3}|[a-z\d.-]+\.[a-z]{2,}|[Ss]ource ?\d*)\W*")
_INTRODUCES_SOURCE = re.compile(
    r"(?i)(?:\(|(?<!\d)[.!?]|\),|\b(?:according to|per|see|sources?:)) ?$"
)
_DEEPEST = 8


class Footnote(NamedTuple):
    """A source, and where its mark stands or which words the provider says that it backs."""

    start: int
    end: int
    source: Source
    is_mark: bool


def footnotes(layout: Layout, run: RunRecord) -> list[Footnote]:
    """From inline links, numbered marks and the provider's offsets.

    >>> text = "Norvik is cheap.[2] Zento is new. ([b.example](https://b.example))"
    >>> run = RunRecord(key="", prompt="", engine="", market="", collected_at=None, answer=text,
    ...     citations=(Source("https://a.example/1"), Source("https://a.example/2")))
    >>> [one.source.url for one in footnotes(Layout(text), run)]
    ['https://a.example/2', 'https://b.example']
    """
    if run.searched is False and not sources_of(run):  # Any link was written from memory.
        return []
    text, entries = layout.text, layout.references()
    marks = [
        found
        for found in _MARK.finditer(text)
        if _cites(text, found, run)
        and not any(one.line <= found.start() < one.end for one in entries)
    ]
    numbers = {number for found in marks for number in _numbers(found["numbers"] or "")}
    numbered = _numbered_sources(layout, run, numbers) if numbers else {}
    recorded = {source.url: source for source in run.citations or ()}
    found: list[Footnote] = []
    for mark in marks:
        if url := mark["link"] or (mark["bare"] or "").rstrip(".,;:!?*"):
            sources = [recorded.get(url) or Source(url, mark["title"])]
        else:
            sources = [numbered[n] for n in _numbers(mark["numbers"]) if n in numbered]
        found += (Footnote(*mark.span(), source, True) for source in sources)
    return found or [
        one._replace(source=recorded.get(one.source.url, one.source))
        for one in _from_provider(text, run.payload)
    ]


def backing(
    layout: Layout, notes: Sequence[Footnote], block: int, start: int, end: int
) -> list[Source]:
    """The sources tied to the words from `start` to `end`, which lie in this block.

    A mark backs its own sentence or cell. Marks that stand only at the end of a list item back the
    whole item.
    """
    text, holder = layout.text, layout.blocks[block]
    near = [one for one in notes if one.start < holder.end and one.end > holder.start]
    if not near:
        return []
    if holder.kind in ("item", "paragraph"):
        parts = list(sentences(text, holder.start, holder.end))
        if holder.kind == "item" and all(one.is_mark and one.start >= parts[-1][0] for one in near):
            end = holder.end
        for left, right in parts:  # The mark comes after both halves of "...; ...".
            if left == end and text[:left].rstrip().endswith(";"):
                end = right
    tied = (one for one in near if min(one.end, end) - max(one.start, start) > 2)
    return list(dict.fromkeys(one.source for one in tied))


def _cites(text: str, mark: re.Match[str], run: RunRecord) -> bool:
    """A link on a product's or a shop's name is there to buy from, and backs nothing."""
    if mark["image"] or not mark["link"]:
        return not mark["image"]
    in_prose = text[max(0, mark.start() - 2) : mark.start()].rstrip(" ").isalpha()
    return bool(
        _SOURCE_LABEL.fullmatch(mark["title"])
        or _INTRODUCES_SOURCE.search(text, max(0, mark.start() - 16), mark.start())
        or (in_prose and any(source.url == mark["link"] for source in run.citations or ()))
    )


def _numbers(written: str) -> Iterator[int]:
    for first, last in re.findall(r"(\d+)(?:[–-](\d+))?", written):
        yield from range(int(first), int(last or first) + 1)


def _numbered_sources(layout: Layout, run: RunRecord, numbers: set[int]) -> dict[int, Source]:
    """By the answer's own list, or the provider's ids, or else the order of the citations."""
    listed: dict[int, Source] = {}
    entries = layout.references()
    for entry in entries:
        number = _ENTRY_NUMBER.match(layout.text, entry.line, entry.end)
        if number and (link := _LINK.search(layout.text, entry.start, entry.end)):
            listed[int(number[1])] = Source(link[0].rstrip(".,;"))
    if listed:
        return listed
    for part in _objects(run.payload):
        if part.get("type") == "search_results":
            for result in _objects(part.get("results")):
                if str(result.get("id")).isdecimal() and (source := _source(result)):
                    listed[int(result["id"])] = source
    citations = run.citations or ()
    # A list that is too short has lost entries, and its order can no longer be trusted.
    if listed or min(numbers) < 1 or max(numbers) > len(citations):
        return listed
    return dict(enumerate(citations, 1))


def _from_provider(text: str, payload: Any) -> Iterator[Footnote]:
    reached = 0
    for part in _objects(payload):
        words = part.get("text")
        if isinstance(words, str) and words and (at := text.find(words, reached)) >= 0:
            reached = at + len(words)
            for start, end, note in _cited_in(part, words):
                if source := _source(note):
                    yield Footnote(at + start, at + end, source, False)
        if "groundingSupports" in part:
            yield from _grounded(text, part)


def _cited_in(part: dict[str, Any], words: str) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """Anthropic cites for a whole block. Gemini's offsets count bytes, and OpenAI's characters."""
    is_block = part.get("type") == "text"
    if is_block:
        yield from ((0, len(words), note) for note in _objects(part.get("citations")))
    raw = words.encode(errors="replace")
    for note in _objects(part.get("annotations")):
        start, end = note.get("start_index", 0), note.get("end_index")
        if isinstance(start, int) and isinstance(end, int) and 0 <= start < end:
            if is_block:
                start, end = (len(raw[:at].decode(errors="ignore")) for at in (start, end))
            yield start, min(end, len(words)), note


def _grounded(text: str, metadata: dict[str, Any]) -> Iterator[Footnote]:
    """Gemini's older replies quote each backed segment, and number its sources."""
    chunks = metadata.get("groundingChunks")
    pages = dict(enumerate(chunks)) if isinstance(chunks, list) else {}
    for support in _objects(metadata["groundingSupports"]):
        words = next(_objects(support.get("segment")), {}).get("text")
        numbers = support.get("groundingChunkIndices")
        if isinstance(words, str) and isinstance(numbers, list) and text.count(words) == 1:
            at = text.find(words)
            cited = _objects([pages.get(n) for n in numbers if isinstance(n, int)])
            for source in filter(None, map(_source, cited)):
                yield Footnote(at, at + len(words), source, False)


def _objects(value: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """Every JSON object in a value, in the order written."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list) and depth < _DEEPEST:
        for each in value:
            if isinstance(each, dict | list):
                yield from _objects(each, depth + 1)


def _source(entry: dict[str, Any]) -> Source | None:
    url, title = entry.get("url") or entry.get("uri"), entry.get("title")
    return Source(url, title if isinstance(title, str) else None) if isinstance(url, str) else None
