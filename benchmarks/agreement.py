"""How far discovery and the sentiment rules agree with two published sets of answers.

    python benchmarks/agreement.py [FOLDER]

FOLDER holds `pressfront/` and `unprompted/` (see docs/matching.md). The rules were tuned on these
sets and their labels are model-labelled, so the figures are agreement, not accuracy.
"""

import csv
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from howoften.core.discovery.suggestions import names_in
from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.matching.names import shortlist_key
from howoften.core.reading.scoring import score
from howoften.core.records import RunRecord

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

Listed = list[tuple[str, list[str]]]
"""Answers, each with its published list of brands."""


class Agreement(NamedTuple):
    precision: float
    recall: float


def pressfront(folder: Path) -> Listed:
    rows = _rows(folder / "pressfront" / "responses.csv")
    return [(row["answer_text"], list(filter(None, row["brands"].split(" | ")))) for row in rows]


def unprompted(folder: Path) -> list[dict[str, Any]]:
    path = folder / "unprompted" / "ai-coding-assistants.json"
    return list(json.loads(path.read_text(encoding="utf-8"))["extractions"])


def unprompted_brands(folder: Path) -> Matcher:
    return Matcher(
        BrandSpec(row["brand"], tuple(filter(None, row["aliases"].split("|"))))
        for row in _rows(folder / "unprompted" / "brands.csv")
    )


def same_name(one: str, other: str) -> bool:
    return shortlist_key(one) == shortlist_key(other)


def same_brand(one: str, other: str) -> bool:
    """Equal, or one is the other with more words: "Wave" and "Wave Accounting"."""
    short, long = sorted((one, other), key=len)
    return same_name(one, other) or Matcher([BrandSpec(short)]).identify(long) is not None


def discovery_agreement(answers: Listed, same: Callable[[str, str], bool]) -> Agreement:
    """Precision and recall of `names_in`, pooled over the names of all answers."""
    right: list[bool] = []
    recalled: list[bool] = []
    for text, published in answers:
        found = names_in(text)
        right += (any(same(name, other) for other in published) for name in found)
        recalled += (any(same(name, other) for other in found) for name in published)
    return Agreement(sum(right) / len(right), sum(recalled) / len(recalled))


def sentiment_pairs(folder: Path) -> Counter[tuple[str, str | None]]:
    """Published and rule-made sentiment, for each brand that both find in an answer."""
    matcher = unprompted_brands(folder)
    pairs: Counter[tuple[str, str | None]] = Counter()
    for row in unprompted(folder):
        published = {matcher.named(brand["name"]): brand["sentiment"] for brand in row["brands"]}
        run = RunRecord(
            key="", prompt="", engine="", market="", collected_at=date.min, answer=row["answer"]
        )
        pairs.update(
            (published[mention.brand], mention.sentiment)
            for mention in score(matcher, run).mentions
            if mention.brand in published
        )
    return pairs


def _rows(path: Path) -> Iterable[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def main(folder: Path) -> None:
    matcher = unprompted_brands(folder)

    def same_with_aliases(one: str, other: str) -> bool:
        brand = matcher.identify(one)
        return same_brand(one, other) or (brand is not None and brand == matcher.identify(other))

    coding = [(row["answer"], [b["name"] for b in row["brands"]]) for row in unprompted(folder)]
    print("Discovery, from the text alone          precision  recall")
    for title, answers, same in (
        ("Pressfront, same name", pressfront(folder), same_name),
        ("Pressfront, same brand", pressfront(folder), same_brand),
        ("Unprompted, same name", coding, same_name),
        ("Unprompted, same brand or alias", coding, same_with_aliases),
    ):
        precision, recall = discovery_agreement(answers, same)
        print(f"  {title:<38}{precision:>9.3f}{recall:>8.3f}")

    pairs = sentiment_pairs(folder)
    labels = ("positive", "neutral", "negative")
    totals = {label: sum(n for (a, _), n in pairs.items() if a == label) for label in labels}
    print(f"\nSentiment, {pairs.total()} Unprompted labels")
    print(f"  rules agree            {sum(pairs[a, a] for a in labels) / pairs.total():.1%}")
    print(f'  always "positive"      {totals["positive"] / pairs.total():.1%}')
    for label in labels:
        print(f"  published {label:<13}{pairs[label, label]} of {totals[label]} matched")
    print("\nThe rules were tuned on these sets, whose labels are model-labelled.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else DATA)
