"""Dates as files spell them. Day and month are never told apart by guessing."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal, get_args

from howoften.core.errors import Setting
from howoften.data.importers.formats.table import RowError

DateOrder = Literal["day-first", "month-first"]

_YEAR_LAST = re.compile(r"(?:[^\W\d]+,? )?(\d{1,2})([/.\- ]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)(.*)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[/.\-年년] ?(\d{1,2}) ?[/.\-月월] ?(\d{1,2})(?!\d)[.日일]?(.*)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?")
# As JavaScript prints a time. Other programs take GMT+1 to mean an hour behind.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)| \([^()]*\)$")
# Only the abbreviations with one meaning: CST, IST and BST each have several.
_ZONE_HOURS = {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CDT": -5}
_ZONE_HOURS |= {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "JST": 9, "AEST": 10, "AEDT": 11}
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")


class DateDoubt(RowError):
    """Day and month could be either way round, and only the user can say."""

    def __init__(self, cause: str, question: str, readings: dict[DateOrder, str]) -> None:
        super().__init__(f"{cause}, so the date order must be given")
        self.settings = (Setting("date_order"),)
        self.question, self.readings = question, readings


def parse_date(value: Any, order: DateOrder | None = None) -> date:
    """A `datetime`, or a plain `date` where the value gives no time."""
    try:
        moment = value if isinstance(value, date) else _parse(str(value).strip(), order)
    except RowError:
        raise
    except (ValueError, OverflowError, OSError):
        how = f" when read {order}" if order and needs_order(value) else ""
        raise RowError(
            f"“{str(value)[:60]}” is not a date{how}; 2026-03-31 is a safe form"
        ) from None
    if not 2000 <= moment.year < 2100:
        raise RowError(f"the date “{str(value)[:60]}” is not between 2000 and 2099")
    # Spreadsheets and data frames add midnight to a plain date.
    if isinstance(moment, datetime) and moment.tzinfo is None and moment.time() == time.min:
        return moment.date()
    return moment


def needs_order(value: Any) -> bool:
    return isinstance(value, str) and _YEAR_LAST.fullmatch(_plain(value)) is not None


def settle_order(values: Iterable[Any]) -> DateOrder | DateDoubt | None:
    """The order that a column's own dates prove, or a doubt if they prove both."""
    proof: dict[DateOrder, str] = {}
    doubtful = False
    for value in values:
        if isinstance(value, str) and (parts := _YEAR_LAST.fullmatch(_plain(value))):
            first, second = int(parts[1]), int(parts[3])
            if 12 < first <= 31 and second <= 12:
                proof.setdefault("day-first", value)
            elif 12 < second <= 31 and first <= 12:
                proof.setdefault("month-first", value)
            doubtful |= first != second and max(first, second) <= 12
    if len(proof) == 2 and doubtful:
        mix = f"day first ({proof['day-first']}) and month first ({proof['month-first']})"
        return DateDoubt(
            f"its dates mix {mix}, so some could be either",
            f"Its dates mix {mix}. Which are right?",
            {"day-first": "Day first", "month-first": "Month first"},
        )
    return next(iter(proof)) if len(proof) == 1 else None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _parse(text: str, order: DateOrder | None) -> date:
    if _ISO.match(text):
        try:
            return date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text)
        except ValueError:
            pass
    if len(text) > 100:
        raise ValueError(text)
    text = _plain(text)
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    if parts := _YEAR_FIRST.fullmatch(text):
        return _at_time(date(int(parts[1]), int(parts[2]), int(parts[3])), parts[4])
    if parts := _YEAR_LAST.fullmatch(text):
        first, second, year = int(parts[1]), int(parts[3]), int(parts[4])
        # No country writes the month first with dots.
        if order is None and first != second and max(first, second) <= 12 and parts[2] != ".":
            raise _either_way(text)
        month_first = order == "month-first" or (order is None and second > 12)
        month, day = (first, second) if month_first else (second, first)
        return _at_time(date(year if year > 99 else 2000 + year, month, day), parts[5])
    if not re.search(r"[A-Za-z]{3}|^\d{8}T", text):
        raise ValueError(text)
    # A part that the text leaves out shows as a difference between the two defaults.
    moment = _spelt_out(text, date(2001, 1, 1))
    if moment != _spelt_out(text, date(2002, 3, 2)):
        raise ValueError(text)
    return moment


def _either_way(text: str) -> DateDoubt:
    days = {order: parse_date(text, order) for order in get_args(DateOrder)}
    readings = {order: f"{day.day} {day:%B %Y}" for order, day in days.items()}
    cause = f"the date {text} could be {' or '.join(readings.values())}"
    return DateDoubt(cause, f"Which day is {text}?", readings)


def _from_number(number: float) -> date:
    if number < 100_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 100_000_000:
        return date.fromisoformat(f"{number:.0f}")
    if 2.0e13 < number < 2.1e13:
        return datetime.fromisoformat(f"{number // 1e6:.0f}T{number % 1e6:06.0f}")
    while number > 1e11:  # milli-, micro- or nanoseconds
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


def _at_time(day: date, clock: str) -> date:
    if not (clock := clock.lstrip(" ,T")):
        return day
    moment = _spelt_out(clock, day)
    if moment.date() != day:
        raise ValueError(clock)
    return moment


def _spelt_out(text: str, default: date) -> datetime:
    from dateutil import parser

    def offset(zone: str | None, seconds: int | None) -> int | None:
        if seconds is None and zone and zone not in _ZONE_HOURS:
            raise RowError(f"the time zone {zone} is unknown or has several meanings; write +01:00")
        return _ZONE_HOURS[zone] * 3600 if seconds is None and zone else seconds

    start = datetime.combine(default, time.min)
    return parser.parse(_NAMED_OFFSET.sub("", text), default=start, dayfirst=False, tzinfos=offset)
