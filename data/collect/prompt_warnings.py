"""Spotting the prompts that would bias a study's rates, or be taken for one another."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.data.store.prompts import distinct

_VERSUS = re.compile(r"\w\s+(vs\.?|versus|v\.|compared (to|with))\s+\w", re.IGNORECASE)


def prompt_warnings(prompts: Sequence[str], brands: Sequence[BrandSpec]) -> list[str]:
    matcher = Matcher(brands)
    branded = [prompt for prompt in prompts if matcher.in_prompt(prompt)]
    versus = [prompt for prompt in prompts if _VERSUS.search(prompt)]
    warnings = []
    if branded:
        warnings.append(
            f"Branded prompts: {examples(branded)}. An answer nearly always repeats a brand that "
            "its prompt names, so these stay out of that brand's headline."
        )
    if versus:
        warnings.append(
            f"“X vs Y” prompts: {examples(versus)}. They fix the shortlist in advance, so they "
            "cannot show who would be named unprompted."
        )
    return warnings


def case_warnings(prompts: Collection[str], known: Iterable[str] = ()) -> list[str]:
    """Of those of `prompts` that differ only in case from one another, or from a known one."""
    new = set(prompts)
    twins = [each for each in _by_letters([*known, *prompts]).values() if len(each) > 1]
    if not (twins := [each for each in twins if not new.isdisjoint(each)]):
        return []
    more = f" So do those of {len(twins) - 1:,} more." if len(twins) > 1 else ""
    return [
        f"These prompts differ only in upper and lower case: {examples(twins[0])}.{more} Each is "
        "asked, paid for and counted on its own, so keep one."
    ]


def find_prompts(typed: Iterable[str], known: Collection[str], whose: str) -> list[str]:
    """The known prompts that are meant. Case matters only where it tells two apart."""
    alike, found, missing = _by_letters(known), [], []
    for text in distinct(typed):
        same = alike.get(text.casefold(), [])
        if text not in same and len(same) > 1:
            raise HowoftenError(f"{examples([text])} could be {examples(same)}. Give it exactly.")
        found += [text] if text in same else same
        missing += [] if same else [text]
    if missing:
        raise HowoftenError(f"{whose} has no prompt {examples(missing)}. Nothing was changed.")
    return list(dict.fromkeys(found))


def _by_letters(prompts: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for prompt in dict.fromkeys(prompts):
        groups[prompt.casefold()].append(prompt)
    return groups


def examples(prompts: Sequence[str]) -> str:
    shown = ", ".join(f"“{prompt[:80]}{'…' * (len(prompt) > 80)}”" for prompt in prompts[:3])
    return f"{shown} and {len(prompts) - 3:,} more" if len(prompts) > 3 else shown
