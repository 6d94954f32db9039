"""Read names out of one heading, list item, table cell or bold phrase."""

import re
from functools import lru_cache
from typing import NamedTuple

from howoften.core.matching.words import is_everyday, word_set

# Words that open a section title or a sentence, and hardly ever a name.
_TITLE_WORDS = word_set(
    """
    a about additional advantages after all also alternative alternatives an another any are as at
    avoid because before benefits best better bonus both bottom budget but by can caveat caveats
    cheapest choose choosing comparison conclusion cons consider considerations cost costs details
    disadvantages disclaimer disclosure do does don't downside downsides drawbacks each easiest
    example factors faq fastest features final finally for from further here honorable honourable
    how however i i'd i'm ideal if important in introduction is it it's its key limitations most my
    need no not notable note notes option options or other others our overall overview pick picks
    prefer price prices pricing pros rating recommendation recommendations recommended references
    runner-up short source sources starting step strengths strongest summary that there these
    things this tip tips tl;dr to top trade-offs tradeoffs try use using verdict want we weaknesses
    what what's when where which who why winner with worth yes you you're your
    already basic enterprise free install just mixed on once only premium pro see since standard
    that's then there's unless while ask assess check compare decide define determine evaluate
    identify know look read research set test understand
    """
)
# Terms and places that are written like names.
_TERMS = word_set(
    """
    ai anc api apis b2b b2c byo byok ci cli cms cpu crm crms diy dr erp eu gdpr gpu gui hipaa hr ide
    ides llm llms ml mvp n/a oss pc pdf pos ppc pr prs qa roi saas sdk seo smb smbs sms soc sql sso
    tv ui uk us usa usb usd ux vpn
    """
)
# Words that make a title of any phrase that holds them.
_TOPIC_WORDS = word_set(
    "alternatives comparison edition guide options plan plans pricing tier tiers users your"
)
_LEAD = re.compile(
    r"^[\W_]*+(?:\d{1,3}[.)] +)?(?:(?:Pick|Choose|Use|Try|Consider|Get|Add|(?:Go|Start) with) )?"
)
_LINK = re.compile(r"\[([^\[\]]{0,120}+)\]\([^)\s]{0,2000}+\)?")
_ASIDE = re.compile(r"[(（][^()（）]*+[)）]?|\[[^\[\]]*+\]?|[*`®™]|(?<!\w)_+|_+(?!\w)")
_PART_BREAK = re.compile(r"(: |:$|：)| [-–|] |—|→|->|[.?!;] ")
_NAME_BREAK = re.compile(r" ?/ ?|, (?:and |or )?| (?:or|and|vs\.?|\+) |、")
_CONNECTORS = frozenset({"&", "of", "de", "the"})
_MAX_WORDS = 5


class Candidate(NamedTuple):
    """Words that are placed and written like a name."""

    name: str
    coined: bool
    """Whether it holds a word that is in no word list, and so can hardly be anything else."""
    goes_on: bool
    """Whether lower-case words follow, as they do after the first word of a sentence."""
    before_colon: bool


@lru_cache(maxsize=20_000)
def candidates_in(title: str, language: str) -> tuple[tuple[Candidate, ...], ...]:
    """The candidates in each of a title's first parts.

    >>> [[c.name for c in part] for part in candidates_in("Best value: **Norvik** or Zento", "en")]
    [['Norvik', 'Zento']]
    """
    plain = _ASIDE.sub("", _LINK.sub(_link_name, title).replace("** & **", ", "))
    pieces = _PART_BREAK.split(_LEAD.sub("", plain, count=1), maxsplit=3)
    parts = []
    for part, colon in list(zip(pieces[::2], [*pieces[1::2], None], strict=True))[:3]:
        if found := _names(part, language, first=part is pieces[0], before_colon=bool(colon)):
            parts.append(found)
    return tuple(parts)


def _link_name(link: re.Match[str]) -> str:
    """A link's label, unless that is an address or an article's title."""
    label = link[1]
    return "" if label.islower() or label.count(" ") >= 4 else label


@lru_cache(maxsize=20_000)
def _names(part: str, language: str, *, first: bool, before_colon: bool) -> tuple[Candidate, ...]:
    found: list[Candidate] = []
    for phrase in _NAME_BREAK.split(_LEAD.sub("", part, count=1).rstrip(" .,!?")):
        words = phrase.split()
        name = _leading_name(words, language)
        if not name:
            break
        goes_on = len(name) < len(words)
        # "Marr & Tull" opening a title is one name; after "Best for teams:" it is likely two.
        for piece in [name] if first else _split_at_ampersand(name, language):
            coined = any(_is_coined(word, language) for word in piece)
            found.append(Candidate(" ".join(piece), coined, goes_on, before_colon))
        if goes_on:
            break
    return tuple(found)


def _leading_name(words: list[str], language: str) -> list[str]:
    if not words or words[0].lower().replace("’", "'") in _TITLE_WORDS:
        return []
    name: list[str] = []
    for word, previous, following in zip(words, ["&", *words], [*words[1:], "&"], strict=False):
        continues = bool(name) and (word[0].isdigit() or word in _CONNECTORS)
        # Some brands are styled in lower case; one can be told only where it stands alone.
        alone = previous == following == "&" and word[0].isalpha()
        starts = _is_capitalised(word) and (word[0].isalpha() or _is_coined(word, language))
        if not (continues or alone or starts):
            break
        if word.endswith(("'s", "’s", "'", "’")) and len(words) > len(name) + 1:
            name.append(re.sub("['’]s?$", "", word))
            break
        name.append(word)
    while name and name[-1] in _CONNECTORS:
        name.pop()
    if len(name) > _MAX_WORDS or any(word.lower() in _TOPIC_WORDS for word in name):
        return []
    if all(word.lower() in _TERMS for word in name) or any(map(_is_modifier, name)):
        return []
    return name


def _split_at_ampersand(words: list[str], language: str) -> list[list[str]]:
    """Two names, as in "Norvik & Zento", or one, as in "Norvik Home & Office"."""
    if "&" not in words:
        return [words]
    place = words.index("&")
    left, right = words[:place], words[place + 1 :]
    is_one_name = len(left) > 1 and not any(_is_coined(word, language) for word in right)
    return [words] if is_one_name else [left, right]


def _is_capitalised(word: str) -> bool:
    """Words of a script without capitals pass when they are short enough to be a name."""
    return word != word.lower() or (word.isalpha() and word == word.upper() and len(word) <= 12)


def _is_modifier(word: str) -> bool:
    """Such as "Cloud-based" or "AI-First"."""
    head, hyphen, tail = word.rpartition("-")
    return bool(hyphen) and is_everyday(tail) and (tail.islower() or head.lower() in _TERMS)


@lru_cache(maxsize=20_000)
def _is_coined(word: str, language: str) -> bool:
    if word.lower() in _TERMS or word.lower() == word.upper() or not word[0].isalnum():
        return False
    if re.search(r"[a-z][A-Z]|\d[A-Z][a-z]|[a-z]{2}[.:][a-z]{2}", word):
        return True
    if "\u0400" <= word[0] <= "\u04ff":
        language = "ru"
    return any(
        len(piece) > 2
        and piece.lower() not in _TERMS
        and not (is_everyday(piece, language) or is_everyday(piece))
        for piece in re.findall(r"[^\W\d_]+", word)
    )
