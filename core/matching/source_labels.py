"""The parts of an answer that say where it found something, and so cite without naming."""

import re
from collections.abc import Iterator
from functools import lru_cache

from howoften.core.matching.folding import Folded
from howoften.core.matching.reference_lists import (
    Span,
    is_article,
    is_deep,
    is_page_title,
    is_site_of,
    reference_lists,
)
from howoften.core.matching.words import language_of, word_set

_LINK = re.compile(
    r"\[(?!\d++\][^(])(?P<label>[^\[\]\n]*+(?:\[[^\[\]\n]*+\][^\[\]\n]*+){0,4}+)\]"
    r"(?:\((?P<url>[^() \n]*+(?:\([^() \n]*+\)[^() \n]*+){0,4}+)(?: \"[^\n]{0,300}?\")?\)"
    r"|\[\^?\d{1,3}\](?!\())"
)
_ANCHOR = re.compile(r"<a [^<>]{0,200}?href=.(?P<url>[^\s\"'<>]*+)[^<>]*+>(?P<label>[^<]*+)</a>")
_DAGGER_NOTE = re.compile(r"【[^【】†\n]{0,20}†[^【】\n]{0,200}】")
_AFTER_A_SENTENCE = re.compile(
    r"(?:(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!(?<![^\s*#])\d)(?<!(?<![^\s*#])\d\d)[.!?]|[。！？])"
    r"[*_\"”)]{0,3}(?: ?\[\^?\d{1,3}\])*[ \t]{0,3}\Z"
)
_ROW = r"(?:[,;]? {0,2}\[[^\]\n]*+\](?:\([^)\s]*+\))?){0,20}+"
"""More links straight after one."""
_ENDS_THERE = re.compile(rf"{_ROW}[ \t]{{0,3}}(?:\r?\n|\Z|\||<br|<a )")
_FULL_STOP = re.compile(rf"{_ROW}\.(?:\s|\Z)")
_SURELY_NEW_SENTENCE = re.compile(rf"{_ROW} (?:It|Its|The|This|They|You|If|For|However)\b")
_NEW_SENTENCE = re.compile(rf"{_ROW} ?(?:[-*#]+ |\d{{1,2}}\. )?(?:\*\*)?[A-Z]")
_OPENS_ITEM = re.compile(r"\s*(?:[-*+•|]|\d{1,3}[.)]) ?")
_GOES_ON = re.compile(r" [a-z]")
_CLOSES_BRACKET = re.compile(r"\)|[,;] ?\[")
_MORE_SOURCES = re.compile(r"\+\d{1,2}(?=[A-Z]|[ \t]*+(?:\r?\n|\Z|\||\]|[A-Z][a-z]))")
_COUNTED_LABEL = re.compile(
    r"(?:(?:(?<=[a-z)][.!?] )|(?<=[a-z)][.!?])|(?<=\n)|(?<=\+\d))"
    r"(?:[A-Z][\w.'’&-]*+ (?:of |the )?){0,3}[\w.'’&-]++\s?|(?<![\w.-])[a-z][\w.-]++)\Z"
)
_AFTER_A_FULL_STOP = re.compile(r"(?:\b[a-z]{3,}|[\d)%]{3})\. ?[(\[]?\Z")
# After one of these the sentence needs what follows, so a link there is part of it.
_LEADS_ON = word_set(
    "a an the and or but nor is are was be as at by for from in of on to with via than like about "
    "vs versus try use choose pick recommend suggest consider prefer get buy visit see check out "
    "called named include includes including especially probably definitely"
)
_REACH = 60


@lru_cache(maxsize=1)  # Names, labels and suggestions all ask about the text in hand.
def source_spans(folded: Folded) -> list[Span]:
    """Source labels, page titles, link targets and reference lists, in order and apart.

    >>> text = "Try [Norvik](https://norvik.com). It is quick. ([Zento][1])"
    >>> [text[start:end] for start, end in source_spans(Folded(text))]
    ['](https://norvik.com)', '[Zento][1]']
    """
    text = folded.text
    spans = _in_links(folded, _LINK) if "[" in text else []
    others = reference_lists(folded)
    if "<" in text:
        others += _in_links(folded, _ANCHOR)
    if "+" in text:
        others += _counted_labels(text)
    if "†" in text:
        others += (note.span() for note in _DAGGER_NOTE.finditer(text))
    return _merged(spans + others) if others else spans


def is_bare_label(text: str, start: int, end: int) -> bool:
    """Whether a name that ends its line trails a finished sentence, as a copied label does."""
    if text[end : end + 3].lstrip(")]")[:1] not in ("", "\r", "\n"):
        return False
    glued = text[start - 1 : start] == "." and not text[start:end].islower()  # A lost line break.
    return not glued and bool(_AFTER_A_FULL_STOP.search(text, max(0, start - 20), start))


def _in_links(folded: Folded, pattern: re.Pattern[str]) -> list[Span]:
    text, spans = folded.text, []
    label_end = -_REACH
    for link in pattern.finditer(text):
        (start, end), label = link.span(), link["label"]
        if (
            ("." in label and label.islower() and " " not in label)  # A domain, most often.
            or (start - label_end <= 2 and _follows_label(text, label_end, link))
            or _is_label(folded, link)
        ):
            label_end = end
            spans.append((start, end))
        else:
            spans.append((link.end("label"), end))
    return spans


def _follows_label(text: str, label_end: int, link: re.Match[str]) -> bool:
    """Labels come in rows, but the next sentence may also open with a link."""
    in_a_row = not text[label_end : link.start()].strip(" ,;")
    return in_a_row and not _GOES_ON.match(text, link.end())


def _is_label(folded: Folded, link: re.Match[str]) -> bool:
    """Whether a link stands outside the sentence, and not in it as a name does."""
    text, (start, end), label, url = folded.text, link.span(), link["label"], link["url"]
    if (url and text.endswith("!", 0, start)) or label.startswith("!["):
        return True
    line = text[max(0, start - _REACH) : start].rpartition("\n")[2]
    if line.endswith("# ") or (line.endswith("**") and text.startswith("**", end)):
        return False
    if _MORE_SOURCES.search(label) or (url and is_page_title(label, url)):
        return True
    to_a_page = url is None or is_deep(url)
    if line.endswith("(") and _CLOSES_BRACKET.match(text, end):
        return to_a_page or "utm_source=" in url or bool(_AFTER_A_SENTENCE.search(line[:-1]))
    is_site = bool(url) and is_site_of(label, url)
    is_host = is_site and label.islower()
    ends = bool(_ENDS_THERE.match(text, end))
    if _AFTER_A_SENTENCE.search(line):
        if to_a_page or is_host:
            return ends or bool(_FULL_STOP.match(text, end) or _NEW_SENTENCE.match(text, end))
        answers = line.rstrip().endswith(("?", "**"))  # "Which is best? Norvik"
        return not answers and (ends or bool(_SURELY_NEW_SENTENCE.match(text, end)))
    words = line.rpartition("|")[2].split()
    needed = bool(words) and words[-1].lower() in _LEADS_ON
    if is_site and ends and is_article(url) and not _OPENS_ITEM.fullmatch(line):
        return is_host or not needed
    if not any(map(str.isalpha, "".join(words))) and not line.rstrip()[-1:].isdigit():
        return is_host and ends and (to_a_page or not line.strip())  # It opens a line or a cell.
    if is_host:
        return (to_a_page and ends) if needed else to_a_page or (ends and words[-1][-1] != ":")
    closes = ends or (is_site and is_article(url) and bool(_FULL_STOP.match(text, end)))
    trails = closes and to_a_page and not needed and len(words) > 2 and words[-1][-1].isalnum()
    return trails and language_of(folded) == "en"


def _counted_labels(text: str) -> Iterator[Span]:
    """Copied from a page, a label that stands for several sources reads "Norvik+2"."""
    for more in _MORE_SOURCES.finditer(text):
        if label := _COUNTED_LABEL.search(text, max(0, more.start() - _REACH), more.start()):
            yield label.start(), more.end()


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
