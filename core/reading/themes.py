"""Themes: lists of keywords, and whether a clause holds one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from howoften.core.matching.folding import Folded

# Scripts that put no space between words are compared a character at a time.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_UNSPACED}$€£¥₹]|(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0980-\u0dff])++")
_ASCII_TOKEN = re.compile(r"[a-z0-9]++|\$")
_TYPOGRAPHY = re.compile("[‑–—’“”→]")


class Theme(NamedTuple):
    """A point that answers make of a brand, known by any of its keywords."""

    name: str
    keywords: tuple[str, ...]
    """Words or phrases. A final `*` stands for any ending, and a leading `-` rules a phrase out."""

    @property
    def english_only(self) -> bool:
        """Whether the keywords are a preset's, and so blind to other languages."""
        return any(self.keywords == preset.keywords for preset in PRESETS)


def _preset(name: str, keywords: str) -> Theme:
    return Theme(name, tuple(" ".join(each.split()) for each in keywords.split(",")))


PRESETS = (
    # No currency signs: a price tag in brackets is a stated fact, and no talk of price.
    _preset(
        "Price",
        """pric*, cost, cheap*, afford*, expensive, inexpensive, budget, free, fee, value, discount,
        starting at, start at, paid plan, -feel free, -free form, -resale value, -lifetime value""",
    ),
    _preset(
        "Good value",
        """cheap*, afford*, inexpensive, economical, budget friendly, budget pick, budget option,
        best value, good value, great value, cost effective, low cost, lowest price, bargain,
        value for money, -not cheap*, -not the cheapest""",
    ),
    _preset(
        "Ease of use",
        """easy, easi*, ease, simpl*, intuitive, user friendly, beginner, learning curve,
        straightforward, friction*, clunky, complicated, setup, set up, hassle""",
    ),
    _preset(
        "Quality",
        """quality, well made, well built, durab*, sturdy, polished, accura*, craftsmanship,
        workmanship, reliab*, unreliable, dependable, buggy, flimsy""",
    ),
    _preset(
        "Support",
        """customer service, customer support, customer care, support team, phone support,
        chat support, help desk, support is, support can, good support, poor support,
        responsive support, helpful staff, warrant*, 24 7""",
    ),
    _preset(
        "Trust",
        """trust*, reputa*, well established, well known, well regarded, respected, proven, award,
        accredit*, certified, licensed, track record, highly rated, top rated, industry standard""",
    ),
    _preset(
        "Speed",
        """fast, faster, fastest, quick, quicker, speed*, slow*, latency, turnaround, same day,
        wait time, delay, sluggish, -quick pick, -quick start""",
    ),
    _preset(
        "Security and privacy",
        """secur*, privacy, private, encrypt*, complian*, gdpr, hipaa, soc 2, self host*,
        on prem*, air gapped, data retention, data control""",
    ),
    _preset(
        "Integrations",
        """integrat*, plugin, plug in, extension, ecosystem, compatib*, connect to, connects to,
        connects with, works with, sync, app market*""",
    ),
)


def tokens_of(text: str) -> list[str]:
    """Words and currency signs, in lower case and without accents.

    >>> tokens_of("Multi‑file Qualität: €5")
    ['multi', 'file', 'qualitat', '€', '5']
    """
    if text.isascii() or (text := _TYPOGRAPHY.sub(" ", text)).isascii():
        return _ASCII_TOKEN.findall(text.lower())
    return _TOKEN.findall(Folded(text).lower())


def spaced(text: str) -> str:
    """The form in which keywords are looked for."""
    return f" {' '.join(tokens_of(text))} "


class ThemeFinder:
    """Finds all themes in one pass. A keyword also matches with -s, -es, -ed or -ing.

    >>> finder = ThemeFinder([Theme("Price", ("fee", "cheap*", "-no fee")), Theme("Van", ("van",))])
    >>> [finder.find(spaced(text)) for text in ("Cheapest vans", "No fees", "Coffee in a vanity")]
    [{0, 1}, set(), set()]
    """

    def __init__(self, themes: Sequence[Theme]) -> None:
        meanings: defaultdict[str, list[tuple[int, bool]]] = defaultdict(list)
        for place, theme in enumerate(themes):
            for keyword in theme.keywords:
                for form in _forms(keyword):
                    meanings[form].append((place, keyword.startswith("-")))
        self._finder = AhoCorasick(list(meanings))
        self._meanings = list(meanings.values())

    def find(self, words: str) -> set[int]:
        """The positions of the themes that `spaced` text holds."""
        hits: list[tuple[int, int, int]] = []
        ruled_out: list[tuple[int, int, int]] = []
        for form, start, end in self._finder.find_matches_as_indexes(words, True):
            for theme, rules_out in self._meanings[form]:
                (ruled_out if rules_out else hits).append((theme, start, end))
        return {theme for theme, start, end in hits if not _inside(theme, start, end, ruled_out)}


def _forms(keyword: str) -> Iterator[str]:
    stem = " ".join(tokens_of(keyword))
    if stem and keyword.endswith("*"):
        yield f" {stem}"
    elif stem:
        yield from (f" {stem}{ending} " for ending in ("", "s"))
        if len(stem) > 3 and not stem.endswith("ee"):
            yield from (f" {stem.removesuffix('e')}{ending} " for ending in ("es", "ed", "ing"))
            yield from [f" {stem[:-1]}ies "] * stem.endswith("y")


def _inside(theme: int, start: int, end: int, phrases: Iterable[tuple[int, int, int]]) -> bool:
    return any(theme == other and left <= start and end <= right for other, left, right in phrases)
