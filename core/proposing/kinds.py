"""What kind of trade a noun names, which decides how buyers ask about it."""

import re
from typing import Literal, get_args

from howoften.core.matching.words import word_set
from howoften.core.proposing.nouns import Noun

Kind = Literal["software", "product", "plan", "service", "firm", "venue", "shop"]
"""People ask who makes a product, who offers a plan, and where to go for a venue."""
KINDS: tuple[Kind, ...] = get_args(Kind)

# The last word of a trade says most about it. The user can overrule what these make of it.
_HEADS: dict[Kind, frozenset[str]] = {
    "software": word_set(
        "software app application tool platform saas crm erp cms lms vpn api sdk pos ats hris cdp "
        "ide plugin extension database chatbot antivirus suite framework browser analytics "
        "automation dashboard website site marketplace gateway ecommerce e-commerce"
    ),
    "plan": word_set(
        "insurance cover policy mortgage loan account pension annuity broadband internet plan "
        "subscription membership tariff financing banking course bootcamp degree mba program "
        "programme certification tour cruise holiday vacation flight package fund etf isa ira "
        "warranty electricity energy esim lease hosting"
    ),
    "service": word_set(
        "service repair design care support seo ppc pr hvac control removal delivery hire rental "
        "advice surgery therapy law lesson class payroll logistics security research storage "
        "maintenance photography dentistry transport tuition massage implant audit recovery "
        "cybersecurity childcare healthcare"
    ),
    "firm": word_set(
        "agency firm company provider supplier manufacturer vendor consultancy consultant "
        "contractor accountant agent broker lawyer attorney solicitor adviser advisor doctor "
        "surgeon vet clinic practice hospital bank lender insurer airline architect coach tutor "
        "mechanic engineer plumber roofer photographer realtor chiropractor notary school "
        "university college academy nursery daycare garage dealer dealership installer operator "
        "charity wholesaler distributor retailer developer designer lab laboratory dj"
    ),
    "venue": word_set(
        "hotel hostel motel resort inn lodge guesthouse b&b bnb campsite campground restaurant "
        "cafe café bar pub bistro pizzeria steakhouse diner bakery brewery winery gym spa salon "
        "barbershop studio club museum gallery park venue theatre theater cinema casino shop "
        "store boutique centre center space supermarket pharmacy market zoo nightclub "
        "grill deli drugstore accommodation room cottage"
    ),
}
_PHRASES: dict[str, Kind] = {
    "credit card": "plan",
    "debit card": "plan",
    "bed and breakfast": "venue",
    "care home": "firm",
    "nursing home": "firm",
    "funeral home": "firm",
    "golf course": "venue",
    "real estate": "service",
}
_SOFTWARE_UNLESS_LOCAL = word_set("builder manager editor assistant solution system desk chat")
_GOODS_LIKE_WORK = word_set(
    "clothing bedding lighting flooring ring earring dressing seasoning packaging legging "
    "equipment supplement garment ointment instrument lotion station appliance fragrance"
)
_WORK = re.compile(r"\w{3}(ing|ment|tion|sion|ance|apy)$")
_PERSON = re.compile(r"\w{3}(ist|cian|rian|smith|man|path)$")
_DOER = ("er", "or", "ant", "agent", "attorney", "surgeon", "coach", "architect")
_NOT_DOERS = word_set("beer burger flower water boiler door floor dinner computer paper plant")
_UNCOUNTED = word_set(
    "insurance cover broadband internet financing banking electricity energy hosting"
)
_WORK_OF_SOFTWARE = word_set("analytics antivirus chat ecommerce e-commerce")


def kind_of(noun: Noun, local: bool) -> Kind:
    one = noun.singular
    head, whole = one.head.lower(), (one.start + one.head).lower()
    for phrase, kind in _PHRASES.items():
        if whole.endswith(phrase):
            return kind
    if noun.head == "service":  # "A cleaning service" is a firm, and "cleaning services" its work.
        return "firm"
    for kind, heads in _HEADS.items():
        if head in heads:
            return kind
    if _PERSON.search(head):
        return "firm"
    if _WORK.search(head) and head not in _GOODS_LIKE_WORK:
        return "service"
    if local:
        return "firm" if is_person(one) else "shop"
    return "software" if head in _SOFTWARE_UNLESS_LOCAL else "product"


def is_person(noun: Noun) -> bool:
    head = noun.head.lower()
    return bool(_PERSON.search(head)) or (head.endswith(_DOER) and head not in _NOT_DOERS)


def is_counted(noun: Noun) -> bool:
    """Whether it is known to need an article or a plural, as a mortgage does."""
    head = noun.head.lower()
    counted = (_HEADS["plan"] - _UNCOUNTED) | {"card", "lesson", "class", "audit", "implant"}
    return head in counted or head == "service"


def is_work(noun: Noun) -> bool:
    """Whether it names an activity, such as `email marketing`, which cannot be counted."""
    head = noun.head.lower()
    if head in ("application", "solution", "extension", "service", "class"):
        return False
    return bool(_WORK.search(head)) or head in _HEADS["service"] | _WORK_OF_SOFTWARE
