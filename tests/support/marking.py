"""Tables of texts in which each expected match is marked as «name»."""

import pytest

from howoften.core.matching.matcher import BrandSpec, Matcher


def cases(table):
    """Rows of `brand | text`, where the text marks each expected match as «name»."""
    rows = [line.strip().split(" | ", 1) for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("brand", "marked"), rows)


def check(brand, marked):
    marked = marked.replace("\\n", "\n")
    text = marked.replace("«", "").replace("»", "")
    assert mark(Matcher([BrandSpec(brand)]), text) == marked


def mark(matcher, text):
    for _, start, end in reversed(matcher.find(text)):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return text
