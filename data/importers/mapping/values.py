"""Single values as files spell them. Each reader raises `ValueError` for what it does not know."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from howoften.core.records import Design, Recommendation, Sentiment, Status
from howoften.data.importers.formats.table import is_blank

T = TypeVar("T")

_DECIMAL = re.compile(r"\d{1,15}\.0+|\d(?:\.\d+)?[eE]\+\d\d?")
_NAMED = re.compile(
    r"(no|not|un|ab(?=sent))?(?:mention(?:ed)?|named|found|(?:pre)?sent|visible|listed|ranked)"
)
_ORDINAL = r"(\d\d?)(?:st|nd|rd|th|er|re|e|ème|\.?[º°ª])(?: place)?"
_WORDED_RANK = re.compile(rf"(?i){_ORDINAL}|#?(\d\d?)(?:st|nd|rd|th)? ?(?:(?:out )?of|/) ?\d\d?")
_YES = "true yes y 1 t x on wahr ja vrai oui verdadero sí si ✓ ✔ ✅"
_NO = "false no n 0 f off falsch nein faux non falso ✗ ✘ ❌"


def text(value: Any) -> str:
    """A cell as trimmed text, empty if it is blank. A workbook's 7.0 is the 7 that was typed."""
    if is_blank(value):
        return ""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, dict):
        return text(value.get("name") or value.get("text") or value.get("message"))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def code(value: Any) -> str:
    """An id, with a whole number written one way: data frames turn 7 into 7.0."""
    spelling = unicodedata.normalize("NFKC", text(value))
    return text(float(spelling)) if _DECIMAL.fullmatch(spelling) else spelling


@lru_cache(maxsize=1024)
def _word(spelling: str) -> str:
    plain = unicodedata.normalize("NFKC", spelling).casefold().removesuffix(".0")
    return re.sub(r"[\s_.!\ufe0f]|-(?!\d)", "", plain)


def _one_of(spellings: Mapping[T, str]) -> Callable[[Any], T | None]:
    meanings = {word: meaning for meaning, words in spellings.items() for word in words.split()}

    def read(value: Any) -> T | None:
        if not (spelling := text(value)):
            return None
        if (word := _word(spelling)) not in meanings:
            raise ValueError(spelling)
        return meanings[word]

    return read


_STATUSES: dict[Status, str] = {
    "ok": f"ok success successful succeeded complete completed done finished valid answered 200 "
    f"stop endturn refused refusal abstained {_YES}",
    "failed": f"failed fail failure error errored timeout timedout cancelled canceled blocked "
    f"ratelimited expired skipped pending queued running 400 401 402 403 404 408 429 500 502 503 "
    f"504 529 {_NO}",
    "empty": "empty blank noanswer noresponse",
    "truncated": "truncated incomplete partial length maxtokens maxoutputtokens",
    "no_overview": "nooverview noaioverview noaio noaioverviewshown notshown nottriggered",
}
_SENTIMENTS: dict[Sentiment, str] = {
    "positive": "positive pos favourable favorable",
    "neutral": "neutral neu mixed",
    "negative": "negative neg unfavourable unfavorable",
}
_RECOMMENDATIONS: dict[Recommendation, str] = {
    "positive": f"positive recommended {_YES}",
    "qualified": "qualified conditional",
    "neutral": f"neutral mentioned notrecommended {_NO}",
    "negative": "negative avoid discouraged",
}
_DESIGNS: dict[Design, str] = {"fixed": "fixed", "rolling": "rolling"}

boolean = _one_of({True: _YES, False: _NO})
status = _one_of(_STATUSES)
sentiment = _one_of(_SENTIMENTS)
recommendation = _one_of(_RECOMMENDATIONS)
design = _one_of(_DESIGNS)


def error(value: Any) -> str | None:
    """What went wrong, from a column that holds a message, an object or a yes or no."""
    if isinstance(value, dict | list):
        return text(value) or str(value) if value else None
    message = text(value)
    return message if message and _word(message) not in (*_NO.split(), "ok", "na") else None


def number(value: Any) -> float | None:
    """A cost or a rank. These are small, so a comma is a decimal mark unless a point follows."""
    if not (spelling := text(value)):
        return None
    digits = re.sub(r"[\s#$]|USD?", "", unicodedata.normalize("NFKC", spelling))
    if digits.rfind(",") > digits.rfind("."):
        digits = digits.replace(".", "").replace(",", ".")
    amount = float(digits.replace(",", ""))
    if not 0 <= amount < math.inf:
        raise ValueError(spelling)
    return amount


def worded_rank(value: Any) -> int | None:
    """The rank in "2nd" or "2 of 5", or `None` for anything else."""
    found = _WORDED_RANK.fullmatch(text(value))
    return int(found[1] or found[2]) if found else None


def named(value: Any) -> bool | None:
    """Whether a brand is named: from a yes or no, "not mentioned", a count or a position."""
    if reads(boolean, value):
        return boolean(value)
    if said := _NAMED.fullmatch(_word(text(value))):
        return not said[1]
    if re.fullmatch(_ORDINAL, text(value), re.IGNORECASE):  # "2 of 5" may sum up five answers.
        return True
    return text(value) != "-1" and bool(number(value))


def is_refusal(status: Any) -> bool:
    return text(status).lower().startswith(("refus", "abstain"))


def searched(value: Any) -> bool | None:
    """From a yes or no, a count of searches or a list of them."""
    if isinstance(value, list):
        return bool(value)
    return boolean(value) if reads(boolean, value) else bool(number(value))


def reads(reader: Callable[[Any], object], value: Any) -> bool:
    try:
        reader(value)
    except ValueError:
        return False
    return True
