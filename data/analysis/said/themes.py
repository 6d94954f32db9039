"""How often each theme comes up for a brand, beside its rivals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from howoften.core.reading.phrases import FEWEST_ANSWERS, distinctive_phrases
from howoften.core.reading.themes import Theme, ThemeFinder
from howoften.core.stats.intervals import Interval, z_score
from howoften.core.stats.shares import Clustered, clustered_share, gap_z
from howoften.data.analysis.said.sample import Quote, ReadAnswer, Sample
from howoften.data.analysis.scope import Reader
from howoften.data.store.notes import ThemeList

EXAMPLES = 3
_PHRASES_TRIED = 1000
"""A suggestion is the best of about so many phrases, and must beat the luck of them all."""
_QUOTABLE = range(25, 240)


@dataclass(frozen=True)
class ThemeShare:
    theme: Theme
    suggested: bool
    rate: Interval | None
    """Of the answers that name the brand. `None` if it is English only and none of them is."""
    rivals: dict[str, Interval | None]
    """The same for each rival, of the answers that name that rival."""
    of_rivals: Interval | None
    """The rivals taken together."""
    standing: int
    """1 or -1 where the rate is above or below `of_rivals` by more than chance explains, or 0."""
    quotes: tuple[Quote, ...]
    """Every clause that was counted."""

    @property
    def examples(self) -> list[Quote]:
        """The most repeated wordings of a readable length, from different answers."""
        repeats = Counter(quote.text for quote in self.quotes)
        ranked = sorted(self.quotes, key=lambda q: (len(q.text) not in _QUOTABLE, -repeats[q.text]))
        chosen: list[Quote] = []
        for quote in ranked:
            if all(quote.text != one.text and quote.run_id != one.run_id for one in chosen):
                chosen.append(quote)
                if len(chosen) == EXAMPLES:
                    break
        return chosen


def theme_shares(reader: Reader, sample: Sample, stored: ThemeList) -> list[ThemeShare]:
    """The project's themes and the suggested ones, by falling rate."""
    themes = [*stored.themes, *_suggestions(reader, sample, stored)]
    finder, confidence = ThemeFinder(themes), reader.confidence
    quotes: list[list[Quote]] = [[] for _ in themes]
    found: dict[int, list[tuple[ReadAnswer, set[int]]]] = {}
    for brand, answers in {sample.own: sample.answers, **sample.rivals}.items():
        found[brand] = [(answer, set()) for answer in answers]
        for answer, places in found[brand]:
            for remark in answer.remarks.of(brand):
                for place in finder.find(remark.words):
                    if answer.remarks.english or not themes[place].english_only:
                        places.add(place)
                        if brand == sample.own:
                            quotes[place].append(answer.quote(remark.clause))

    def tally(place: int, *brands: int) -> Clustered:
        any_language = not themes[place].english_only
        read = chain.from_iterable(found[brand] for brand in brands)
        counted = [(one, places) for one, places in read if any_language or one.remarks.english]
        return [place in places for _, places in counted], [one.cluster for one, _ in counted]

    def share(counted: Clustered) -> Interval | None:
        return clustered_share(*counted, confidence=confidence)

    shares = []
    for place, theme in enumerate(themes):
        suggested = place >= len(stored.themes)
        ours, theirs = tally(place, sample.own), tally(place, *sample.rivals)
        rate, of_rivals, gap = share(ours), share(theirs), gap_z(ours, theirs)
        needed = z_score(
            1 - (1 - confidence) / (_PHRASES_TRIED if suggested else len(stored.themes))
        )
        rivals = {reader.brands[brand].name: share(tally(place, brand)) for brand in sample.rivals}
        standing = (gap >= needed) - (gap <= -needed)
        shares.append(
            ThemeShare(theme, suggested, rate, rivals, of_rivals, standing, tuple(quotes[place]))
        )
    return sorted(shares, key=lambda each: -each.rate.value if each.rate else 1)


def _suggestions(reader: Reader, sample: Sample, stored: ThemeList) -> list[Theme]:
    """Against the rivals or, where little is said of them, against the rest of each answer."""
    own = _said(sample.own, sample.answers)
    if len(own) < FEWEST_ANSWERS:
        return []
    others = [text for brand, answers in sample.rivals.items() for text in _said(brand, answers)]
    if len(others) < FEWEST_ANSWERS or 4 * sum(map(len, others)) < sum(map(len, own)):
        others = [one.remarks.rest(sample.own) for one in sample.answers if one.remarks.english]
    keywords = (keyword for theme in (*stored.themes, *stored.hidden) for keyword in theme.keywords)
    taken = [*(one for one in keywords if not one.startswith("-")), *stored.declined]
    names = {theme.name.casefold() for theme in stored.themes}
    found = distinctive_phrases(own, others, taken=[*taken, *reader.brand.name.split()[:1]])
    return [theme for theme in found if theme.name.casefold() not in names]


def _said(brand: int, answers: Sequence[ReadAnswer]) -> list[str]:
    return [
        "\0".join(one.nameless for one in remarks.of(brand) if len(one.clause.brands) == 1)
        for *_, remarks in answers
        if remarks.english
    ]
