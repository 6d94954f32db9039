"""A search in words."""

from howoften.dashboard.sentences.words import count
from howoften.data.analysis.search import Matches


def search_sentence(found: Matches, typed: str) -> str:
    words, total = " ".join(typed.split()), len(found.run_ids)
    if not found.searched:
        return "No answer has text to search for these dates and filters."
    what = f"all the words of “{words}”" if " " in words else f"“{words}”"
    if not total:
        return f"None of {count(found.searched, 'answer')} has {what}."
    return (
        f"{total:,} of {count(found.searched, 'answer')} {'has' if total == 1 else 'have'} {what}."
    )
