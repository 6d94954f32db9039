"""Roll models up to their maker: "Norvik Air 2" and "Norvik Pro" are both Norvik's."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache

from howoften.core.discovery.usage import Reading, Usage, has_model_code, is_acronym
from howoften.core.matching.names import brand_key
from howoften.core.matching.words import is_everyday

Words = tuple[str, ...]

_MODELS_SHARE = 0.25
_MAIN_SHARE = 0.8
_ALONE_SHARE = 0.1
_STYLED_LINE = re.compile(r" [A-Z][a-z]+[A-Z]")
_POSSESSIVE = re.compile(r"['’]s$")
_PARTICLES = frozenset({"the", "and", "of", "de"})


@lru_cache(maxsize=20_000)
def words_of(name: str) -> Words:
    bare = re.sub(r"(?<=\w)(?=\.[a-z]{2,6}$)", " ", name)  # "Norvik.com" extends "Norvik".
    return tuple(filter(None, map(brand_key, bare.split())))


def is_model(name: str) -> bool:
    return any(map(str.isdigit, name.partition(" ")[2]))


class Makers:
    """For each name, the opening words that are its maker, or else the name itself."""

    def __init__(
        self, offers: Mapping[str, float], languages: Mapping[str, str | None], usage: Usage
    ) -> None:
        self.usage = usage
        self.whole = {words_of(name): weight for name, weight in offers.items()}
        self.branches: defaultdict[Words, dict[str, float]] = defaultdict(lambda: defaultdict(int))
        self.models: Counter[Words] = Counter()
        for name, weight in offers.items():
            words = words_of(name)
            for length in range(1, len(words)):
                self.branches[words[:length]][words[length]] += weight
                self.models[words[:length]] += is_model(name)
        # Where answers recommend models, a long name is a model too. Elsewhere it is a firm's.
        models = [offers[name] for name in offers if is_model(name) or _STYLED_LINE.search(name)]
        self.of_products = len(models) > 1 and sum(models) >= _MODELS_SHARE * sum(offers.values())
        self._makers = {name: self._maker(name, languages[name]) for name in offers}

    def __getitem__(self, name: str) -> str:
        return self._makers[name]

    def _maker(self, name: str, language: str | None) -> str:
        written, words = name.split(), words_of(name)
        if len(written) == 2 and written[1].isdigit() and self.usage.has_site(name):
            return name  # The number is part of the maker's name.
        if len(written) > 2 and self._is_qualified(written, language):
            return self._maker(name.partition(" ")[2], language)
        for length in range(1, min(len(written), len(words), 4)):
            start = " ".join(written[:length])
            owner = _POSSESSIVE.sub("", start)
            if owner != start and words_of(owner) in self.whole:
                return owner
            is_whole_words = words_of(start) == words[:length]
            if is_whole_words and self._ends_maker(start, written[length:], language):
                return start
        return name

    def _is_qualified(self, written: list[str], language: str | None) -> bool:
        """Whether a word stands before a better known name, as in "Refurbished Norvik Air"."""
        first, rest = words_of(written[0]), words_of(" ".join(written[1:3]))
        word = written[0]
        if self.usage.is_coined(word, language) or self.usage.is_used(word) or is_acronym(word):
            return False
        return not self.usage.is_common(written[1]) and self._weight(rest) > self._weight(first)

    def _weight(self, words: Words) -> float:
        return self.whole.get(words, 0) + sum(self.branches.get(words, {}).values())

    def _forks(self, words: Words) -> bool:
        weights = self.branches.get(words, {}).values()
        return max(weights, default=0) < _MAIN_SHARE * sum(weights)

    def _ends_maker(self, start: str, rest: list[str], language: str | None) -> bool:
        usage, words, following = self.usage, words_of(start), rest[0]
        is_stub = start.endswith(".") or (len(start) < 3 and not start.isupper())
        if is_stub or words[-1] in _PARTICLES or brand_key(following) in _PARTICLES:
            return False
        reading = usage.reading(start, language)
        if reading is Reading.PLACE and not self.models[words]:
            return False
        forks, alone = self._forks(words), self.whole.get(words, 0)
        if alone and (forks or self.of_products or alone > _ALONE_SHARE * self._weight(words)):
            return True
        coded = has_model_code(following) or (following[0].isdigit() and self.of_products)
        has_site = usage.has_site(start)
        # Unrelated names share everyday words: "Blue Finch" and "Blue Harbor" have no maker Blue.
        if len(words) == 1 and usage.is_common(start):
            return self.of_products and (forks or coded) and (has_site or self.models[words] > 1)
        is_known = reading is Reading.NAME and (has_site or bool(usage.inside[start]))
        if coded or (is_known and (forks or self.of_products)):
            return True
        if self.of_products:
            return self._heads_models(start, rest, language)
        # Nor are "Marlow Heating" and "Marlow Plumbing" one firm.
        if not forks or all(map(usage.is_common, self.branches[words])):
            return False
        has_a_range = len(self.branches[words]) > 2 and usage.is_used(start)
        return len(words) > 1 or usage.is_coined(start, language) or has_a_range

    def _heads_models(self, start: str, rest: list[str], language: str | None) -> bool:
        """A model's first word is its maker, unless that is half of a name such as Blue Finch."""
        words, following, longer = words_of(start), rest[0], f"{start} {rest[0]}"
        if len(self.branches[words]) > 1:
            return True
        if self.usage.inside[longer] or (is_everyday(following) and self._forks(words_of(longer))):
            return False
        is_distinct = len(words) == 1 and self.usage.is_coined(start, language)
        is_described = len(rest) > 1 and self.usage.is_common(following)
        return is_distinct or is_described or is_acronym(start) or bool(self.models[words])
