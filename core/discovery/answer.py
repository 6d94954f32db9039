"""One answer, made ready for finding names in it."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

from howoften.core.discovery.line_breaks import with_line_breaks
from howoften.core.discovery.phrases import Phrase, phrases_in
from howoften.core.matching.folding import Folded
from howoften.core.matching.source_labels import source_spans
from howoften.core.matching.words import language_of
from howoften.core.reading.layout import layout_of
from howoften.core.records import RunRecord

_NOISE = re.compile(r"\[\^?\d{1,3}\]|https?://\S++|\\(?=[$*_&|])")
_WORDS = re.compile(r"\w+")
_CYRILLIC = re.compile("[а-я]{3}")
_LONGEST = 20_000


class Answer:
    """Its text has lost its source labels and link targets, and regained lost line breaks."""

    def __init__(self, raw: str, prompt: str = "") -> None:
        self.prompt = prompt
        self.folded = Folded(raw)
        self.language = language_of(self.folded) or (
            "ru" if _CYRILLIC.search(raw, 0, 400) else None
        )
        self.text = with_line_breaks(_without_sources(raw, self.folded)[:_LONGEST])
        self.layout = layout_of(self.text)

    @cached_property
    def phrases(self) -> list[Phrase]:
        return [
            phrase
            for block in self.layout.blocks
            if block.kind in ("paragraph", "item", "row")
            for phrase in phrases_in(self.text, block.start, block.end)
        ]

    def asks_about(self, words: str) -> bool:
        """Whether the prompt holds these words, however it is cased."""
        return _spaced(words) in _spaced(self.prompt)


def answers_of(runs: Iterable[RunRecord]) -> list[Answer]:
    """A short answer's language is easily missed, so it takes that of the answers around it."""
    answers = [Answer(run.answer or "", run.prompt) for run in runs]
    by_prompt: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for answer in answers:
        by_prompt[answer.prompt][answer.language] += 1
    overall = Counter(answer.language for answer in answers)
    for answer in answers:
        nearby = by_prompt[answer.prompt]
        if answer.language in (None, "en"):
            answer.language = _foreign(nearby) or answer.language or _foreign(overall)
        elif 2 * nearby[answer.language] <= nearby.total():
            answer.language = max(
                nearby, key=lambda each: (each not in (None, "en"), overall[each])
            )
    return answers


@lru_cache(maxsize=5_000)
def _spaced(text: str) -> str:
    return f" {' '.join(_WORDS.findall(text.lower()))} "


def _foreign(languages: Counter[str | None]) -> str | None:
    usual = (each for each, count in languages.most_common() if 3 * count >= languages.total())
    return next((each for each in usual if each not in (None, "en")), None)


def _without_sources(raw: str, folded: Folded) -> str:
    kept, at = [], 0
    for start, end in source_spans(folded):
        kept.append(raw[at : folded.raw_offset(start)])
        at = folded.raw_offset(end)
    text = "".join(kept) + raw[at:]
    text = html.unescape(text) if "&" in text else text
    return _NOISE.sub("", text).replace("\u00a0", " ").replace("\u2011", "-").replace("[", "")
