"""The prices, founding years, ratings and ranges that a clause states."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

FactKind = Literal["price", "year", "rating", "range"]
Agreement = Literal["matches", "differs", "unlisted"]

_CURRENCIES = {
    "US$": "$", "USD": "$", "dollars": "$", "EUR": "€", "euros": "€", "euro": "€", "Euro": "€",
    "GBP": "£", "pounds": "£", "CAD": "C$", "CA$": "C$", "AUD": "A$", "AU$": "A$", "INR": "₹",
    "Rs.": "₹", "JPY": "¥", "円": "¥", "PLN": "zł", "kr.": "kr", "DKK": "kr", "SEK": "kr",
    "NOK": "kr", "руб": "₽",
}  # fmt: skip
_PERIODS = {
    "month": "mo mos mth month monthly monat monatlich mes mois mese maand mês md mdr måned månad "
    "miesiąc мес месяц 月",
    "year": "yr year yearly annum annually jahr jährlich año an anno jaar ano år rok год 年",
    "week": "wk week weekly woche semana semaine",
    "day": "day daily tag día jour giorno dag dia",
    "hour": "h hr hour hourly stunde hora heure ora uur",
    "night": "night nacht noche nuit notte",
}
_PERIOD_OF = {word: period for period, words in _PERIODS.items() for word in words.split()}

_AMOUNT = r"(?:\d{1,3}(?:[,.\u00a0\u202f ]\d{3}(?!\d))++|\d{1,9}+)(?:[.,]\d{1,2}(?!\d))?+"
_TO = r"\+?(?: ?[–—‑-] ?| to | bis | à )"
_SIGN = r"(?:US|CA?|AU?|NZ|R)?\$|[€£¥₹₩]|(?:USD|EUR|GBP|CHF|CAD|AUD|INR|Rs\.)"
_SIGN_AFTER = (
    r"[€₽円元]|\$(?!\d)|kr\."
    r"|(?:USD|EUR|GBP|CHF|DKK|SEK|NOK|PLN|[Ee]uros?|dollars|kr|zł|Kč|руб)(?![a-zA-Z])"
)
_PRICE = re.compile(
    rf"(?<![\w.,])(?<!\d[.,])(?:(?P<sign>{_SIGN}) ?(?P<low>{_AMOUNT})(?P<k>[kK]\b)?"
    rf"(?:{_TO}(?:(?P=sign) ?|(?!\d+ ?%))(?P<high>{_AMOUNT})(?P<k2>[kK]\b)?)?"
    rf"|(?P<low2>{_AMOUNT})(?:(?: ?€)?{_TO}(?P<high2>{_AMOUNT}))?(?:,-)?"
    rf" ?(?P<after>{_SIGN_AFTER}))",
    re.ASCII,
)
_PER = r"(?: ?/ ?| (?:per|a|an|each|pro|im|al|por|par|om|в) )"
_LARGE_SUM = re.compile(r"(?i)\+? ?(?:[mb]n?|million|billion|trillion|mio|mrd|millones)\b")
_NO_PRICE_BEFORE = re.compile(
    r"(?i)\b(?:under|below|less than|sav(?:e|es|ing|ings)|rais(?:ed|ing)|revenues?|valu(?:ed|ation)"
    r"|worth|budget (?:of|is)|earn\w*|insured|coverage|bonus|orders? (?:over|above)|unter|moins de"
    r"|menos de)(?: (?:of|up to|about|over|you|at|around|an?))* ~?$"
)
_NO_PRICE_AFTER = re.compile(
    r"(?i)\+?(?:/\w+)? (?:(?:in|of) )?(?:\w+ )?(?:off|credits?|bonus|revenue|funding|cash ?back"
    r"|coverage|savings|discount|budget|more|less|cheaper|sales|assets)\b"
)
_YEAR = re.compile(
    r"(?i)\b(?:(?:founded|established|est\.|incorporated|formed)(?: [\w.,&]+){0,5}?"
    r"|(?:opened|started|launched|began)(?: its doors| trading| operations| back)? in"
    r"|dat(?:es|ing) (?:back )?to|(?P<since>since)) (?P<year>1[5-9]\d\d|20[0-4]\d)\b(?!['’]?s)"
)
_IN_BUSINESS = re.compile(
    r"(?i)\b(?:serv\w+|operat\w+|business|family|owned|around|trading|trusted|running|making)\b"
)
_RATING = re.compile(
    r"(?i)(?<![\w.,/$])(?P<score>\d(?:[.,]\d{1,2})?|10)\+?"
    r"(?: ?(?:/|out of) ?(?P<scale>5|10)(?:\.0)?(?![\d/]|\.\d)(?! (?:of|\w+ers|people|users)\b)"
    r"|(?<=[.,]\d)\+?[ -]?(?:stars?\b|★|⭐|rating\b))"
    r"|(?:\brat(?:ed|ing)(?: of|:)?|[★⭐]) ?(?P<bare>[1-4]\.\d|5\.0)\b(?! ?(?:/|out of))"
)
_RANGE = re.compile(
    r"(?i)\b(?P<of>age[sd]?|grades?|sizes?) (?P<low>\d{1,2})(?: ?[–—‑-] ?| to )(?P<high>\d{1,2})\b"
    r"|(?<![\w$€£.,–-])(?P<low2>\d[\d,]{0,6})(?: ?[–—‑-] ?| to )(?P<high2>\d[\d,]{0,6})[ -]"
    r"(?:business |working )?(?P<unit>year[- ]olds?|years? old"
    r"|(?:minute|hour|day|week|month|year|employee|user|seat|guest|mile|location)s?|people|staff)\b"
)
_DIGIT = re.compile(r"\d")


class Fact(NamedTuple):
    """A stated figure, written one way however the answer put it."""

    kind: FactKind
    value: str
    """Such as `$20/month`, `2014`, `4.8/5` or `ages 7–11`."""


def facts_in(words: str, *, english: bool = True) -> Iterator[tuple[Fact, int]]:
    """Each fact with where it starts. In other languages only prices are read.

    >>> [fact.value for fact, _ in facts_in("Founded in 2009; ages 7-11; ~$20 per child a month")]
    ['$20/month', '2009', 'ages 7–11']
    >>> [fact.value for fact, _ in facts_in("ab 1.299,50 € pro Jahr", english=False)]
    ['€1,299.50/year']
    """
    if not _DIGIT.search(words):
        return
    yield from _prices(words)
    if not english:
        return
    for found in _YEAR.finditer(words):
        if not found["since"] or _IN_BUSINESS.search(words) or found["year"] < "2010":
            yield Fact("year", found["year"]), found.start("year")
    for found in _RATING.finditer(words):
        score, scale = _number(found["score"] or found["bare"]), int(found["scale"] or 5)
        if score <= scale:
            yield Fact("rating", f"{score.normalize():f}/{scale}"), found.start()
    for found in _RANGE.finditer(words):
        low, high = (_number(found[end] or found[f"{end}2"]) for end in ("low", "high"))
        unit = (found["of"] or found["unit"]).lower()
        if low < high:
            span = f"{low:,}–{high:,}"
            unit = "ages" if unit.startswith("age") or "old" in unit else unit
            unit += "s" * (not unit.endswith(("s", "people", "staff")))
            leads = found["of"] or unit == "ages"
            yield Fact("range", f"{unit} {span}" if leads else f"{span} {unit}"), found.start()


def sheet_facts(line: str) -> list[Fact]:
    """The facts in a line of a fact sheet, where a bare year is the founding year."""
    facts = [fact for fact, _ in facts_in(line)]
    year = re.search(r"\b(?:1[5-9]|20)\d\d\b", line)
    return facts or ([Fact("year", year[0])] if year else [])


def agreement(fact: Fact, sheet: Iterable[Fact]) -> Agreement:
    """A claim can differ only from entries of its kind, in its currency, period or unit.

    >>> sheet = [Fact("price", "$20/month"), Fact("price", "$40/month")]
    >>> [agreement(Fact("price", v), sheet) for v in ("$20–40/month", "$25/month", "€20/month")]
    ['matches', 'differs', 'unlisted']
    """
    numbers, unit, period = _parts(fact)
    entries = [_parts(entry) for entry in sheet if entry.kind == fact.kind]
    alike = [
        listed
        for listed, its_unit, its_period in entries
        if its_unit == unit and (period == its_period or not (period and its_period))
    ]
    if not alike:
        return "unlisted"
    if fact.kind != "price":
        return "matches" if numbers in alike else "differs"
    covered = all(any(each[0] <= number <= each[-1] for each in alike) for number in numbers)
    return "matches" if covered else "differs"


def _parts(fact: Fact) -> tuple[list[Decimal], str, str]:
    """Its numbers, its currency or unit, and its period or scale."""
    amount, _, period = fact.value.partition("/")
    numbers = [Decimal(each.replace(",", "")) for each in re.findall(r"\d[\d,.]*", amount)]
    return numbers, re.sub(r"[\d,.– ]", "", amount), period


def _prices(words: str) -> Iterator[tuple[Fact, int]]:
    for found in _PRICE.finditer(words):
        start, end = found.span()
        if (
            _LARGE_SUM.match(words, end)
            or _NO_PRICE_AFTER.match(words, end)
            or _NO_PRICE_BEFORE.search(words, max(0, start - 32), start)
        ):
            continue
        low = _number(found["low"] or found["low2"])
        high = _number(found["high"] or found["high2"] or "0") * (1000 if found["k2"] else 1)
        low *= 1000 if found["k"] or (found["k2"] and low * 1000 < high) else 1
        amount = "–".join(map(_money, (low, high) if high > low else (low,)))
        sign = found["sign"] or found["after"]
        sign = _CURRENCIES.get(sign, sign)
        value = f"{amount} {sign}" if sign.isalpha() else sign + amount
        yield Fact("price", value + _period(words[end : end + 48])), start


def _period(after: str) -> str:
    """The first period in "/user/month" or " per child a month"."""
    chain = re.match(rf"\+?(?: USD)?(?:(?:{_PER}[^\W\d]+(?: [^\W\d]+)??)+(?: \w+ly)?| \w+)", after)
    words = re.findall(r"[^\W\d]+", chain[0].lower()) if chain else []
    if words[1:] and words[0] == "an":  # "An hour" is English, and "par an" French.
        words.pop(0)
    period = next((_PERIOD_OF[word] for word in words if word in _PERIOD_OF), None)
    return f"/{period}" if period else ""


def _number(written: str) -> Decimal:
    """Three digits after a comma or a point are thousands, and one or two are cents."""
    whole, cents = re.fullmatch(r"(.*?)(?:[.,](\d{1,2}))?", written).groups()  # type: ignore[union-attr]
    return Decimal(re.sub(r"\D", "", whole) + (f".{cents}" if cents else ""))


def _money(amount: Decimal) -> str:
    return f"{amount:,.2f}".removesuffix(".00")
