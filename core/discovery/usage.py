"""How a set of answers writes each word, and what that makes of a capitalised phrase."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from enum import Enum
from functools import cached_property, lru_cache
from itertools import pairwise, zip_longest
from random import Random

from dateutil.parser import parserinfo

from howoften.core.discovery.answer import Answer
from howoften.core.discovery.phrases import is_legal_form
from howoften.core.discovery.places import is_in_address, is_on_the_map, words_for_where
from howoften.core.matching.names import brand_key
from howoften.core.matching.words import is_everyday

_MARKS = '*_,.;:!?()"“”«»'
_MODEL_CODE = re.compile(r"[A-Za-z]-?\d|\d[A-Za-z]+\d|\b(?!20\d\d)\d{3,5}\b")
_STYLED = re.compile(r"[a-z][A-Z]|\d[A-Z][a-z]|[a-z]{2}\.[a-z]{2}")
_LETTERS = re.compile(r"[^\W\d_]+")
_CALENDAR = frozenset(max(names, key=len) for names in (*parserinfo.WEEKDAYS, *parserinfo.MONTHS))
_ENOUGH_TEXT = 500_000
_FAR_MORE = 5
_PLACE_SHARE = 0.4
_LONGEST_ACRONYM = 5
_SHORTEST_STEM = 4


class Reading(Enum):
    NAME = "name"
    OPEN = "nothing tells, so its neighbours in the layout must"
    WORD = "everyday words, which the answers also write in lower case"
    PLACE = "place"


class Usage:
    """Evidence from all the answers, so that one answer's prose explains another's heading."""

    def __init__(self, answers: Sequence[Answer], sites: Collection[str] = ()) -> None:
        self._sites = sites
        answers = _spread(answers)
        self._tokens = " ".join(answer.text for answer in answers).split()
        self._lower: Counter[str] = Counter()
        for token, count in Counter(self._tokens).items():
            if (word := token.strip(_MARKS)).islower():
                self._lower[word] += count
        self.inside: Counter[str] = Counter()
        """How often a phrase stands by itself within a sentence."""
        self._written: Counter[str] = Counter()
        self._where: Counter[str] = Counter()
        for answer in answers:
            self._note(answer)
        # What is listed after a town is a town, unless it names a trade.
        self._where.update(
            [
                phrase.name
                for answer in answers
                for phrase in answer.phrases
                if phrase.listed_after and self._is_said_of_where(phrase.listed_after)
                if not self._lower[phrase.name.rpartition(" ")[2].lower()]
            ]
        )
        self._opens: Counter[str] = Counter()
        for name, count in self.inside.items():
            words = name.split(" ", 2)
            for start in {words[0], " ".join(words[:2])}:
                self._opens[start] += count
        self._readings: dict[tuple[str, str | None], Reading] = {}

    def _note(self, answer: Answer) -> None:
        where, text = words_for_where(answer.language), answer.text
        asked_where = [word for word in where if answer.asks_about(word)]
        for name, start, end, after, inside, _, _ in answer.phrases:
            first, _, rest = name.partition(" ")
            if rest and not inside and first.lower() in where:  # "In Oslo, try Norvik."
                name, after = rest, first.lower()
            # A detail after a name, as in "Norvik (Oslo)", may be a town or anything else.
            self._written[name] += not text.endswith(("(", "– ", "— "), 0, start)
            if inside and not (answer.language == "de" and self._is_plain(name, "de")):
                self.inside[name] += 1
            if (
                after in where
                or is_in_address(text, start, end)
                or any(answer.asks_about(f"{word} {name}") for word in asked_where)
            ):
                self._where[name] += 1

    def reading(self, name: str, language: str | None) -> Reading:
        if (name, language) not in self._readings:
            self._readings[name, language] = self._read(name, language)
        return self._readings[name, language]

    def _read(self, name: str, language: str | None) -> Reading:
        if self.is_place(name):
            return Reading.PLACE
        first, *rest = name.split()
        start = " ".join([first, *rest[:1]])
        if name.islower():
            is_new = _is_coined(name, language)
            return (
                Reading.NAME if is_new and "." in name else Reading.OPEN if is_new else Reading.WORD
            )
        if first[0].isdigit() and not _STYLED.search(first):
            return Reading.NAME if self.has_site(name) else Reading.OPEN
        if name.removesuffix("s") in _CALENDAR:
            return Reading.OPEN
        if self._is_adjective(first) or (name.istitle() and is_legal_form(name)):
            return Reading.WORD
        if (
            self.is_common(first)
            and self._opens[" ".join(rest[:2])] > _FAR_MORE * self._opens[start]
            and self.reading(" ".join(rest), language) is Reading.NAME
        ):
            return Reading.WORD  # "Choose Norvik"
        is_used = self.is_used(first) or self.is_used(start)
        if not is_acronym(first) and (
            self.is_coined(first, language) or (is_used and (rest or self.inside[name]))
        ):
            return Reading.NAME
        if self._in_lower_case(start):
            return Reading.WORD
        openings = (" ".join([first, *rest[:length]]) for length in range(not is_acronym(first), 4))
        if self.has_site(name) or any(map(self.has_site, openings)):
            return Reading.NAME
        if not self._lower[first.lower()] and any(
            has_model_code(word) or self.is_coined(word, language) for word in rest
        ):
            return Reading.NAME
        return Reading.OPEN

    @staticmethod
    def _is_adjective(word: str) -> bool:
        """Such as "Norvik-based", which describes something else."""
        head, _, tail = word.rpartition("-")
        return bool(head) and tail.islower() and len(tail) > 3 and is_everyday(tail)

    def is_place(self, name: str) -> bool:
        if self._is_said_of_where(name):
            return True
        return is_on_the_map(name) and (bool(self._where[name]) or not self.has_site(name))

    def is_named_after_place(self, name: str, language: str | None) -> bool:
        """Whether it is a place and everyday words, as a council or a station is."""
        words = name.split()
        runs = ((i, j) for j in range(len(words) + 1) for i in range(max(0, j - 3), j))
        return not self.has_site(name) and any(
            self._is_said_of_where(" ".join(words[i:j]))
            and self._is_plain(" ".join(words[:i] + words[j:]), language)
            for i, j in runs
        )

    def _is_said_of_where(self, name: str) -> bool:
        return self._where[name] >= max(1, _PLACE_SHARE * self._written[name])

    def is_coined(self, word: str, language: str | None) -> bool:
        """Whether it is in no dictionary, and is not the trade's own jargon."""
        return _is_coined(word, language) and not self.is_common(word)

    def is_common(self, word: str) -> bool:
        return self._lower[word.lower()] > self._opens[word]

    def has_site(self, name: str) -> bool:
        return brand_key(name) in self._sites

    def is_used(self, words: str) -> bool:
        """Whether sentences give these words capitals more often than not."""
        return bool(self._opens[words]) and self._opens[words] > self._in_lower_case(words)

    def _in_lower_case(self, words: str) -> int:
        first, _, second = words.lower().partition(" ")
        if not second or not self._lower[first]:
            return self._lower[first]
        return sum(self._pairs[first, second + mark] for mark in ("", ",", ".", "**", ":"))

    @cached_property
    def _pairs(self) -> Counter[tuple[str, str]]:
        return Counter(pairwise(self._tokens))

    @staticmethod
    def _is_plain(name: str, language: str | None) -> bool:
        return not any(_is_coined(word, language) for word in name.split())


def _spread(answers: Sequence[Answer]) -> Sequence[Answer]:
    """Enough to show how words are written, from every prompt in turn."""
    length = sum(len(answer.text) for answer in answers)
    if length <= _ENOUGH_TEXT:
        return answers
    by_prompt: defaultdict[str, list[Answer]] = defaultdict(list)
    for answer in Random(0).sample(answers, len(answers)):
        by_prompt[answer.prompt].append(answer)
    in_turn = [each for turn in zip_longest(*by_prompt.values()) for each in turn if each]
    return in_turn[: math.ceil(len(answers) * _ENOUGH_TEXT / length)]


def is_acronym(word: str) -> bool:
    """Such as XXL, CRMs or 4K. A maker may be one too, so capitals alone prove nothing."""
    stem = word.partition("-")[0].removesuffix("s")
    if len(stem) == 1 and "-" in word:
        return word.isupper()
    return stem.isupper() and (len(stem) <= _LONGEST_ACRONYM or not stem.isalpha())


def has_model_code(name: str) -> bool:
    return bool(_MODEL_CODE.search(name))


@lru_cache(maxsize=50_000)
def _is_coined(word: str, language: str | None) -> bool:
    if is_acronym(word) or word.lower() == word.upper():
        return False
    if _STYLED.search(word):
        return True
    return language is not None and any(
        len(piece) > 2 and not is_acronym(piece) and not _is_listed(piece, language)
        for piece in _LETTERS.findall(word)
    )


def _is_listed(word: str, language: str) -> bool:
    if is_everyday(word) or is_everyday(word, language):
        return True
    # Many languages write a new compound as one word. In English that is how brands are made.
    return language in ("da", "de", "fi", "is", "nb", "nl", "sv") and any(
        is_everyday(word[cut:].title(), language)
        and (is_everyday(word[:cut], language) or is_everyday(word[:cut].rstrip("s"), language))
        for cut in range(_SHORTEST_STEM, min(len(word), 40) - _SHORTEST_STEM + 1)
    )
