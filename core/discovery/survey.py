"""The names in a set of runs, weighed, rolled up to their makers and counted."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from howoften.core.discovery.answer import answers_of
from howoften.core.discovery.makers import Makers, Words, is_model, words_of
from howoften.core.discovery.offered_names import offers_in
from howoften.core.discovery.publishers import is_publication
from howoften.core.discovery.sites import Sites
from howoften.core.discovery.usage import Reading, Usage
from howoften.core.matching.legal_forms import without_legal_form
from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.matching.names import brand_key
from howoften.core.reading.links import sources_of
from howoften.core.records import RunRecord

_MAX_NAMES = 400
_MAX_NAME_LENGTH = 80
_MAX_PRODUCTS = 10
_IN_PROSE = 0.4
"""What a name in a sentence weighs, beside one that heads an option."""
_LEAST_OFFERED = 0.1
_MAIN_PRODUCT = 1 / 3

_Weights = dict[str, float]


class Survey:
    """A name is known by its words, without any legal form."""

    def __init__(self, runs: Sequence[RunRecord]) -> None:
        self._answers = answers_of(runs)
        self._sites = Sites((*(sources_of(run) or ()), *run.retrieved) for run in runs)
        self._usage = Usage(self._answers, self._sites.labels)
        self._languages: dict[str, str | None] = {}
        self._in_full: dict[str, str] = {}
        """Each name's commonest spelling, legal form and all."""
        self._offered = self._respelt(self._put_forward(runs))
        self._offers = _totals(self._offered)
        self._makers = Makers(self._offers, self._languages, self._usage)
        self.weights: defaultdict[Words, float] = defaultdict(float)
        """How many runs put a name or one of its models forward."""
        self._products: defaultdict[Words, list[str]] = defaultdict(list)
        names = self._rolled_up()
        self.holders = self._find(names)
        """For each name, the positions of the runs that hold it."""
        fragments = self._fragments()
        self.names = {
            words: self._in_full.get(name, name)
            for words, name in names.items()
            if words not in fragments and not self._is_background(words)
        }

    def products(self, words: Words) -> tuple[str, ...]:
        return tuple(self._products[words][:_MAX_PRODUCTS])

    def maker_of_line(self, words: Words) -> Words:
        """Norvik, for "AeroBook" where other answers write "Norvik AeroBook 2"."""
        return self._lines.get(words[0], ())

    def site(self, words: Words) -> str | None:
        name = without_legal_form(self.names[words])
        return self._sites.own(name, self.holders[words], self._usage)

    def _put_forward(self, runs: Sequence[RunRecord]) -> list[_Weights]:
        """For each run, the names that it puts forward, and how plainly."""
        usage, read = self._usage, offers_in(self._answers, self._usage)
        options = Counter(name for offers in read for name in set(offers.options))
        labels = Counter(name for offers in read for name in offers.labels)
        known = {*options, *(name for offers in read for name in offers.in_prose)}
        offered = []
        for run, answer, offers in zip(runs, self._answers, read, strict=True):
            plain = (_in_plain_form(name, answer.language, known) for name in offers.in_prose)
            weights = dict.fromkeys(plain, _IN_PROSE) | dict.fromkeys(offers.options, 1.0)
            for name in list(weights):
                # What most answers use as a label is one, though it strayed into a list of names.
                is_sure = usage.reading(name, answer.language) is Reading.NAME
                if labels[name] > (3 * options[name] + 1 if is_sure else options[name]):
                    del weights[name]
            marked = [n for n in run.entities if not (is_publication(n) or usage.is_place(n))]
            offered.append(weights | dict.fromkeys((*marked, *(run.brands or ())), 1.0))
        return offered

    def _respelt(self, offered: list[_Weights]) -> list[_Weights]:
        """With one spelling for each name."""
        usual: dict[str, str] = {}
        spellings: dict[str, str] = {}
        for written in _totals(offered):
            name = " ".join(written.split())
            if len(name) <= _MAX_NAME_LENGTH and (key := brand_key(without_legal_form(name))):
                spellings[written] = usual.setdefault(key, without_legal_form(name))
                self._in_full.setdefault(usual[key], name)
        respelt = []
        for answer, weights in zip(self._answers, offered, strict=True):
            respelt.append(
                {spellings[n]: weight for n, weight in weights.items() if n in spellings}
            )
            self._languages |= dict.fromkeys(respelt[-1], answer.language)
        return respelt

    def _rolled_up(self) -> dict[Words, str]:
        """The makers, and any product that is much of what is said of its maker."""
        makers = self._makers
        for weights in self._offered:
            by_strength = sorted(weights, key=weights.__getitem__)
            plainest = {
                words_of(n): weights[name] for name in by_strength for n in (name, makers[name])
            }
            for words, weight in plainest.items():
                self.weights[words] += weight
        names = {words_of(makers[name]): makers[name] for name in reversed(self._offers)}
        for name in self._offers:
            words, maker = words_of(name), words_of(makers[name])
            is_main = self.weights[words] >= _MAIN_PRODUCT * self.weights[maker]
            is_model_name = makers.of_products or is_model(name) or len(words) > len(maker) + 2
            if words == maker or (is_main and not is_model_name):
                names[words] = name
            for length in range(1, len(words)):
                self._products[words[:length]].append(name)
        kept = sorted(names, key=lambda words: -self.weights[words])[:_MAX_NAMES]
        return {words: names[words] for words in kept if words}

    def _find(self, names: Mapping[Words, str]) -> dict[Words, list[int]]:
        """Count as tracking each name would, so a name also counts inside a longer one."""
        matcher = Matcher(map(BrandSpec, names.values()))
        within = [_stretches(words) & names.keys() for words in names]
        holders: dict[Words, list[int]] = {words: [] for words in names}
        for position, (answer, weights) in enumerate(
            zip(self._answers, self._offered, strict=True)
        ):
            named = {matcher.identify(name) for name in weights}
            named.update(span[0] for span in matcher.spans(answer.folded, answer.prompt))
            for words in {w for place in named if place is not None for w in within[place]}:
                holders[words].append(position)
        return holders

    def _is_background(self, words: Words) -> bool:
        """A name that is everywhere but seldom put forward is a platform, a part or jargon."""
        held = len(self.holders[words])
        return not held or self.weights[words] < _LEAST_OFFERED * held

    def _fragments(self) -> set[Words]:
        """A sentence may hide where a name starts and ends, as in "try Night and Day Dental"."""
        return {
            part
            for words, held in self.holders.items()
            for part in _stretches(words) - {words}
            if self.holders.get(part) == held and self.weights[part] < min(1, self.weights[words])
        }

    @cached_property
    def _lines(self) -> dict[str, Words]:
        lines: dict[str, Words] = {}
        for name in self._offers:
            maker = self._makers[name]
            line = name.partition(f"{maker} ")[2].partition(" ")[0]
            is_coined = line and self._usage.is_coined(line, self._languages[name])
            if is_coined and not self._usage.is_place(line):
                lines.setdefault(brand_key(line), words_of(maker))
        return {line: maker for line, maker in lines.items() if line not in maker}


def _stretches(words: Words) -> set[Words]:
    return {words[i:j] for j in range(len(words) + 1) for i in range(j)}


def _totals(offered: list[_Weights]) -> _Weights:
    """Heaviest first."""
    totals: defaultdict[str, float] = defaultdict(float)
    for weights in offered:
        for name, weight in weights.items():
            totals[name] += weight
    return dict(sorted(totals.items(), key=lambda pair: -pair[1]))


def _in_plain_form(name: str, language: str | None, known: set[str]) -> str:
    """Undo what a sentence does to a name: a case ending added, or its own "'s" taken for one."""
    stems = [name[:-cut] for cut in (1, 2, 3) if language != "en" and name[-cut:].islower()]
    forms = [f"{name}'s", f"{name}’s", *(stem for stem in stems if len(stem) > 3)]
    return next((form for form in forms if form in known), name)
