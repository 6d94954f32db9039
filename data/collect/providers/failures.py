"""One meaning for every SDK's errors: whose fault it was, and whether it may have been billed."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from howoften.data.collect.keys import refused_key
from howoften.data.collect.providers.base import Failure, FailureKind, Provider
from howoften.data.collect.providers.loose_json import at, items, text

LONGEST_WAIT = 24 * 3600
_BAD_KEY = re.compile(r"api.key.(not.valid|invalid|expired)|invalid.api.key", re.IGNORECASE)
_NO_MONEY = re.compile(
    r"insufficient.(quota|credit|fund|balance)|credit.balance|billing_error|credits.are.depleted",
    re.IGNORECASE,
)
_LIMIT = re.compile(
    r"(spend|spending|usage|billing_hard).(limit|cap)|key.limit.exceeded|budget.(has.been.)?exceeded",
    re.IGNORECASE,
)
_SHUT_OUT = re.compile(
    r"billing.(is.)?(not.active|disabled)|account_deactivated|access_terminated"
    r"|unsupported_country_region|(user.location|search).is.(not.(supported|enabled)|disabled)"
    r"|failed_precondition|model_not_found|not.a.valid.model|invalid.model|limit: 0\b",
    re.IGNORECASE,
)
"""The last is Gemini's quota for a model that the plan does not include."""
_OF_ACCOUNT = re.compile(r"\b(your|this) (account|organi[sz]ation|project|workspace)\b", re.I)
_OF_QUESTION = re.compile(r"flagged|moderation|guardrail|(content|usage|cyber|bio).polic", re.I)
_OF_MARKET = re.compile(
    r"(country|user_location).{0,40}(not.supported|unsupported|invalid)"
    r"|(unsupported|invalid).{0,20}(country|user_location)",
    re.IGNORECASE,
)
_BUSY = re.compile(r"(RATE|QUEUE|CONCURRENCY)_LIMIT|rate_limit_exceeded|RESOURCE_EXHAUSTED")
_SPAN = r"(\d+(?:\.\d+)?) ?(ms|h|m|s)"
_WAIT = re.compile(rf"(?:retry|try again) (?:in|after) ((?:{_SPAN} ?)+)", re.IGNORECASE)
_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
# httpx and httpx2 have separate classes under the same names.
_NEVER_SENT = {
    "ConnectError",
    "ConnectTimeout",
    "InvalidURL",
    "PoolTimeout",
    "ProxyError",
    "UnsupportedProtocol",
}


@contextmanager
def explained(provider: Provider) -> Iterator[None]:
    """Turn whatever an SDK call raises into a `Failure`."""
    try:
        yield
    except Failure:
        raise
    except Exception as error:
        # The original may hold the request, and so the key.
        raise _failure(provider, error) from None


def _failure(provider: Provider, error: Exception) -> Failure:
    status = getattr(error, "status_code", None) or getattr(error, "status", None)
    if isinstance(status, int) and status >= 300:
        response = getattr(error, "response", None) or getattr(error, "meta", None)
        headers = getattr(response, "headers", {})
        return refusal(provider, status, getattr(error, "body", None), headers)
    cause: BaseException | None = error
    while cause:
        if type(cause).__name__ in _NEVER_SENT:
            return Failure("unreachable", f"{provider.label} cannot be reached.")
        cause = cause.__cause__ or cause.__context__
    return Failure("lost", f"{provider.label}'s reply was lost ({type(error).__name__}).")


def error_in(body: Any) -> Any:
    """The error in a body, wherever its provider puts it."""
    body = body[0] if isinstance(body, list) and body else body
    return at(body, "error") or next(iter(items(body, "errors")), None)


def refusal(provider: Provider, status: int, body: Any, headers: Mapping[str, str]) -> Failure:
    """The meaning of an error status and its body."""
    error = error_in(body) or body
    parts = [text(error, name) for name in ("code", "type", "status", "message", "detail")]
    # A gateway puts the vendor's own words under `raw`.
    parts += [text(error), text(error, "metadata", "raw")]
    said = " ".join(": ".join(dict.fromkeys(filter(None, parts))).split())
    said = (said.replace(provider.key, "[key]") if provider.key else said)[:4000]
    label, quoted = provider.label, f" ({said[:300].rstrip('.')})" if said else ""
    if status == 402 or _NO_MONEY.search(said):
        return Failure(
            "balance", f"The {label} account is out of credit. Top up its balance to go on."
        )
    if _LIMIT.search(said):
        return Failure(
            "balance",
            f"The {label} account has reached its spending limit{quoted}. "
            f"Raise the limit with {label} to go on.",
        )
    kind = _kind(provider, status, said)
    if kind == "key":  # A bad key's message tends to quote part of it, so it is left out.
        return Failure(kind, refused_key(type(provider)))
    if kind == "account":
        return Failure(kind, f"{label} refuses every request{quoted}. {provider.remedy(said)}")
    wait = _retry_after(headers, error, said)
    return Failure(kind, f"{label} answered {status}{quoted}.", wait)


def _kind(provider: Provider, status: int, said: str) -> FailureKind:
    if status == 401 or _BAD_KEY.search(said):
        return "key"
    if status in (504, 524):  # A gateway gave up, while the model may have gone on.
        return "lost"
    if status < 500 and _SHUT_OUT.search(said):
        return "account"
    if status == 429 or _BUSY.search(said):
        return "busy"
    if status >= 500 or status in (408, 409):
        return "error"
    if _OF_MARKET.search(said):
        return "market"
    if _OF_QUESTION.search(said):
        return "rejected"
    # With no task to look up, it is the model or the address that was not found.
    wrong_place = status in (404, 405, 410) or status < 400
    if _OF_ACCOUNT.search(said) or (wrong_place and not provider.repeatable):
        return "account"
    if status == 403:
        return "account" if re.search("model|country|region", said, re.IGNORECASE) else "key"
    return "rejected"


def _retry_after(headers: Mapping[str, str], error: Any, said: str) -> float | None:
    """The longest wait that is asked for, in a header, a detail or the message."""
    delays = [text(each, "retryDelay") or "" for each in items(error, "details")]
    waits = [
        sum(float(amount) * _SECONDS[unit] for amount, unit in re.findall(_SPAN, span.lower()))
        for span in [*delays, *(found[1] for found in _WAIT.finditer(said))]
    ]
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(header := headers.get("retry-after") or "")
        waits.append(mktime_tz(date) - time.time() if date else float(header))
    return max((min(wait, LONGEST_WAIT) for wait in waits if wait > 0), default=None)
