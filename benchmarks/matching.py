"""Brand matching against `answerline.brand_check`, on the same simulated 3 KB answers.

python benchmarks/matching.py
"""

import random
import time
from collections.abc import Callable
from typing import NamedTuple

from answerline import brand_check

from howoften.core.matching.matcher import BrandSpec, Matcher

ANSWER_SIZE = 3_000
TARGETS = {10: 5, 200: 50}
"""The least speed-up wanted, by number of brands."""

_EVERYDAY_NAMES = ("Harbor", "Blue Finch")
_PROSE = (
    "The right tool depends on how many invoices you send and who needs to see them.",
    "It’s quick to set up, and most teams won’t need a consultant to get going.",
    "Plans start at about $15 a month — more once you add payroll or extra seats.",
    "Reports are clear, although the mobile app is limited when you’re offline.",
    "Bank feeds cover the large banks, and receipts can be scanned from a phone.",
    "Support answers by chat within a day, and there is a free trial with no card.",
)


class Timing(NamedTuple):
    brands: int
    ours: float
    """Seconds an answer, building the matcher included."""
    theirs: float

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


def invented_brands(count: int) -> list[str]:
    """Coined names, and two made of everyday words, which cost more to check."""
    coined = [
        f"{start}{middle}{end}"
        for end in ("vik", "nto", "lia", "dex", "mora")
        for middle in "aeiou"
        for start in ("Nor", "Zel", "Tav", "Brim", "Kest", "Ulv", "Parn", "Quil", "Dov", "Fenn")
    ]
    return [*_EVERYDAY_NAMES, *coined][:count]


def simulated_answers(brands: list[str], count: int, seed: int = 0) -> list[str]:
    """Markdown with typographic marks, naming five brands twice each and linking to them."""
    rng = random.Random(seed)

    def answer() -> str:
        text = " ".join(rng.sample(_PROSE, 2)) + "\n\n"
        for place, name in enumerate(rng.sample(brands, 5), 1):
            site = name.lower().replace(" ", "") + ".example"
            text += (
                f"{place}. **{name}** — {' '.join(rng.sample(_PROSE, 4))} For small teams, {name} "
                f"is a solid pick. ([{site}](https://{site}/pricing?utm_source=openai))\n"
            )
        while len(text) < ANSWER_SIZE:
            text += f"\n{rng.choice(_PROSE)}"
        return text

    return [answer() for _ in range(count)]


def measure(brands: int, answers: int = 500) -> Timing:
    """Time both on the same answers, having checked that they find the same brands."""
    names = invented_brands(brands)
    texts = simulated_answers(names, answers)
    results = [{"text": text} for text in texts]
    own, *competitors = ({"name": name} for name in names)

    def ours() -> list[int]:
        matcher = Matcher(map(BrandSpec, names))
        found = [brand for text in texts for brand in {one.brand for one in matcher.find(text)}]
        return [found.count(brand) for brand in range(brands)]

    def theirs() -> list[int]:
        checked = brand_check(results, own, competitors)
        return [stats["mentioned"] for stats in (checked["brand"], *checked["competitors"])]

    our_time, our_counts = _fastest(ours)
    their_time, their_counts = _fastest(theirs)
    if our_counts != their_counts:
        raise AssertionError("The two found different brands, so their times are not comparable.")
    return Timing(brands, our_time / answers, their_time / answers)


def _fastest(work: Callable[[], list[int]]) -> tuple[float, list[int]]:
    """The best CPU time of three, which leaves out one-off loading."""
    times = []
    for _ in range(3):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


if __name__ == "__main__":
    print("brands  howoften  brand_check  ratio  target")
    for size, target in TARGETS.items():
        timing = measure(size)
        print(
            f"{size:>6}{timing.ours * 1e6:>7.0f} µs{timing.theirs * 1e6:>10.0f} µs"
            f"{timing.ratio:>6.0f}×{target:>7}×"
        )
