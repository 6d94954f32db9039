"""A refusal as the command line and the API word it."""

from collections.abc import Callable
from functools import wraps
from itertools import groupby

from howoften.core.errors import HowoftenError, Setting

_FLAGS = {"columns": "--map", "values": "--set"}
"""Those that are not named after their argument."""
_REMEDIES = {
    "accept_grounding_terms": "To go ahead, add {}.",
    "brand": "Add one, or name one with {}.",
    "date_order": "Add {0} day-first or {0} month-first.",
    "overwrite": "Choose another name, or add {}.",
    "price": "Give it with {}, in US dollars.",
    "project": "Choose one with {}.",
}


def as_flag(setting: Setting) -> str:
    flag = _FLAGS.get(setting.name, "--" + setting.name.replace("_", "-"))
    return f"{flag} {setting.example}".strip()


def with_remedies(function: Callable[..., object]) -> Callable[..., object]:
    """An exported function whose refusals end by naming the option that gets past them."""

    @wraps(function)
    def exported(*arguments: object, **options: object) -> object:
        try:
            return function(*arguments, **options)
        except HowoftenError as refusal:
            if refusal.settings:
                refusal.args = (_with_flags(refusal),)
            raise

    exported.__module__ = "howoften"  # Where pickle finds it.
    return exported


def _with_flags(refusal: HowoftenError) -> str:
    # Values are needed together, while any other setting is one way among several.
    together = groupby(refusal.settings, lambda each: each.name == "values" or each)
    ways = (" ".join(map(as_flag, same)) for _, same in together)
    remedy = _REMEDIES.get(refusal.settings[0].name, "Add {}.")
    return f"{refusal} {remedy.format(', or '.join(ways))}"
