"""A firm's name without its legal form, which answers and prompts mostly leave out."""

import re
from functools import cache, lru_cache

from howoften.core.matching.folding import Folded
from howoften.core.matching.words import is_everyday, word_set

_ALSO = "ug|ug haftungsbeschrankt|& co kg|co kg|co ltd|pty|pvt|ggmbh|pbc|ou|sl|slu|ао|зао|тов"
# These end far more products, shops and editions than firms.
_NEVER = word_set("uk nl private unlimited peec xt ep pc sd")
_ONLY_LEGAL = word_set("inc incorporated corp corporation limited ltd llc plc gmbh oy aps")
_IN_FRONT = word_set("ооо оао пао ао зао тов pt uab sia oy ab")
_UNSPACED = re.compile(
    r"株式会社|有限会社|合同会社|(?:股份)?有限(?:责任)?公司|주식회사|[(（][주株][)）]"
)
_LONGEST = 4


@lru_cache(maxsize=50_000)
def without_legal_form(name: str) -> str:
    """The name itself if it has no legal form, or would be lost without it.

    >>> [without_legal_form(name) for name in ("Norvik GmbH & Co. KG", "Zento, Inc.", "Harbor Spa")]
    ['Norvik', 'Zento', 'Harbor Spa']
    """
    words = _UNSPACED.sub(" ", name).split()
    while size := _closing_form(words):
        del words[-size:]
    if len(words) > 1 and _term(words[:1]) in _IN_FRONT and not _is_plain_english(words[1:]):
        del words[0]
    if words == name.split():
        return name
    short = " ".join(words).strip(' ,&«»"“”')
    return short if sum(map(str.isalpha, short)) > 1 else name


def _closing_form(words: list[str]) -> int:
    """How many of the last words are a legal form."""
    for size in range(min(_LONGEST, len(words) - 1), 0, -1):
        rest, form = words[:-size], words[-size:]
        term = _term(form)
        if term not in _terms():
            continue
        if term in _ONLY_LEGAL or re.search(r"\w[./]\w", form[-1]):
            return size
        if size == 1 and _ends_the_name(rest, form[0]):
            return 0
        # In "Fast Company" and "Harbor Spa" it is a word of the name.
        is_word = not form[-1].isupper() and _is_plain_english(form)
        return 0 if is_word and _is_plain_english(rest) else size
    return 0


def _ends_the_name(rest: list[str], last: str) -> bool:
    """Whether a legal form's letters mean a model, a region or a trade here."""
    if len(last.rstrip(".")) <= 2 and (rest[0][0].islower() or rest[-1][-1].isdigit()):
        return True  # "iPhone SE"
    if last in ("SE", "SA"):  # "Norvik Watch SE" and "Visit SA", but not "SAP SE".
        words = rest[-1:] if last == "SE" else rest
        return not rest[-1].isupper() and _is_plain_english(words)
    return last == "Spa"  # The Italian form is S.p.A. or SpA.


def _is_plain_english(words: list[str]) -> bool:
    return all(map(is_everyday, re.findall(r"[^\W\d]+", " ".join(words))))


def _term(words: list[str]) -> str:
    return re.sub(r"[.,()]", "", Folded(" ".join(words)).text.lower())


@cache
def _terms() -> frozenset[str]:
    from cleanco.clean import get_unique_terms

    return (
        frozenset(_term(term.split()) for term in {*get_unique_terms(), *_ALSO.split("|")}) - _NEVER
    )
