"""Give a layout back to text that was copied from a page and lost its line breaks."""

import re
from collections import Counter

_SEAM = re.compile(r"(?<=[\w)]{2}[.!?:])(?=[A-Z])|(?<=[\d+]\))(?=[A-Z])")
_JOINED_WORDS = re.compile(r"( [a-z]{3,}+)(?=[A-Z][a-z])")
_NEXT_TITLE = re.compile(
    r"(?<=[.!?:])(?<!vs\.)(?<!\d[- ]\w\w\.) "
    r"(?=[A-Z](?:[^.:!?\n]|(?:(?<=vs)|(?<=\d[- ]\w\w))\.|\.\d){1,70}:)"
)
_TITLE = re.compile(r"[^:]{1,72}:(?![\d/])")
_INLINE_ITEM = re.compile(r" (?=\d{1,2}[.)] \**[A-Z])")
_NUMBERED_LINE = re.compile(r"(?m)(?:^|(?<=: ))1[.)] [^\n]{1,300} 2[.)] .*")
_LINE_LENGTH = 1000


def with_line_breaks(text: str) -> str:
    """Text that has its lines is left as it is.

    >>> print(with_line_breaks("Top picks: Norvik Air:Light.Zento:Lasts long.It is dear."))
    ## Top picks:
    - Norvik Air: Light.
    - Zento: Lasts long. It is dear.
    """
    if text.count("\n") <= len(text) / _LINE_LENGTH and len(_SEAM.findall(text)) > 1:
        return _as_list(_NEXT_TITLE.sub("\n", _SEAM.sub("\n", _JOINED_WORDS.sub("\\1. ", text))))
    if " 2. " in text or " 2) " in text:
        return _NUMBERED_LINE.sub(lambda line: "\n" + _INLINE_ITEM.sub("\n", line[0]), text)
    return text


def _as_list(text: str) -> str:
    lines = text.split("\n")
    titles = [found[0] if (found := _TITLE.match(line)) else "" for line in lines]
    sides = {title for title, count in Counter(titles).items() if title and count > 1}
    marked = []
    for line, title, following in zip(lines, titles, [*titles[1:], ""], strict=True):
        if not title:
            marked.append(f" {line}")
        elif title in sides:
            marked.append(f"\n  - {line}")
        elif line == title and following and following not in sides:
            marked.append(f"\n## {line}")
        else:
            marked.append(f"\n- {line}")
    return "".join(marked).lstrip()
