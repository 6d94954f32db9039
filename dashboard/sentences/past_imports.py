"""Past imports and their undoing, in words."""

from collections.abc import Sequence

from howoften.dashboard.sentences.words import count, joined
from howoften.data.store.uploads import PastUpload


def undo_sentence(removed: int) -> str:
    return f"Removed {count(removed, 'answer')}."


def past_imports_sentence(past: Sequence[PastUpload]) -> str:
    if not past:
        return "Nothing has been imported yet."
    return joined("Past imports, newest first.", *map(unfinished_sentence, past))


def unfinished_sentence(upload: PastUpload) -> str:
    """Empty for a whole import."""
    if upload.unfinished == "undo":
        return f"The undo of {upload.name} has not finished. If it has stopped, undo it again."
    return (
        f"{upload.name} is only partly in, with {count(upload.runs, 'answer')}. If its import has "
        "stopped, import the same file again to add the rest, or undo it."
    ) * bool(upload.unfinished)


def undo_warning(upload: PastUpload) -> str:
    return joined(
        f"This removes {count(upload.runs - upload.kept, 'answer')} that {upload.name} added, with "
        "any corrections and notes on them, and the prompts and topics that only it brought.",
        f"{count(upload.kept, 'answer')} that another import also held will stay."
        * bool(upload.kept),
    )
