"""Words that are written like a name, in a title or in running text. Nothing is judged here."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from howoften.core.matching.legal_forms import without_legal_form

_CASED = [chr(code) for code in (*range(0x41, 0x530), *range(0x1E00, 0x1F00))]
UPPER = "".join(filter(str.isupper, _CASED))
LOWER = "".join(filter(str.islower, _CASED))

_TAIL = r"[\w+]*+(?:[-.'’&!][\w+]++|:[a-z]++)*+"
_SHORTENED = rf"(?:[A-Z](?:\.[A-Z])*+|Dr|Mrs?|Mt|St)\.(?= [{UPPER}])"
_WORD = rf"(?:{_SHORTENED}|(?!I\b(?!-))(?:[{UPPER}]|[a-z]{{1,4}}[A-Z]){_TAIL})"
_PARTICLE = "(?:&|of|of the|the|de|de la|du|des|del|da|do|di|van|von|van der|am)"
_NAME = rf"{_WORD}(?: (?:{_PARTICLE} )?{_WORD}| [a-z]?\d{_TAIL}){{0,9}}"
_PROSE = re.compile(rf"(?<![\w/.@'’-]){_NAME}")
_TITLE = re.compile(rf"(?:\d[\w.-]*+ (?=[{UPPER}])|\d+(?=[A-Za-z]))?{_NAME}")
_ALONE = re.compile(r"[^\W_][\w.+-]{1,24}(?=$|,| ?/| & |、)")
_CASELESS = re.compile(rf"[^\W\d_{UPPER}{LOWER}][^,/、，。]{{1,23}}(?=$|[,/、])")
_AND = "and|or|und|oder|et|ou|y|e|o|og|och|eller|en|i|lub|ja|tai|и|или"
_JOINT = re.compile(rf",? (?:{_AND}|vs\.?|\+|&) |, | ?/ ?|、")
_PROSE_JOINT = re.compile(rf"\**(?:,? (?:{_AND}) |, | ?/ ?)\**")

_PARTNERS = re.compile(rf"(?:{_WORD}, ){{1,4}}{_WORD} & {_NAME}")
_OPENING = re.compile(r"[\W_]*+(?:\d{1,3}[.):] +[\W_]*+)?")
_ASIDE = re.compile(r"[(（][^()（）]*+[)）]?")
_MARKUP = re.compile(r"[*`®™\]_](?:(?<!\w_)|(?!\w))")
# It opens with one set of characters, which makes the search several times faster.
_BREAK = re.compile(
    r"([-:：–|—→>?;.!\n](?:(?<=:)(?![\da-z])|(?<=[：—→\n])|(?<=->)"
    r"|(?:(?<= [-–|])|(?<=[?;])|(?<=\w{3}[.!])) ))"
)
_BETWEEN_BOLD = re.compile(r"\*\* ?& ?\*\*")
_POSSESSIVE = re.compile(r"['’]s$")
_RUNS_ON = re.compile(rf"(?<![^ ])[{LOWER}](?:[{LOWER}]{{4}}|[{LOWER}]*+,? [{LOWER}])")
_GOES_ON = re.compile(rf"[*_\]\"”]{{0,3}} [{LOWER}]")
_REACH = 36
_TAIL_GAP = 8


class Part(NamedTuple):
    """What stands between a title's colons and dashes, or in one cell of a table."""

    names: tuple[str, ...]
    """The capitalised phrases with which it opens, parted by commas, "and" or "or"."""
    goes_on: bool
    """Whether more words follow, as they do after the first word of a sentence."""
    before_colon: bool = False
    whole: str = ""
    """All its words, where they might be one name with "and" or commas in it."""


class Phrase(NamedTuple):
    """Capitalised words in running text."""

    name: str
    start: int
    end: int
    after: str
    """The lower-case word before it, or before the series that it is in."""
    inside: bool
    """Whether it is within a sentence, where only a name has capitals."""
    bold: bool
    listed_after: str
    """The phrase with which its series opens, if it is not the first."""


def pieces_of(title: str, most: int) -> tuple[tuple[str, bool], ...]:
    """A title's first parts, without asides, each with whether a colon follows it."""
    pieces = _BREAK.split(_ASIDE.sub("", title).replace(":**", "**:"), maxsplit=most)
    colons = [mark[-1] in ":：" for mark in pieces[1::2]]
    return tuple(zip(pieces[: 2 * most : 2], [*colons, False], strict=False))


@lru_cache(maxsize=20_000)
def part_of(piece: str, before_colon: bool = False) -> Part:
    """The phrases with which a part of a title opens.

    >>> part_of("**Norvik Air 2** or Zento, Inc.").names
    ('Norvik Air 2', 'Zento')
    """
    piece = _BETWEEN_BOLD.sub(", ", piece)
    text = " ".join(_OPENING.sub("", _MARKUP.sub("", piece), count=1).split()).rstrip(" .,!-")
    names: list[str] = []
    at = end = 0
    while found := _TITLE.match(text, at) or _CASELESS.match(text, at) or _ALONE.match(text, at):
        is_word = found[0].islower() and found[0].isalpha() and f"*{found[0]}*" not in piece
        if names and is_word and not text.endswith(("& ", "/"), 0, at):
            break
        # "Norvik, Inc.", "Ann Marlow, DDS" and "Tarnby, WV" each hold one name.
        is_suffix = found.end() == len(text) and text.endswith(", ", 0, at) and found[0].isupper()
        if not (names and (is_legal_form(found[0]) or (is_suffix and _is_one(names)))):
            names.append(found[0])
        end = found.end()
        joint = _JOINT.match(text, end)
        if not joint or (joint[0] == "/" and any(map(str.isdigit, found[0]))):  # "Norvik U8/U8N"
            break
        at = joint.end()
    rest = text[end:]
    set_apart = bool(names) and any(names[-1] + mark in piece for mark in ("**", " **", "]"))
    goes_on = any(map(str.isalpha, rest)) and not set_apart and rest[0] not in ',/"”'
    if goes_on and names:
        names[-1] = _POSSESSIVE.sub("", names[-1])
    is_pair = " and " in text and "," not in text and text.count(" ") < 6
    titled = is_pair and all(len(word) < 4 or not word.islower() for word in text.split())
    whole = text if titled and names else ""
    if partners := _PARTNERS.match(text):
        whole = partners[0]
    return Part(tuple(names), goes_on, before_colon, whole)


def _is_one(names: list[str]) -> bool:
    return len(names) == 1 or " & " in names[-1]


def is_legal_form(words: str) -> bool:
    return len(words) < 7 and without_legal_form(f"Norvik, {words}") == "Norvik"


def phrases_in(text: str, start: int, end: int) -> Iterator[Phrase]:
    """The capitalised phrases of `text[start:end]`.

    >>> [(p.name, p.after) for p in phrases_in("Ask them in Oslo or Bergen.", 0, 27) if p.inside]
    [('Oslo', 'in'), ('Bergen', 'in')]
    """
    last_end, after, inside, head = start, "", False, ""
    for found in _PROSE.finditer(text, start, end):
        first, last = found.span()
        name = found[0][:-2] if found[0][-2:] in ("'s", "’s") else found[0]
        if inside and _PROSE_JOINT.fullmatch(text, last_end, first):
            # In "in Oslo, Norvik is best" the comma ends the series.
            is_subject = _GOES_ON.match(text, last) and not _PROSE_JOINT.match(text, last)
            if is_subject and text[last_end:first].strip("* ") == ",":
                after = head = ""
            listed_after = head
        else:
            head, listed_after = name, ""
            after, inside = _context(text[max(start, first - _REACH) : first], text, last)
            # The last word of "Council on Aging" says nothing of how "aging" is written.
            is_tail = start < last_end > first - _TAIL_GAP and text[first - 1] == " "
            inside &= " " in name or not is_tail
        last_end = last
        bold = text.endswith("**", 0, first)
        yield Phrase(name, first, last, after, inside, bold, listed_after)


def _context(before: str, text: str, end: int) -> tuple[str, bool]:
    word, comma, inside = _word_before(before)
    if word.islower() and not inside:  # "Best for Norvik" is a title unless a sentence follows.
        inside = bool(_GOES_ON.match(text, end))
    return "" if comma else word.lower(), inside


def _word_before(before: str) -> tuple[str, bool, bool]:
    rest, space, opening = before.rpartition(" ")
    if not space or opening.strip('*_["“„«('):
        return "", False, False
    word = rest.rpartition(" ")[2].lstrip("*(")
    comma = word.endswith(",")
    word = word.rstrip(",")
    if not word.isalpha():
        return "", False, False
    return word, comma, word.islower() and bool(_RUNS_ON.search(rest))
