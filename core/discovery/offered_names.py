"""The names that an answer puts forward, read from its layout rather than from a list of brands."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from howoften.core.discovery.headings import Candidate, candidates_in
from howoften.core.matching.folding import Folded
from howoften.core.matching.names import brand_key
from howoften.core.matching.words import is_everyday, language_of

_LINE = re.compile(
    r"\n(?:(?P<heading>#{1,6} [^\n]{1,160}|\*\*[^*\n]{1,100}\*\*(?=[ \r]{0,3}\n))"
    r"|[ \t]{0,8}(?P<item>(?:[-*+•] |(?P<numbered>\d{1,3}[.)] )|\*\*)[^\n]{1,160})"
    r"|(?P<row>\|[^\n]{1,400}))"
)
_NUMBERED_HEADING = re.compile(r"\n#{1,6} \**\d")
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
    r"(?i)(?:according to|(?:reviewed|tested|rated|ranked|reported) by|featured (?:in|on)"
    r"|sources?:) (?:the )?[*_]*$"
)
_QUOTED_AFTER = re.compile(
    r"[*_]*(?:['’]s)? (?:(?:rate[sd]|rank(?:s|ed)|reviewed|named|calls) (?:it\b|\**[A-Z])"
    r"|editors|reviewers)"
)
_AS_LABEL = re.compile(r"[*_]{0,2}:")
_PROSE_BEFORE = re.compile(r"[a-z]{2},? \*{0,2}$")
_SUBJECT = re.compile(
    r"\*{0,2}(?:[’']s | (?:is|has|offers|provides|gives|comes|works|lets|makes|suits)\b)"
)
_MARKS = re.compile(r"(?:[-+•#* ]|\d{1,3}[.)])+")
_CAPITALISED = re.compile(r"(?<![\w/.@-])[A-Z][\w+]{1,30}+(?:[ .-][A-Z\d][\w+]{0,30}+){0,3}")
_MAX_LOOKS = 12
_MAX_TITLES = 300


def names_in(text: str) -> list[str]:
    """The names that a text offers as options, without section titles and publications.

    An answer that heads or numbers its options has said what they are, so its other names (plans,
    features, integrations) are left out. Otherwise lists, tables and bold text are read too.

    >>> names_in("## Top picks\\n- **Norvik**: quick\\n- **Pricing**: low\\n- Zento or Célvia")
    ['Norvik', 'Zento', 'Célvia']
    """
    return names_in_folded(text, Folded(text))


def names_in_folded(raw: str, folded: Folded) -> list[str]:
    """`names_in`, for a caller that has folded the text already."""
    language = language_of(folded)
    text = "\n" + raw.replace("\u00a0", " ").replace("\u2011", "-").replace("&amp;", "&") + "\n"
    if sources := _SOURCES.search(text):
        text = text[: sources.start() + 1]
    lines = list(_LINE.finditer(text))
    headings = [line["heading"] for line in lines if line["heading"]]
    numbered = (title for line in lines if line["numbered"] for title in _titles(text, line))
    the_rest = chain(
        (title for line in lines for title in _titles(text, line)),
        (bold[1] for bold in _BOLD.finditer(text)),
    )
    names: list[str] = []
    for titles in (headings, numbered, the_rest):
        names += _names_in_titles(text, titles, language or "en")
        if len(set(names)) >= 2 or (names and _NUMBERED_HEADING.search(text)):
            break
    if not names and language == "en":
        names = [name for name in _in_prose(text) if not _is_quoted(text, name)]
    unique = {brand_key(name): name for name in reversed(names)}
    return sorted(unique.values(), key=text.find)


def is_publication(name: str) -> bool:
    """Whether a name is that of a well-known publisher or review site, or reads like one."""
    return bool(_PUBLICATION.fullmatch(name))


def _titles(text: str, line: re.Match[str]) -> Iterator[str]:
    if item := line["item"]:
        yield from _INLINE_ITEM.split(item) if line["numbered"] else [item]
    elif row := line["row"]:
        cells = row.split("|")[1:]
        # A header row holds names only when the products are its columns.
        yield from cells[1:] if _TABLE_RULE.match(text, line.end()) else cells[:2]


def _names_in_titles(text: str, titles: Iterable[str], language: str) -> list[str]:
    names: list[str] = []
    styles: Counter[str] = Counter()
    doubtful: list[tuple[str, list[Candidate]]] = []
    for title in islice(titles, _MAX_TITLES):
        for part in candidates_in(title, language):
            if found := _sure_names(text, part, names):
                names += found
                styles[_style(title)] += 1
                break
        else:
            if parts := candidates_in(title, language):
                doubtful.append((_style(title), [one for one in parts[0] if _heads(title, one)]))
    # Everyday words are names where they are numbered, or styled like the names around them.
    for style, candidates in doubtful:
        among_names = styles[style] >= 2 and any(mark in style for mark in ("#", "0", "**"))
        for name, _, _, before_colon in candidates:
            if not before_colon or name.lower() == name.upper():
                accepted = among_names or "0" in style
            else:
                is_vocabulary = " " in name or f" {name.lower()} " in text
                accepted = among_names and language == "en" and not is_vocabulary
            if accepted:
                names.append(name)
    return [name for name in dict.fromkeys(names) if not _is_quoted(text, name)]


def _heads(title: str, candidate: Candidate) -> bool:
    """Whether a title is about the candidate: it opens with it, or is a heading and ends in it."""
    opens = title.lstrip("-+•#*0123456789.) [").startswith(candidate.name)
    is_plain = candidate.name.islower() and not candidate.coined
    return not candidate.goes_on and (opens or (title[0] == "#" and not is_plain))


def _sure_names(text: str, part: tuple[Candidate, ...], known: list[str]) -> list[str]:
    listed = len(part) > 1 and any(one.coined for one in part)
    return [
        one.name
        for one in part
        if one.name in known
        or (listed and not (one.goes_on or one.before_colon or one.name.islower()))
        or _is_name(text, one)
    ]


@lru_cache(maxsize=5_000)
def _style(title: str) -> str:
    """A title's opening marks, with 0 for any number: `### 0. **`."""
    marks = _MARKS.match(title)
    return re.sub(r"\d+", "0", marks[0]) if marks else ""


def _in_prose(text: str) -> Iterator[str]:
    """In an answer without layout, only coined words can be told to be names."""
    for phrase in list(dict.fromkeys(_CAPITALISED.findall(text)))[:_MAX_TITLES]:
        first, _, rest = phrase.partition(" ")
        for part in candidates_in(rest if is_everyday(first) else phrase, "en"):
            yield from (candidate.name for candidate in part if candidate.coined)


def _is_name(text: str, candidate: Candidate) -> bool:
    """Whether it is coined, or comes back, capitals and all, in running text."""
    name = candidate.name
    if name.islower():
        return candidate.coined and ("." in name or f"{name} is " in text)
    doubtful = candidate.goes_on or candidate.before_colon or not candidate.coined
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
