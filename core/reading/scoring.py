"""What one run says of the tracked brands: who is named, in what order, and with which labels."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from howoften.core.matching.disclaimers import BrandSpan
from howoften.core.matching.folding import Folded
from howoften.core.matching.matcher import Matcher
from howoften.core.matching.names import brand_key
from howoften.core.matching.words import language_of
from howoften.core.reading.labels import abstains, label_brands
from howoften.core.records import (
    BrandLabel,
    Correction,
    LabelSource,
    Recommendation,
    RunRecord,
    Sentiment,
)

NamedSource = Literal["text", "entities", "imported", "review"]
_Order = dict[int | str, NamedSource]
"""Known brands in order of appearance: tracked ones by position, others by their key."""


class ScoredMention(NamedTuple):
    """A tracked brand that a run names. A label of `None` is not measured."""

    brand: int
    """Its position in `Matcher.brands`."""
    rank: int
    """From 1, among tracked brands and the names in the run's own list or entities."""
    named_source: NamedSource
    recommendation: Recommendation | None
    recommendation_source: LabelSource | None
    sentiment: Sentiment | None
    sentiment_source: LabelSource | None


class Score(NamedTuple):
    """Everything derived from one run's answer."""

    mentions: tuple[ScoredMention, ...]
    """In order of rank."""
    abstained: bool | None
    """Whether the engine declined to answer; `None` is not measured."""
    abstained_source: LabelSource | None


def score(matcher: Matcher, run: RunRecord) -> Score:
    """Score a run from its text and entities or, where it has no text, from its brand list."""
    if run.status != "ok":
        return Score((), None, None)
    abstained, abstained_source = _stated_abstention(run)
    order: _Order = {}
    ruled: dict[int, tuple[Recommendation, Sentiment]] = {}
    if run.answer and not run.answer.isspace():
        folded = Folded(run.answer)
        spans = matcher.spans(folded, run.prompt)
        if language_of(folded) == "en":
            ruled = label_brands(folded, spans) if spans else {}
            if abstained is None:
                abstained, abstained_source = not spans and abstains(folded), "rules"
        order = _order_in_text(matcher, run, folded, spans)
    else:
        _append(order, matcher, run.brands or (), "imported")
    _append(order, matcher, run.entities, "entities")
    if abstained:
        order.clear()
    for correction in run.corrections:
        _correct(order, matcher, correction)
    mentions = []
    for rank, (brand, named) in enumerate(order.items(), 1):
        if isinstance(brand, int):
            if labels := ruled.get(brand):
                mention = ScoredMention(brand, rank, named, labels[0], "rules", labels[1], "rules")
            elif named == "imported":
                mention = ScoredMention(brand, rank, named, "positive", "imported", None, None)
            else:
                mention = ScoredMention(brand, rank, named, None, None, None, None)
            mentions.append(mention)
    # Weakest first, so that a stronger source overwrites it.
    if run.model_labels:
        _relabel(mentions, matcher, run.model_labels, "model")
    if run.labels:
        _relabel(mentions, matcher, run.labels, "imported")
        _rerank(mentions, matcher, run.labels)
    if run.corrections:
        _relabel(mentions, matcher, run.corrections, "review")
    return Score(tuple(mentions), abstained, abstained_source)


def _stated_abstention(run: RunRecord) -> tuple[bool | None, LabelSource | None]:
    for correction in reversed(run.corrections):
        if correction.abstained is not None:
            return correction.abstained, "review"
    return run.abstained, None if run.abstained is None else "imported"


def _order_in_text(
    matcher: Matcher, run: RunRecord, folded: Folded, spans: list[BrandSpan]
) -> _Order:
    places: list[tuple[int, int | str]] = [(start, brand) for brand, start, _ in spans]
    for name in (*(run.brands or ()), *run.entities):
        if matcher.identify(name) is None and (start := _first_offset(folded, name)) >= 0:
            places.append((start, brand_key(name)))
    if len(places) > len(spans):
        places.sort(key=lambda place: place[0])
    return {brand: "text" for _, brand in places}


def _first_offset(folded: Folded, name: str) -> int:
    """Where an untracked name first appears, or -1. Lower case may be a word or an address."""
    text, words = _folded_name(name)
    if words is None:
        return folded.text.find(text) if brand_key(name) else -1
    start = folded.words.find(words)
    while start >= 0 and not text.islower() and folded.text[start : start + len(text)].islower():
        start = folded.words.find(words, start + 1)
    return start


@lru_cache(maxsize=20_000)
def _folded_name(name: str) -> tuple[str, bytes | None]:
    folded = Folded(name.strip())
    words = folded.words.strip()
    return folded.text, b" %b " % words if words and folded.text.isascii() else None


def _append(order: _Order, matcher: Matcher, names: Iterable[str], source: NamedSource) -> None:
    for name in names:
        brand = matcher.identify(name)
        if brand is not None:
            order.setdefault(brand, source)
        elif key := brand_key(name):
            order.setdefault(key, source)


def _correct(order: _Order, matcher: Matcher, correction: Correction) -> None:
    """An added brand keeps its place if it had one, and otherwise ranks last."""
    brand = matcher.named(correction.brand)
    if brand is not None and correction.named:
        order[brand] = "review"
    elif correction.named is False:
        order.pop(brand_key(correction.brand) if brand is None else brand, None)


def _rerank(mentions: list[ScoredMention], matcher: Matcher, labels: Sequence[BrandLabel]) -> None:
    """A file's own rank also counts the names that are not tracked here."""
    stated = {matcher.identify(each.brand): each.rank for each in reversed(labels) if each.rank}
    if stated:
        ranked = (each._replace(rank=stated.get(each.brand, each.rank)) for each in mentions)
        mentions[:] = sorted(ranked, key=lambda each: each.rank)


def _relabel(
    mentions: list[ScoredMention],
    matcher: Matcher,
    labels: Sequence[BrandLabel | Correction],
    source: LabelSource,
) -> None:
    places = {mention.brand: place for place, mention in enumerate(mentions)}
    resolve = matcher.named if source == "review" else matcher.identify
    # Backwards, so that of two labels for one brand the first is kept.
    for label in reversed(labels):
        brand = resolve(label.brand)
        if brand is None or brand not in places:
            continue
        mention = mentions[places[brand]]
        if label.recommendation:
            mention = mention._replace(
                recommendation=label.recommendation, recommendation_source=source
            )
        if label.sentiment:
            mention = mention._replace(sentiment=label.sentiment, sentiment_source=source)
        mentions[places[brand]] = mention
