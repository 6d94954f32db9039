"""How numbers, dates and places are written everywhere."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

from howoften.core.engines import engine_label
from howoften.core.markets import UNKNOWN_MARKET, market_label

if TYPE_CHECKING:
    import pandas as pd

    from howoften.core.stats.intervals import Interval
    from howoften.core.stats.periods import Period

NOT_MEASURED = "not measured"
SIMULATED = "Simulated data: no real assistant gave these answers."


def percent(share: float) -> str:
    """A whole percentage that is 0% or 100% only when it really is."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def likely(low: float, high: float) -> str:
    """`48–67%`, with a decimal where whole numbers would hide the width."""
    digits = int(high - low < 0.02)
    return f"{low * 100:.{digits}f}–{high * 100:.{digits}f}%"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def count_range(fewest: int, most: int, noun: str) -> str:
    """`3 to 5 answers`, or `5 answers`."""
    return f"{fewest:,} to " * (fewest < most) + count(most, noun)


def basis(span: str, counted: str) -> str:
    return f"likely {span}, {counted}" if span else f"{counted}, no likely range yet"


def evidence(rate: Interval) -> str:
    """`likely 48–67%, 100 answers`"""
    return basis(likely(rate.low, rate.high) * rate.bounded, count(rate.n, "answer"))


def evidence_sentence(rate: Interval) -> str:
    """What goes under a title that gives a rate: `Likely 48–67%, 100 answers.`"""
    return f"{capitalised(evidence(rate))}."


def rate_text(rate: Interval | None) -> str:
    """`58% (likely 48–67%, 100 answers)`"""
    return f"{percent(rate.value)} ({evidence(rate)})" if rate else NOT_MEASURED


def point_number(difference: float, *, signed: bool = False) -> str:
    """A difference of rates in percentage points, with a decimal only when it is small."""
    size = abs(difference) * 100
    number = f"{size:.1f}".removesuffix(".0") if size < 9.95 else f"{size:.0f}"
    return ("−" if difference < 0 else "+") + number if signed and number != "0" else number


def points(difference: float, *, signed: bool = False) -> str:
    """`6.5 points`, or `+6.5 points`."""
    number = point_number(difference, signed=signed)
    return f"{number} {'point' if number.lstrip('+−') == '1' else 'points'}"


def point_range(low: float, high: float) -> str:
    """`−2 to +11`"""
    return f"{point_number(low, signed=True)} to {point_number(high, signed=True)}"


def day_text(day: date, *, year: bool = True) -> str:
    return f"{day.day} {day:%b}" + (f" {day.year}" if year else "")


def moment_text(when: date, *, year: bool = True) -> str:
    """`2 Mar 2026, 08:15`, or the day alone where the time is not known."""
    day = day_text(when, year=year)
    return f"{day}, {when:%H:%M}" if isinstance(when, datetime) else day


def period_text(period: Period) -> str:
    """`2–8 Mar 2026`, `23 Feb – 1 Mar 2026`, or one day."""
    first, last = period.first, period.last
    if first == last:
        return day_text(last)
    if first.replace(day=1) == last.replace(day=1):
        return f"{first.day}–{day_text(last)}"
    return f"{day_text(first, year=first.year != last.year)} – {day_text(last)}"


def listed(names: Iterable[str], joiner: str = "and") -> str:
    """`a, b and c`"""
    *others, last = list(names) or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def some_of(names: list[str], shown: int = 3) -> str:
    """`a, b, c and 4 others`"""
    rest = len(names) - shown
    return listed(names if rest <= 1 else [*names[:shown], f"{rest:,} others"])


def choice_text(by_kind: Mapping[str, Sequence[str]]) -> str:
    """`3 prompts, Gemini and Germany`"""
    prompts = [count(len(by_kind["prompt"]), "prompt")] if by_kind.get("prompt") else []
    engines = map(engine_label, by_kind.get("engine", ()))
    return some_of([*prompts, *engines, *map(market_label, by_kind.get("market", ()))], 5)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the capitals of names alone."""
    return text[:1].upper() + text[1:]


def joined(*sentences: str) -> str:
    """Those that are not empty, as one paragraph."""
    return " ".join(filter(None, sentences))


def dotted(*facts: str | None) -> str:
    """`a · b`, without those that are empty."""
    return " · ".join(filter(None, facts))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def place(cell: Any) -> str:
    """A row's engine and market: `ChatGPT · United States`."""
    engine, market = engine_label(cell["engine"]), cell["market"]
    return engine if market == UNKNOWN_MARKET else f"{engine} · {market_label(market)}"


def coverage(cells: pd.DataFrame) -> str:
    """What some cells cover: `12 prompts on 4 engines in 2 markets`, or `1 prompt on Gemini`."""
    engines, markets = cells["engine"].unique(), cells["market"].nunique()
    on = engine_label(engines[0]) if len(engines) == 1 else count(len(engines), "engine")
    where = f" in {markets:,} markets" * (markets > 1)
    return f"{count(cells['prompt_id'].nunique(), 'prompt')} on {on}{where}"


def counted_apart(cells: pd.DataFrame) -> str:
    """Lets a sentence count cells as prompts: `counting each engine separately`.

    Empty where each prompt is one cell.
    """
    each = cells.groupby("prompt_id")[["engine", "market"]].nunique().max()
    apart = listed(name for name in ("engine", "market") if each[name] > 1)
    return f"counting each {apart} separately" if apart else ""


def group_label(grouping: str, name: str) -> str:
    """The name to show for an engine, a market or a topic."""
    labels: Mapping[str, Any] = {"engine": engine_label, "market": market_label}
    return str(labels.get(grouping, str)(name))
