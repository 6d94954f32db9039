"""Lists of brands and of sources, whether joined into one cell or written as JSON."""

import ast
import csv
import json
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from howoften.core.records import Source
from howoften.data.importers.fields import name_key
from howoften.data.importers.formats.table import Row, RowError, is_blank
from howoften.data.importers.mapping import values

_STRONG = re.compile(r"[|\r\n]")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")
_LEGAL_FORM = re.compile(r"(?:inc|llc|ltd|llp|corp|co|gmbh|plc|s\.a|p\.c)\.?", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)")
# A comma inside a link is part of it, unless another link starts there.
_BETWEEN_LINKS = re.compile(r"[,;]?[\s|]+|[,;](?=https?://|www\.|$)")
_BARE_LINK = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?:[/?]\S*)?")
_HOST = re.compile(r"(?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,24}")
_QUOTED_LINK = re.compile(r"""["'](https?://[^\s"']+)["']""")
_ENTRY_KEYS = {
    "brand": ("name", "brand", "brandname", "entity", "company", "text", "title", "key"),
    "rank": ("position", "rank"),
    "named": ("mentioned", "named"),
    "sentiment": ("sentiment",),
    "recommendation": ("recommendation", "recommended"),
    "url": ("url", "link", "uri", "href", "sourceurl", "source"),
    "title": ("title", "label", "name"),
    "domain": ("domain", "site", "hostname"),
    "resolved_url": ("resolvedurl",),
}


class NameSplitter:
    """Splits a column's cells. Where it joins with pipes, a comma can be part of a name."""

    def __init__(self, sample: Sequence[Any]) -> None:
        joined = [cell for cell in sample if isinstance(cell, str) and _STRONG.search(cell)]
        self._seen_apart = {name.casefold() for cell in joined for name in self(cell)}

    def __call__(self, cell: str) -> list[str]:
        if _STRONG.search(cell):
            return [_BULLET.sub("", name) for name in _trimmed(_STRONG.split(cell))]
        if ";" in cell:
            return _trimmed(cell.split(";"))
        names = _split_commas(cell)
        seen = self._seen_apart
        if seen and (cell.casefold() in seen or seen.isdisjoint(map(str.casefold, names))):
            return _trimmed([cell])
        return names

    def entries(self, cell: Any) -> list[Any]:
        """Names, or for objects a row each with `brand` and any rank and labels."""
        items = _structured(cell)
        if isinstance(items, str):
            return list(self(items))
        if isinstance(items, dict):
            items = _by_name(items) if _pick(items, "brand")["brand"] is None else [items]
        entries: list[Any] = []
        for item in items:
            if isinstance(item, dict):
                entries.append(_pick(item, "brand", "rank", "named", "sentiment", "recommendation"))
                if item and entries[-1]["brand"] is None:
                    raise RowError("one of its brands has no name")
            elif isinstance(item, list):
                raise RowError("its brands are lists, not names")
            elif name := values.text(item):
                entries.append(name)
        return entries


def _by_name(brands: dict[str, Any]) -> list[Row]:
    """An object that gives each brand a yes or no, a count or an object of its own."""
    if all(isinstance(each, dict) for each in brands.values()):
        return [each | {"name": name} for name, each in brands.items()]
    if all(isinstance(each, int | None) for each in brands.values()):
        return [{"name": name, "named": bool(each)} for name, each in brands.items()]
    raise RowError("its brands are an object, not a list of names")


class Links(NamedTuple):
    sources: list[Source]
    as_written: list[Source]
    """Before mending. The key of a run without text holds these."""
    damaged: bool = False


def read_links(cell: Any) -> Links:
    """The sources in a cell. One that is damaged loses only itself."""
    try:
        written = _read_sources(cell)
    except RowError:
        try:
            found, damaged = list(_links_within(whole := _structured(cell))), False
            damaged = len(found) < len(whole) if isinstance(whole, list) else not found
        except RowError:
            found, damaged = list(map(Source, _QUOTED_LINK.findall(cell))), True
        return Links(found, found, damaged)
    for source in written:
        if source.url[0] in "[{'\"":  # A list or an object stood where a link should.
            return Links(list(_links_within(_structured(cell))), written)
        if source.url.isdigit():
            return Links([each for each in written if not each.url.isdigit()], written, True)
    return Links(written, written)


def _links_within(value: Any) -> Iterator[Source]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _links_within(item)
    elif isinstance(value, dict):
        found = _pick(value, "url", "title", "domain", "resolved_url")
        url, title, domain, resolved = (v if isinstance(v, str) else None for v in found.values())
        if link := url or resolved or (found["url"] is None and domain):
            yield Source(link, title, domain, resolved)
        else:
            yield from _links_within(found["url"] or list(value.values()))
    elif isinstance(value, str):
        yield from _links(value) if "://" in value or _BARE_LINK.fullmatch(value) else ()


def _read_sources(cell: Any) -> list[Source]:
    items = _structured(cell)
    if isinstance(items, str):
        return _sources_in(items)
    sources = []
    for item in [items] if isinstance(items, dict) else items:
        if isinstance(item, dict) and item:
            found = _pick(item, "url", "title", "domain", "resolved_url").values()
            url, title, domain, resolved = (values.text(each) or None for each in found)
            if not (link := url or resolved or domain or title):
                raise RowError("one of its citations has no url or domain")
            sources.append(Source(link, title, domain or _publisher(item), resolved))
        elif link := values.text(item):
            sources.extend(_sources_in(link) if " " in link else [Source(link)])
    return sources


def _publisher(citation: Row) -> str | None:
    """The site that is named beside a redirect link."""
    for key in ("source", "publisher"):
        if isinstance(site := citation.get(key), str) and _HOST.fullmatch(site):
            return site
    return None


def _sources_in(text: str) -> list[Source]:
    if "://" not in text:
        return list(map(Source, _trimmed(re.split(r"[|,;\r\n]", text))))
    if "](" in text:
        titled = [Source(url, title or None) for title, url in _MARKDOWN_LINK.findall(text)]
        return titled + _links(_MARKDOWN_LINK.sub(" ", text))
    return _links(text)


def _links(text: str) -> list[Source]:
    if text.startswith("http") and text.isprintable() and not any(map(text.__contains__, " ,;")):
        return [Source(link) for link in text.split("|") if link]
    links = []
    for word in _BETWEEN_LINKS.split(text):
        if not word.startswith("http"):
            word = word[1:].rstrip("\"')>]") if word.startswith(tuple("\"'(<[")) else word
        if "://" in word or _BARE_LINK.fullmatch(word):
            links.append(Source(word))
    return links


def _structured(cell: Any) -> str | list[Any] | dict[str, Any]:
    """The list that a cell spells in JSON or Python, or else its text."""
    if isinstance(cell, list | dict):
        return cell
    text = values.text(cell)
    if text[:1] + text[-1:] not in ("[]", "{}", "()"):
        if text.startswith(('["', "['", "[{")):
            raise RowError("a list in it is cut short")
        return text
    for parse in (json.loads, _python_literal):
        try:
            parsed = parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(parsed, list | tuple):
            return list(parsed)
        if isinstance(parsed, dict):
            return parsed or []
    if text.startswith("[{"):
        raise RowError("a list in it is not valid JSON")
    return text if text[0] == "(" else text[1:-1]


def _python_literal(text: str) -> Any:
    # NumPy prints a list without commas, which Python would join into one name.
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(re.sub(r"""(?<=['"])\s+(?=['"])""", ",", text))


def _pick(item: Row, *wanted: str) -> Row:
    keyed = {name_key(str(key)): value for key, value in item.items() if not is_blank(value)}
    return {
        name: next((keyed[key] for key in _ENTRY_KEYS[name] if key in keyed), None)
        for name in wanted
    }


def _split_commas(cell: str) -> list[str]:
    parts = (
        next(csv.reader([cell], skipinitialspace=True))
        if '"' in cell
        else re.split("[,，、]", cell)
    )
    names: list[str] = []
    for part in _trimmed(parts):
        if names and _LEGAL_FORM.fullmatch(part):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names


def _trimmed(parts: Iterable[str]) -> list[str]:
    return [part.strip() for part in parts if not is_blank(part)]
