"""The names that an answer speaks of, tracked or not."""

import re
from functools import lru_cache
from typing import NamedTuple

from howoften.core.matching.disclaimers import BrandSpan
from howoften.core.matching.words import is_everyday, word_set
from howoften.core.reading.layout import Layout

_BETWEEN_NAMES = re.compile(
    r"(?: [A-Z\d][\w.-]*+){0,3}[ *_`]*+(?:\([^()\n]{0,60}\))?[ *_`,/&+]*+(?:(?:and|n?or) [*_`]*+)?"
)
_FOIL_BEFORE = re.compile(
    r"(?i)\b(?:than|unlike|over|(?<!nothing )beats|outperforms|trails|behind|versus|vs\.?"
    r"|(?:alternatives?|similar|compared|comparable|rival|competitor) (?:to|with)"
    r"|as (?!well )\w+ as|(?:integrat|sync|connect)\w+ (?:\w+ )?(?:with|to))"
    r" (?:the )?[*_\[]{0,3}$"
)
_FOIL_WORDS = word_set("than unlike over beats outperforms trails behind versus vs vs. to with as")
_FOIL_AFTER = ("-like", "-style", "‑style", " alternative", " competitor", " Alternative")

_NAME = r"(?P<name>[A-Z][\w&'’+‑-]*+(?:\.[a-z]++)?(?:[ ](?:&[ ])?[A-Z\d][\w&'’+‑-]*+){0,5}+)"
_VERB = r"(?:is|are|was|has|have|also|can|for|if|[a-z]{2,}[^s\W]s)\b"
_OPENING_NAME = re.compile(
    rf"(?:[^\w\s*\[]{{1,3}}[ ])?(?P<bold>\*\*)?(?:\d{{1,3}}[.)][ ])?\[?{_NAME}"
    rf"(?:(?P<colon>\**:)|\**(?:[ ](?P<verb>{_VERB})|[ ]?[(—–|/\],]|[ ]-[ ]|\.?[ \r]*+$))"
)
_AFTER_LABEL = re.compile(r"[^\n:→]{1,120}+[:→]\** ")
_LATER_NAME = re.compile(
    rf"""[.!?;,:→)\]*](?:(?<=\*\*)|(?<=[a-z)][.:])
        |\s++(?:(?:and|but|while|whereas|or|[Tt]ry|[Uu]se|[Cc]onsider|[Aa]dd|[Pp]ick)[ ])?)
        (?=[A-Z])(?!(?:It|Its|The|They|This|That|There|If|For|You|A|I)\b){_NAME}
        (?:(?P<bold>\*\*)(?!:)|[ ](?P<verb>{_VERB})|[ ]\(|(?=[.:]))
    """,
    re.VERBOSE,
)
_MIXED_CASE = re.compile(r"[a-z][A-Z]\w|[a-z]\.[a-z]")
_TITLE_WORDS = word_set(
    "Best Top Key Why How What Who Pros Cons Ideal Great Good Most Not Note The"
)
_PARTS = (" Plan", " Plans", " Tier", " Feature", " Features", " Program", " Package")
_MOST_OPTIONS = 40
_EVIDENCE = 10_000


class Subject(NamedTuple):
    """Names joined only by commas, slashes, "and" or "or", which share what is said of them."""

    start: int
    end: int
    brands: tuple[int, ...]
    """Empty for a name that is not tracked."""


def tracked_subjects(text: str, spans: list[BrandSpan]) -> list[Subject]:
    """A brand named only for comparison, as in "cheaper than Zento", is no subject."""
    subjects: list[Subject] = []
    last, foil = -100, False
    for brand, start, end in spans:
        joined = start - last < 80 and _BETWEEN_NAMES.fullmatch(text, last, start)
        if joined and not (foil and "," in text[last:start]):
            if not foil:
                first, _, brands = subjects[-1]
                subjects[-1] = Subject(first, end, brands if brand in brands else (*brands, brand))
        else:
            before = text[start - 16 if start > 16 else 0 : start].rstrip("*_[ ")
            foil = text.startswith(_FOIL_AFTER, end) or (
                before.rpartition(" ")[2].lower() in _FOIL_WORDS
                and bool(_FOIL_BEFORE.search(text, max(0, start - 32), start))
            )
            if not foil:
                subjects.append(Subject(start, end, (brand,)))
        last = end
    return subjects


def all_subjects(layout: Layout, spans: list[BrandSpan]) -> list[Subject]:
    """The tracked subjects and, wherever they come, the other names that the answer offers."""
    text = layout.text
    tracked = tracked_subjects(text, spans)
    own_words = {word for _, start, end in spans for word in text[start:end].split()}
    strangers = {
        one.start: one
        for one in (*_options_everywhere(layout), *_sentence_openers(text))
        if text[one.start : one.end] not in own_words
    }
    for start, end, _ in (*tracked, *((start, end, ()) for _, start, end in spans)):
        for one in [one for one in strangers.values() if -60 < one.start - end < 80 + end - start]:
            gap = min(one.end, end), max(one.start, start)
            if gap[0] >= gap[1] or in_one_breath(text, *gap):
                del strangers[one.start]
    return sorted([*tracked, *strangers.values()])


def in_one_breath(text: str, end: int, next_start: int) -> bool:
    return next_start - end < 12 and text[end:next_start].strip("*_ /,&+") in ("", "and", "or")


def opening_stranger(text: str, start: int, end: int, *, titled: bool = False) -> Subject | None:
    """The untracked name that opens this stretch. A `titled` one stands where options do."""
    found = _OPENING_NAME.match(text, start, end)
    if not found:
        return None
    name, bold = found["name"], bool(found["bold"]) and not found["colon"]
    if _is_name(text, name, bold and (titled or bool(found["verb"]))):
        return Subject(*found.span("name"), ())
    return None


def _options_everywhere(layout: Layout) -> list[Subject]:
    """Each naming of whatever opens a heading, a paragraph, a row or an outermost item."""
    text, names = layout.text, set[str]()
    for block in layout.blocks:
        holder = layout.blocks[block.parent]
        if block.kind == "reference" or (block.parent >= 0 and holder.kind == "item"):
            continue
        cells = layout.cells(block) if block.kind == "row" else []
        start, end = cells[0] if cells else (block.start, block.end)
        found = opening_stranger(text, start, end, titled=block.kind != "heading" or block.numbered)
        if not found and (label := _AFTER_LABEL.match(text, start, end)):
            found = opening_stranger(text, label.end(), end, titled=True)
        if found and len(names) < _MOST_OPTIONS:
            name = text[found.start : found.end]
            names.add(name)
            if _is_coined(first := name.partition(" ")[0]):
                names.add(first)
    if not names:
        return []
    anywhere = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return [Subject(*found.span(), ()) for found in re.finditer(rf"(?:{anywhere})\b", text)]


def _sentence_openers(text: str) -> list[Subject]:
    """Names that are set in bold, or open a sentence or a clause."""
    strangers = []
    for found in _LATER_NAME.finditer(text):
        name, bold, verb = found.groups()
        mark = text[found.start()]
        # "Stripe, Shopify and Xero." ends a list of things, and opens nothing.
        listed = not bold and mark == "," and verb in (None, "for", "if")
        listed = listed or (mark in ":)" and not (bold or verb) and text[found.end() :][:1] == ".")
        if not listed and _is_name(text, name, bold=bool(bold)):
            strangers.append(Subject(*found.span("name"), ()))
    return strangers


def _is_name(text: str, name: str, bold: bool) -> bool:
    """Coined, or set off like a name, and never written in lower case."""
    if not (bold or _is_coined(name)) or name.endswith(_PARTS):
        return False
    text = text[:_EVIDENCE]
    if name.partition(" ")[0] in _TITLE_WORDS or f"{name}** plan" in text:
        return False
    # A label comes back with each option.
    return text.count(f"{name}:") <= 2 and f" {name.lower()} " not in text


@lru_cache(maxsize=20_000)
def _is_coined(name: str) -> bool:
    *_, last = re.split("[-‑]", name)
    if last != name and last.islower():  # "Mac-only" describes.
        return False
    return bool(_MIXED_CASE.search(name)) or any(
        len(word) > 2 and not word.rstrip("s")[-1:].isupper() and not is_everyday(word)
        for word in re.findall(r"[^\W\d_]+", name)
    )
