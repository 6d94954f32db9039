"""Proposing prompts for a client: by a model where there is a key, and otherwise by templates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.core.prices import Usage
from howoften.core.proposing.business import Business
from howoften.core.proposing.by_model import checked, request_for
from howoften.core.proposing.drafts import Draft, from_templates
from howoften.data.collect.completions import Completion, complete, writers
from howoften.data.store.brands import clean_spec

_USUAL_WRITING = Usage(500, 3000)


@dataclass(frozen=True)
class Proposed:
    drafts: list[Draft]
    reply: Completion | None = None
    """The model's, used or not: it was paid for either way."""
    failure: str = ""
    """Why the templates stood in for a model."""
    dropped: Mapping[str, int] = field(default_factory=dict)

    @property
    def model(self) -> str | None:
        """The one that wrote the drafts."""
        return self.reply.model if self.reply and not self.failure else None


def propose(
    business: Business,
    tracked: Sequence[BrandSpec] = (),
    known: Sequence[str] = (),
    *,
    by_model: bool = True,
) -> Proposed:
    """It stores nothing, and asks no one but the model's provider. `known` are not repeated."""
    brands = [*tracked, *([own_spec(business)] if business.brand else [])]
    if not (by_model and writers()):
        return Proposed(from_templates(business, brands, known))
    reply = None
    try:
        reply = complete(request_for(business, known))
        drafts, dropped = checked(reply.text, business, brands, known)
    except HowoftenError as error:
        try:
            return Proposed(from_templates(business, brands, known), reply, str(error))
        except HowoftenError as refusal:
            raise HowoftenError(f"The model could not write them. {error} {refusal}") from error
    return Proposed(drafts, reply, dropped=dropped)


def own_spec(business: Business) -> BrandSpec:
    return clean_spec(BrandSpec(business.brand, domains=(business.site,)))


def usual_cost() -> float | None:
    """Of one proposal by the model that would write it; `None` if that is not known."""
    return next((each.cost(each.label_model, _USUAL_WRITING) for each in writers()), None)
