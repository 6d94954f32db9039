"""A refusal as a page words it."""

from howoften.core.errors import HowoftenError

_REMEDIES = {
    "accept_grounding_terms": "Tick the box to go ahead.",
    "brand": "Add one on the Brands page.",
    "columns": "Choose its column under “Change how it is read”.",
    "date_order": "Choose which way its dates are written.",
    "price": "Type its price below.",
    "project": "Choose one in the sidebar.",
}


def refusal_text(refusal: HowoftenError) -> str:
    remedies = dict.fromkeys(_REMEDIES.get(each.name) for each in refusal.settings)
    return " ".join(filter(None, [str(refusal), *remedies]))
