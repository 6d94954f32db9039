"""One plain reply from a model, outside any study, from whichever provider has a key."""

from typing import NamedTuple

from howoften.core.errors import HowoftenError
from howoften.data.collect.calls import keyless
from howoften.data.collect.keys import is_set_up
from howoften.data.collect.providers.base import Failure
from howoften.data.collect.providers.model_provider import ModelProvider
from howoften.data.collect.providers.registry import PROVIDERS, connect

SECONDS_TO_WAIT = 90
"""Someone is waiting for the reply."""


class Completion(NamedTuple):
    text: str
    provider: str
    model: str
    cost: float | None
    """US dollars, or `None` if it is not known. No cap counts it."""


def writers() -> list[type[ModelProvider]]:
    """The providers that have a key, or need none. `complete` prefers the first."""
    return [each for each in PROVIDERS if issubclass(each, ModelProvider) and is_set_up(each)]


def writer_name() -> str | None:
    """Who would write, such as "OpenAI", or `None` if no model provider has a key."""
    return next((each.label for each in writers()), None)


def complete(prompt: str) -> Completion:
    """Ask a cheap model once, with no web search. Every failure is a `HowoftenError`."""
    causes = []
    for kind in writers():
        try:
            provider = connect(kind, SECONDS_TO_WAIT)
            reply = provider.ask_plainly(prompt)
        except HowoftenError as error:
            causes.append(str(error))
            continue
        except Failure as failure:
            causes.append(failure.message)
            if failure.kind == "lost":  # It may be paid for, and the user has waited long enough.
                break
            continue
        keyless(reply, provider.key)
        if reply.get("status") != "ok":
            cause = reply.get("error") or "it was empty"
            raise HowoftenError(f"{kind.label}'s reply cannot be used ({cause}).")
        model = reply.get("model") or kind.label_model or ""
        return Completion(reply.get("answer") or "", kind.label, model, reply.get("cost"))
    raise HowoftenError(" ".join(causes) or "No model provider has a key.")
