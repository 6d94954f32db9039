"""The names that an answer puts forward, read from its layout rather than from a list of brands."""

import re
from collections.abc import Iterator

from howoften.core.folding import Folded
from howoften.core.names import brand_key
from howoften.core.titles import Candidate, candidates_in
from howoften.core.words import is_everyday, language_of

_LINE = re.compile(
    r"\n(?:(?P<heading>#{1,6} [^\n]{1,160}|(?:\d{1,3}[.)] )?\*\*[^*\n]{1,100}\*\*(?=[ \r]{0,3}\n))"
    r"|[ \t]{0,8}(?P<item>(?:[-*+•]|\d{1,3}[.)]) [^\n]{1,160}|\*\*[^\n]{1,160})"
    r"|(?P<row>\|[^\n]{1,400}))"
)
_BOLD = re.compile(r"\*\*([^*\n]{2,60})\*\*")
_INLINE_ITEM = re.compile(r" \d{1,2}[.)] ")
_TABLE_RULE = re.compile(r"\r?\n\|[ :]{0,3}-")
_SOURCES = re.compile(
    r"(?i)\n[#*_ ]{0,8}(?:sources?|references|citations|further reading)[*_: \r]{0,6}\n"
)
_PUBLICATION = re.compile(
    r"(?i)(?:.* )?(?:times|journal|magazine|news|insider|reviews|reports|gazette|tribune|herald"
    r"|blog|weekly|guardian)|(?:forbes|reddit|wikipedia|youtube|quora|techradar|techcrunch|pcmag"
    r"|cnet|zdnet|wired|wirecutter|rtings|nerdwallet|g2|capterra|trustpilot|gartner|forrester"
    r"|reuters|bloomberg|bbc|cnn|cnbc|the verge|engadget|tom.s guide|washington post)\b.*"
)
_QUOTED_BEFORE = re.compile(
    r"(?i)(?:according to|(?:reviewed|tested|rated|ranked|reported) by|featured (?:in|on)|sources?:)"
    r" (?:the )?[*_]*$"
)
_QUOTED_AFTER = re.compile(
    r"[*_]*(?:['’]s)? (?:rate[sd]|rank(?:s|ed)|reviewed|named|calls|says|editors|reviewers)\b"
)
_AS_LABEL = re.compile(r"[*_]{0,2}:")
_PROSE_BEFORE = re.compile(r"[a-z]{2},? \*{0,2}$")
_SUBJECT = re.compile(
    r"\*{0,2}(?:[’']s | (?:is|has|offers|provides|gives|comes|works|lets|makes|suits)\b)"
)
_NUMBERED = re.compile(r"[#* ]*\d")
_MARKS = re.compile(r"[#*\d.) ]+")
_CAPITALISED = re.compile(r"(?<![\w/.@-])[A-Z][\w+]{1,30}+(?:[ .-][A-Z\d][\w+]{0,30}+){0,3}")
_MAX_LOOKS = 12


def names_in(text: str) -> list[str]:
    """The names that a text offers as options, without section titles and publications.

    An answer that gives its options headings has said what they are, so its other names (plans,
    features, integrations) are left out. Otherwise lists, tables and bold text are read too.

    >>> names_in("## Top picks\\n- **Norvik**: quick\\n- **Pricing**: low\\n- Zento or Célvia")
    ['Norvik', 'Zento', 'Célvia']
    """
    return names_in_folded(text, Folded(text))


def names_in_folded(raw: str, folded: Folded) -> list[str]:
    """`names_in`, for a caller that has folded the text already."""
    language = language_of(folded) or "en"
    text = "\n" + raw.replace("\u00a0", " ").replace("\u2011", "-").replace("&amp;", "&") + "\n"
    if sources := _SOURCES.search(text):
        text = text[: sources.start() + 1]
    lines = list(_LINE.finditer(text))
    headings = [line["heading"] for line in lines if line["heading"]]
    names = _accepted(text, headings, language)
    if len(names) >= 2:  # Headings styled like those of names are names too.
        styles = {_style(title) for title in headings if any(name in title for name in names)}
        names += _accepted(text, [t for t in headings if _style(t) in styles], language, sure=True)
    if len(names) < 2 and not (names and any(title[0] == "#" for title in headings)):
        titles = [title for line in lines for title in _titles(text, line)]
        names += _accepted(text, titles + _BOLD.findall(text), language)
    if not names and language_of(folded) == "en":
        names = [name for name in _in_prose(text) if not _is_quoted(text, name)]
    unique = {brand_key(name): name for name in reversed(names)}
    return sorted(unique.values(), key=text.find)


def is_publication(name: str) -> bool:
    """Whether a name is that of a well-known publisher or review site, or reads like one."""
    return bool(_PUBLICATION.fullmatch(name))


def _titles(text: str, line: re.Match[str]) -> Iterator[str]:
    if item := line["item"]:
        yield from _INLINE_ITEM.split(item) if item[0].isdigit() else [item]
    elif row := line["row"]:
        cells = row.split("|")[1:]
        # A header row holds names only when the products are its columns.
        yield from cells[1:] if _TABLE_RULE.match(text, line.end()) else cells[:2]


def _accepted(text: str, titles: list[str], language: str, *, sure: bool = False) -> list[str]:
    names: list[str] = []
    verdicts: dict[Candidate, bool] = {}
    for title in titles:
        for place, part in enumerate(candidates_in(title, language)):
            listed = len(part) > 1 and any(candidate.coined for candidate in part)
            numbered = place == 0 and bool(_NUMBERED.match(title))
            found = []
            for candidate in part:
                if candidate not in verdicts:
                    verdicts[candidate] = _is_name(text, candidate)
                placed = sure or (listed and not candidate.name.islower())
                if verdicts[candidate] or ((placed or numbered) and not candidate.labels):
                    found.append(candidate.name)
            if found:
                names += found
                break
    return [name for name in dict.fromkeys(names) if not _is_quoted(text, name)]


def _style(heading: str) -> str:
    """A heading's opening marks, such as `### 0. **`."""
    marks = _MARKS.match(heading)
    return re.sub(r"\d+", "0", marks[0]) if marks else ""


def _in_prose(text: str) -> Iterator[str]:
    """In an answer without layout, only coined words can be told to be names."""
    for phrase in dict.fromkeys(_CAPITALISED.findall(text)):
        first, _, rest = phrase.partition(" ")
        for part in candidates_in(rest if is_everyday(first) else phrase, "en"):
            yield from (candidate.name for candidate in part if candidate.coined)


def _is_name(text: str, candidate: Candidate) -> bool:
    """Whether it is coined, or comes back, capitals and all, in running text."""
    name = candidate.name
    if name.islower():
        return candidate.coined and ("." in name or f"{name} is " in text)
    doubtful = candidate.labels or not candidate.coined
    if doubtful and (f" {name.lower()} " in text or f" {name.lower()}-" in text):
        return False
    if candidate.coined:
        return True
    position = text.find(name)
    for _ in range(_MAX_LOOKS):
        if position < 0:
            break
        end = position + len(name)
        if _PROSE_BEFORE.search(text, max(0, position - 6), position):
            if not text[end : end + 1].isalnum() and not _AS_LABEL.match(text, end):
                return True
        elif _SUBJECT.match(text, end):
            return True
        position = text.find(name, end)
    return False


def _is_quoted(text: str, name: str) -> bool:
    start = text.find(name)
    return is_publication(name) or bool(
        start >= 0
        and (
            _QUOTED_BEFORE.search(text, max(0, start - 20), start)
            or _QUOTED_AFTER.match(text, start + len(name))
        )
    )
