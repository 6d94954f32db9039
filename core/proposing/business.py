"""A client as the user describes it, and the parts of what they typed."""

import re
from dataclasses import dataclass

from howoften.core.errors import HowoftenError
from howoften.core.proposing.kinds import KINDS, Kind

LONGEST_FIELD = 300
NOTHING_SOLD = "Say what it sells, such as “running shoes” or “dentist”."


@dataclass(frozen=True)
class Business:
    """A client in its own words. Only `category` is needed."""

    category: str
    """What it sells: one thing, or several with commas between them."""
    audience: str = ""
    place: str = ""
    brand: str = ""
    site: str = ""
    kind: Kind | None = None
    """By default, guessed for each thing."""
    language: str = ""
    """By default, that of the description and the place."""

    def __post_init__(self) -> None:
        fields = {"What it sells": self.category, "The audience": self.audience}
        for name, text in (
            fields | {"The place": self.place, "The language": self.language}
        ).items():
            if len(text) > LONGEST_FIELD:
                raise HowoftenError(f"{name} can have {LONGEST_FIELD} characters at most.")
        if not any(map(str.isalpha, self.category)):
            raise HowoftenError(NOTHING_SOLD)
        if self.kind not in (*KINDS, None):
            raise HowoftenError(f'The kind is one of {", ".join(KINDS)}, not "{self.kind}".')


def parts_of(text: str) -> list[str]:
    parts = [plain(each) for each in re.split(r"[,;\n、，]| / ", text)]
    parts = [each for each in parts if any(map(str.isalnum, each))]
    if len(parts) > 1 and "bed and breakfast" not in parts[-1].lower():
        parts[-1:] = re.split(r"(?:^| )(?:and|&|or) ", parts[-1], maxsplit=1)
    return [each for each in parts if each and each.lower() != "etc"]


def plain(text: str) -> str:
    printable = "".join(each if each.isprintable() else " " for each in text)
    return " ".join(printable.split()).strip(' .?!"“”')


def split_off_place(category: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.+?) ((?:in|near) (?:the )?[A-Z][^;\n]*|near me)", category.strip())
    return (found[1], found[2]) if found else (category, "")
