"""An answer's list of sources, known by its heading or by what its lines hold."""

import re
from collections.abc import Iterator

from howoften.core.matching.cues import cues
from howoften.core.matching.folding import Folded

Span = tuple[int, int]

_BEFORE_HEADING = re.compile(
    r"(?:(?P<bracket>[(\[])|(?:\A|\n)[^\w\n]{0,12}(?P<qualifier>(?!Open)[A-Z]\w+ )?|[.!?。] ?)"
    r"[*_#]{0,4} ?\Z"
)
_AFTER_HEADING = re.compile(
    r"(?P<more>(?: (?:and|&) \w+(?: \w+)?| \w+ed)?)[*_ ]{0,4}"
    r"(?:(?P<colon>:)[*_]{0,3}[ \t]*+|(?=\r?\n))(?P<rest>[^\n]*+)"
)
_NOTE = re.compile(r"(?:\[[^\]]*+\]|[^.\[]++|\[|\.(?! +[A-Z*]))*+\.?")
_LINE = re.compile(r"\s*+([^\n]++)")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) |\[\^?\d{1,3}\]")
_ADDRESS = re.compile(r"://|\]\[\d|\w\.[a-z]{2,}\b")
_PROSE = re.compile(r"(?: [a-z]+,?){3}[^\n]*[.!]\s*\Z")
_FOOTNOTE = re.compile(r"\n[ \t]{0,3}(?:[-*] )?(\[\^?[\d_]{1,7}\])(?!\()(:?)[^\n]*+")
_MARKER = re.compile(r"\[\^?\d{1,3}\]")
_LINKED_LINE = re.compile(
    r"\s*+(?:[-*+•] |(?P<number>\d{1,3})[.)] )?"
    r"(?:\[(?P<label>[^\]]++)\]\(|(?P<plain>(?:[^*\[h]++|h(?!ttps?://))++))"
    r"(?P<url>https?://\S++)(?:[ |–—-]{1,3}\w[\w.-]*+)?\s*+"
)
_DEEP = re.compile(r"[^/]*+//[^/?#]++/(?![a-z]{2}(?:[-_]\w\w)?/?(?:[?#]|\Z))[^?#)]")
_SITE_LAST = re.compile(r"(?:\S \S++ [-–—·]|\|) (\w\S*+(?: \S++){0,2})\Z")
_HEADLINE = re.compile(
    r"(?i)\?|\b(?:in|of|for) 20\d\d\b| vs\.? |^(?:how|what|why|which) |\b(?:\d best|top \d)"
)
_ARTICLE = re.compile(r"/(?:blogs?|articles?|news|guides?|reviews?|wiki|compare|comments)/")
_NO_LETTER = re.compile(r"\W")
_REACH = 40
_LONGEST_LIST = 200


def reference_lists(folded: Folded) -> list[Span]:
    """Each list of sources with its heading, and notes such as "(Source: Norvik)"."""
    text = folded.text
    spans: list[Span] = []
    for start, end in cues(folded).headings:
        if not (spans and spans[-1][0] <= start < spans[-1][1]):
            spans += _under_heading(text, start, end)
    spans += _footnotes(text)
    last_line = text.rfind("\n", 0, len(text) - 3) + 1
    if text.find("://", last_line) > 0 and text.find("([", last_line) < 0:
        spans += _closing_links(text)
    return spans


def is_deep(url: str) -> bool:
    """Whether a link leads past a site's front page. A name links to the front page."""
    return bool(_DEEP.match(url))


def is_article(url: str) -> bool:
    return bool(_ARTICLE.search(url))


def is_page_title(label: str, url: str) -> bool:
    """Whether a link's text is a headline, or ends in its own site: "Ten tools | Norvik"."""
    if label.count(" ") < 2:
        return False
    barred = "| " in label  # Not enough alone: shops put bars in the names of products.
    if (barred and is_article(url)) or (_HEADLINE.search(label) and is_deep(url)):
        return True
    site = _SITE_LAST.search(label[-120:])
    return bool(site and (barred or is_deep(url)) and is_site_of(site[1].split()[0], url))


def is_site_of(label: str, url: str) -> bool:
    """Whether a label spells part of a link's host."""
    host = url.partition("//")[2].partition("/")[0].lower()
    return _NO_LETTER.sub("", label.lower()) in _NO_LETTER.sub("", host)


def _under_heading(text: str, start: int, end: int) -> Iterator[Span]:
    after = _AFTER_HEADING.match(text, end)
    before = after and _BEFORE_HEADING.search(text, max(0, start - _REACH), start)
    if not after or not before:
        return
    # "Best sources:" may go on to say where to buy, and "References:" to advise asking for them.
    plain = not before["qualifier"]
    if rest := after["rest"].strip():
        first = after.start("rest")
        if before["bracket"]:
            yield start, _bracket_end(text, first, after.end())
            return
        if not _ITEM.match(rest):
            note = _NOTE.match(text, first, after.end())
            if note and (_ADDRESS.search(note[0]) or (plain and not _PROSE.search(note[0]))):
                yield start, note.end()
            return
        if plain or _ADDRESS.search(rest):
            yield start, after.end()
    lines = _list_lines(text, after.end())
    addressed = [line for line in lines if _ADDRESS.search(line[1])]
    closes = bool(lines) and len(text) - lines[-1].end() < 200
    if plain and closes and not any(_is_prose(line[1]) for line in lines):
        yield start, lines[-1].end()
    elif addressed and (plain or len(addressed) == len(lines)):
        yield start, addressed[-1].end()


def _list_lines(text: str, position: int) -> list[re.Match[str]]:
    """The lines that follow, until a heading, another list or a paragraph."""
    lines: list[re.Match[str]] = []
    while (line := _LINE.match(text, position)) and len(lines) < _LONGEST_LIST:
        content = line[1].rstrip()
        if _ITEM.match(content):
            place, first = _place(line), _place(lines[0] if lines else line)
            if place[0] <= first[0] and place != first:
                break
        else:
            apart = _is_prose(content) or text.count("\n", position, line.start(1)) > 1
            heading = content.startswith("#") or content.rstrip("*").endswith(":")
            if heading or (lines and apart and not _is_reference(content)):
                break
        lines.append(line)
        position = line.end()
    return lines


def _place(line: re.Match[str]) -> tuple[int, bool]:
    """A line's indent, and whether it is numbered."""
    return len(line[0][: -len(line[1])].rpartition("\n")[2]), line[1][0].isdigit()


def _is_prose(line: str) -> bool:
    return not _ITEM.match(line) and bool(_PROSE.search(line))


def _is_reference(line: str) -> bool:
    return bool(_ADDRESS.search(line)) and not line.endswith((".", "!", "?"))


def _bracket_end(text: str, start: int, limit: int) -> int:
    depth = 1
    for position in range(start, limit):
        depth += (text[position] in "([") - (text[position] in ")]")
        if not depth:
            return position
    return limit


def _footnotes(text: str) -> Iterator[Span]:
    """Lines that open with "[1]" and hold an address, or explain a mark made earlier."""
    for line in _FOOTNOTE.finditer(text):
        if line[2] or "://" in line[0] or text.find(line[1], 0, line.start()) >= 0:
            yield line.start() + 1, line.end()


def _closing_links(text: str) -> Iterator[Span]:
    """Lines of titles and links that end an answer, under no heading or one in any language."""
    lines = []
    end = len(text.rstrip())
    while (start := text.rfind("\n", 0, end) + 1) and (
        line := _LINKED_LINE.fullmatch(text, start, end)
    ):
        lines.append(line)
        end = start
        while end and text[end - 1].isspace():
            end -= 1
    marked = bool(lines) and _MARKER.search(text, 0, end)
    for line in lines:
        title, url = (line["label"] or line["plain"]).rstrip(" (<:–—-"), line["url"]
        if marked and line["number"] and is_deep(url):
            yield line.span()
        elif line["label"]:
            worded = sum(map(str.islower, title.split())) > 1
            if is_page_title(title, url) or (worded and is_article(url)):
                yield line.span()
        elif "| " in title and is_page_title(title, url):
            yield line.span()
