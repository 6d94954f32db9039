"""What one run says of the tracked brands."""

from typing import Literal, NamedTuple

from howoften.core.matching import Matcher
from howoften.core.records import LabelSource, Recommendation, RunRecord, Sentiment

NamedSource = Literal["text", "entities", "imported", "review"]


class Mention(NamedTuple):
    brand: int
    rank: int
    named_source: NamedSource
    recommendation: Recommendation | None
    recommendation_source: LabelSource | None
    sentiment: Sentiment | None
    sentiment_source: LabelSource | None


class Score(NamedTuple):
    mentions: tuple[Mention, ...]
    abstained: bool | None
    abstained_source: LabelSource | None


def score(matcher: Matcher, run: RunRecord) -> Score:
    if run.status != "ok":
        return Score((), None, None)
    order: dict[int | str, NamedSource] = {}
    if run.answer:
        order = {match.brand: "text" for match in matcher.find(run.answer)}
    for name in run.entities if run.answer else (*(run.brands or ()), *run.entities):
        brand = matcher.identify(name)
        order.setdefault(name if brand is None else brand, "entities" if run.answer else "imported")
    mentions = tuple(
        Mention(brand, rank, source, None, None, None, None)
        for rank, (brand, source) in enumerate(order.items(), 1)
        if isinstance(brand, int)
    )
    return Score(mentions, run.abstained, None if run.abstained is None else "imported")
