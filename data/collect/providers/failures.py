"""One meaning for every SDK's errors: whose fault it was, and whether it may have been billed."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from howoften.data.collect.providers.base import Failure, FailureKind, Provider
from howoften.data.collect.providers.loose_json import at, items, text

LONGEST_WAIT = 24 * 3600
_BAD_KEY = re.compile(r"api.key.(not.valid|invalid|expired)|invalid.api.key", re.IGNORECASE)
_NO_MONEY = re.compile(
    r"insufficient.(quota|credit|fund|balance)|credit.balance|billing_(error|hard_limit)"
    r"|spend(ing)?.limit|credits.are.depleted",
    re.IGNORECASE,
)
_BUSY = re.compile(r"(RATE|QUEUE|CONCURRENCY)_LIMIT")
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


def refusal(provider: Provider, status: int, body: Any, headers: Mapping[str, str]) -> Failure:
    """The meaning of an error status and its body."""
    body = body[0] if isinstance(body, list) and body else body
    error = at(body, "error") or body
    parts = [text(error, name) for name in ("code", "type", "message")] + [text(error)]
    said = " ".join(": ".join(dict.fromkeys(filter(None, parts))).split())
    said = said.replace(provider.key, "[key]")[:300].rstrip(".")
    if status == 402 or _NO_MONEY.search(said):
        return Failure(
            "balance",
            f"The {provider.label} account is out of credit. Top up its balance to go on.",
        )
    # A bad key's message tends to quote part of it, so it is left out.
    if status == 401 or _BAD_KEY.search(said) or (status == 403 and not _about_question(said)):
        variable = provider.key_variables[0]
        return Failure("key", f"{provider.label} refused the API key. Check {variable}.")
    kind: FailureKind = "rejected"
    if status == 429 or _BUSY.search(said):
        kind = "busy"
    elif status in (504, 524):  # A gateway gave up, while the model may have gone on.
        kind = "lost"
    elif status >= 500 or status in (408, 409):
        kind = "error"
    message = f"{provider.label} answered {status}{f' ({said})' if said else ''}."
    return Failure(kind, message, _retry_after(headers, error))


def _about_question(said: str) -> bool:
    return any(word in said.lower() for word in ("model", "country", "region"))


def _retry_after(headers: Mapping[str, str], error: Any) -> float | None:
    delays = (text(each, "retryDelay") for each in items(error, "details"))
    said = headers.get("retry-after") or next(filter(None, delays), "").removesuffix("s")
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(said)
        seconds = mktime_tz(date) - time.time() if date else float(said)
        return min(seconds, LONGEST_WAIT) if seconds > 0 else None
    return None
