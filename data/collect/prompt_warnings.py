"""Spotting the prompts that would bias a study's rates."""

import re
from collections.abc import Sequence

from howoften.core.matching.matcher import BrandSpec, Matcher

_VERSUS = re.compile(r"\w\s+(vs\.?|versus|v\.|compared (to|with))\s+\w", re.IGNORECASE)


def prompt_warnings(prompts: Sequence[str], brands: Sequence[BrandSpec]) -> list[str]:
    matcher = Matcher(brands)
    branded = [prompt for prompt in prompts if matcher.in_prompt(prompt)]
    versus = [prompt for prompt in prompts if _VERSUS.search(prompt)]
    warnings = []
    if branded:
        warnings.append(
            f"Branded prompts: {_examples(branded)}. An answer nearly always repeats a brand that "
            "its prompt names, so these stay out of that brand's headline."
        )
    if versus:
        warnings.append(
            f"“X vs Y” prompts: {_examples(versus)}. They fix the shortlist in advance, so they "
            "cannot show who would be named unprompted."
        )
    return warnings


def _examples(prompts: Sequence[str]) -> str:
    shown = ", ".join(f"“{prompt[:80]}{'…' * (len(prompt) > 80)}”" for prompt in prompts[:3])
    return f"{shown} and {len(prompts) - 3:,} more" if len(prompts) > 3 else shown
