"""Keeping text from being run as a formula when a CSV file is opened in a spreadsheet."""

import re

# Text that is already guarded is guarded again, which makes the guard reversible.
_RISKY = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def as_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would compute.

    >>> as_text("=1+1"), as_text("plain")
    ("'=1+1", 'plain')
    """
    return f"'{text}" if _RISKY.match(text) else text


def from_text(text: str) -> str:
    """Undo `as_text`.

    >>> [from_text(as_text(each)) for each in ("=1+1", "'=1+1", "'tis")]
    ['=1+1', "'=1+1", "'tis"]
    """
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
