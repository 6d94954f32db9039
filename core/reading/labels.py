"""Recommendation, sentiment and abstention by rule, for English answers.

docs/matching.md states the codebook; `codebook` holds its words.
"""

import re
from dataclasses import dataclass

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from howoften.core.matching.disclaimers import BrandSpan, disclaimers
from howoften.core.matching.folding import Folded
from howoften.core.reading.codebook import CUES, WEIGHTS, Cue
from howoften.core.reading.layout import layout_of
from howoften.core.reading.passages import Passage, passages
from howoften.core.reading.subjects import Subject, tracked_subjects
from howoften.core.records import Recommendation, Sentiment

_CUE_FINDER = BytesAhoCorasick(
    [f" {phrase}".encode() for phrase in CUES], MatchKind.LeftmostLongest, Implementation.DFA
)
_CUE_VALUES = [(cue, WEIGHTS.get(cue, 0)) for cue in CUES.values()]
_NAMINGS_PER_BRAND = 3
_READ_PER_BRAND = 400
_REACH = 300
_SPACE = ord(" ")
_NEGATION_REACH = 24
_ENDS_NEGATION = re.compile(r"[,.;:!?()—–\n]| and | - ")
_AIMED_BACK = re.compile(rb" +(?:it|them|this one|both)\b")
_WARNING = re.compile(
    r"(?im)^[#*_ ]{0,8}(?:(?:[\w']{1,20} ){1,4}(?:to|should|would|I'd) |the )?"
    r"(?:avoid|skip|steer clear of|stay away from|not recommended|worst)"
    r"(?:(?: \w{1,20}){0,4}[*_]{0,2}:)?[*_ ]{0,4}\r?\n{1,2}"
    r"(?:[ \t]{0,8}(?:[-*+•]|\d{1,3}[.)]) [^\n]*+\n?)+"
)
_WARNING_WORDS = BytesAhoCorasick(
    [b"avoid", b"skip", b"worst", b"not recommended", b"steer clear", b"stay away"],
    MatchKind.LeftmostFirst,
)
_REFUSAL = re.compile(
    rb" i (?:m |am |really |must |have to |will |do )?(?:decline|d rather not"
    rb"|(?:don t|not) (?:endorse|(?:provide|give|offer|make|recommend) (?:specific|product|brand))"
    rb"|(?:can t|cannot|can not|won t|not able to|unable to|not in a position to) "
    rb"(?:be able to |really )?(?:help|assist|answer|recommend|provide|give|offer|make|share|advise"
    rb"|suggest|endorse|discuss|comply|do that|say which|name|browse|access))"
)
_GOES_ON_TO_ANSWER = re.compile(
    r"\n[ \t]{0,8}(?:[-*+•]|\d{1,3}[.)]) \**[A-Z]|\b(?:[Hh]ere are|options include|recommend [A-Z])"
    r"|\b(?:but|[Hh]owever,) (?:(?!about |what |if )[\w']{1,20} ){0,8}\**[A-Z][a-z]"
)
_OPENING = 250
_LONGEST_REFUSAL = 800


@dataclass(slots=True)
class _Evidence:
    read: int = 0
    tone: int = 0
    offered: bool = False
    endorsed: bool = False
    rejected: bool = False
    reserved: bool = False


def label_brands(
    folded: Folded, spans: list[BrandSpan]
) -> dict[int, tuple[Recommendation, Sentiment]]:
    """The recommendation and sentiment of each brand named in an English answer.

    >>> label_brands(Folded("Norvik is not reliable."), [(0, 0, 6)])
    {0: ('negative', 'negative')}
    """
    evidence = {brand: _Evidence() for brand in {span[0] for span in spans}}
    warned = _warning_lists(folded)
    for passage in passages(layout_of(folded.text), _first_subjects(folded.text, spans)):
        brands = passage.brands
        if passage.names_start == passage.names_end and evidence[brands[0]].read >= _READ_PER_BRAND:
            continue
        tone, endorsed, rejected, reserved = _read(folded, passage)
        if warned and any(start < passage.names_start < end for start, end in warned):
            tone, endorsed, rejected = min(tone, 0) - 1, False, True
        for brand in brands:
            found = evidence[brand]
            found.read += passage.end - passage.start
            found.tone += tone
            found.offered |= passage.offered
            found.endorsed |= endorsed
            found.rejected |= rejected
            found.reserved |= reserved
    return {brand: _verdict(found) for brand, found in evidence.items()}


def abstains(folded: Folded) -> bool:
    """Whether a short English answer opens by declining or not knowing, and offers no options.

    >>> abstains(Folded("Sorry, I can't help with that."))
    True
    """
    if len(folded.text) > _LONGEST_REFUSAL:
        return False
    refusal = _REFUSAL.search(folded.words)
    start = min([refusal.span() if refusal else (_OPENING, 0), *disclaimers(folded)])[0]
    return start < _OPENING and not _GOES_ON_TO_ANSWER.search(folded.text, start)


def _first_subjects(text: str, spans: list[BrandSpan]) -> list[Subject]:
    """After its first few namings a brand is passed over, like a name that is not tracked."""
    subjects = tracked_subjects(text, spans)
    seen: dict[tuple[int, ...], int] = {}
    for place, (start, end, brands) in enumerate(subjects):
        seen[brands] = times = seen.get(brands, 0) + 1
        if times > _NAMINGS_PER_BRAND:
            subjects[place] = Subject(start, end, ())
    return subjects


def _read(folded: Folded, passage: Passage) -> tuple[int, bool, bool, bool]:
    """A passage's tone, and whether it endorses, rejects or has reservations."""
    _, offset, names_start, names_end, stop, _, offered, _ = passage
    words = folded.words[offset : min(stop, names_end + _REACH) + 2] + b"?"
    tone = 0
    praised = endorsed = rejected = reserved = False
    negation = -_NEGATION_REACH
    for phrase, start, end in _CUE_FINDER.find_matches_as_indexes(words):
        if words[end] != _SPACE or names_start <= offset + start < names_end:
            continue
        cue, weight = _CUE_VALUES[phrase]
        negated = start - negation < _NEGATION_REACH and not _ENDS_NEGATION.search(
            folded.text, offset + negation - 1, offset + start
        )
        if negated and cue is not Cue.NEGATION and negation <= names_start - offset < start:
            # Across the name, only "neither Norvik nor ... is good" and "not think Norvik is".
            negated = names_start - offset - negation < 10
        if weight:
            if negated:  # "Not the best" is a mild fault, and "not bad" is mild praise.
                weight = -1 if weight > 0 else 1
            tone += weight
            reserved |= weight < 0
            praised |= weight > 0
        elif cue is Cue.NEGATION:
            negation = end
            if offset + end == names_start:  # "Zento, not Norvik" or "neither Norvik nor Zento".
                negation += names_end - names_start
                rejected |= folded.text.endswith((", not ", "Not "), 0, names_start)
        elif cue is Cue.ENDORSEMENT:
            if negated and b" enough " not in words[end : end + 40]:
                rejected = True
            else:
                endorsed = True
        elif cue is Cue.REJECTION:
            aimed = 0 <= names_start - offset - end < 10 or _AIMED_BACK.match(words, end)
            rejected |= bool(aimed) and not negated
        elif cue is Cue.DISMISSAL:
            rejected |= not negated
        elif cue is Cue.CONDITION:
            reserved = True
        elif cue is Cue.CONTRAST:
            negation = -_NEGATION_REACH
            reserved |= tone > 0 and offset + start > names_start
    if rejected:
        return min(tone, 0) - 1, False, True, reserved
    put_forward = endorsed or offered
    return tone + put_forward, put_forward or praised, False, reserved


def _warning_lists(folded: Folded) -> list[tuple[int, int]]:
    """Lists under a line such as "Ones to avoid:"."""
    if _WARNING_WORDS.find_matches_as_indexes(folded.words):
        return [found.span() for found in _WARNING.finditer(folded.text)]
    return []


def _verdict(found: _Evidence) -> tuple[Recommendation, Sentiment]:
    tone = found.tone
    sentiment: Sentiment = "positive" if tone > 0 else "negative" if tone < 0 else "neutral"
    if found.rejected:
        return "qualified" if found.endorsed and tone > 0 else "negative", sentiment
    if tone < (-1 if found.offered else 0):
        return "negative", sentiment
    if found.endorsed:
        return "qualified" if found.reserved else "positive", sentiment
    return "neutral", sentiment
