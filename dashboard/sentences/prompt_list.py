"""The project's list of prompts in words."""

from collections.abc import Sequence

from howoften.dashboard.sentences.words import count, listed
from howoften.data.collect.prompt_list import Listed

LIST_MEANING = (
    "Prompts are what buyers ask an assistant. Each study asks its own choice of them. A retired "
    "prompt is no longer asked, and keeps its answers."
)


def list_sentence(prompts: Sequence[Listed]) -> str:
    """`30 prompts are in an open study, 2 are in none and 1 is retired.`"""
    if not prompts:
        return "This project has no prompts yet."
    asked = sum(bool(each.studies) for each in prompts)
    retired = sum(not each.prompt.active for each in prompts)
    counts = {
        "in an open study": asked,
        "in none" if asked else "in no open study": len(prompts) - asked - retired,
        "retired": retired,
    }
    parts: list[str] = []
    for what, number in counts.items():
        if number:
            many = f"{number:,}" if parts else count(number, "prompt")
            parts.append(f"{many} {'is' if number == 1 else 'are'} {what}")
    return f"{listed(parts)}."
