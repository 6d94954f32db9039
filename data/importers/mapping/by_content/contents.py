"""What a column holds, judged from a sample of its cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from howoften.core.engines import is_known_engine
from howoften.core.markets import country_codes, market_code
from howoften.data.importers.fields import name_words
from howoften.data.importers.formats.table import RowError, Table
from howoften.data.importers.mapping import values
from howoften.data.importers.mapping.columns import is_date
from howoften.data.importers.mapping.lists import NameSplitter, read_links
from howoften.data.importers.mapping.statuses import status_in_text

_CELLS_JUDGED = 60
_ASKS = re.compile(
    r"(?:wh(?:at|ich|o|ere|en|y)|how|is there|are there|can you|should i|compare|recommend|suggest"
    r"|list|give me|i need|i['’]m looking|i am looking|(?:best|top)(?=[^.:]*$))\b|¿",
    re.IGNORECASE,
)
_MODEL = re.compile(
    r"(?:openai|anthropic|google|bing|chatgpt|gpt|claude|gemini|perplexity|sonar|copilot|grok"
    r"|deepseek|llama|mistral|qwen)(?:$|[\d_/:.-]| (?:\d|ai\b|api\b|search|pro\b|\())",
    re.IGNORECASE,
)
_URL = re.compile(r"https?://[^\s|\"']+")
_SITE = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?:/\S*)?")
_NOT_A_SITE = re.compile(r"[^/]*\.(?:json|txt|md|html?|csv|png|jpe?g|pdf|log|py|js)")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
_MARKUP = re.compile(r"""\s*(?:\[?\{\s*["']|\[["']|<[!a-z])""")


def word_count(text: str) -> int:
    """In scripts without spaces, two characters make a word."""
    head = text[:2000]
    return len(head.split()) + (0 if head.isascii() else len(_UNSPACED.findall(head)) // 2)


def is_question(text: str) -> bool:
    if len(text) > 600 or "\n\n" in text or word_count(text) < 2:
        return False
    return text.rstrip().endswith(("?", "？", "؟")) or (len(text) < 200 and bool(_ASKS.match(text)))


def is_engine(text: str) -> bool:
    """An assistant, its maker or one of its models."""
    return len(text) < 60 and (is_known_engine(text) or bool(_MODEL.match(text)))


@dataclass(frozen=True)
class Column:
    name: str
    cells: Sequence[Any]
    """Those that are not blank."""

    @classmethod
    def of(cls, table: Table, name: str) -> "Column":
        return cls(name, [cell for cell in table.sampled(name) if cell not in ([], {}, "[]")])

    def called(self, words: str) -> bool:
        """Whether one of these words is in its name."""
        return not name_words(self.name).isdisjoint(words.split())

    @property
    def last_part(self) -> "Column":
        """Under the end of a nested name, whose start says only where it lies."""
        return Column(self.name.rpartition(".")[2], self.cells)

    def share(self, test: Callable[[Any], object]) -> float:
        return sum(bool(test(cell)) for cell in self._some) / max(1, len(self._some))

    def all_read_by(self, reader: Callable[[Any], object]) -> bool:
        def reads(cell: Any) -> bool:
            short = len(cell) < 100 if isinstance(cell, str) else not isinstance(cell, list | dict)
            return short and values.reads(reader, cell)

        return bool(self.cells) and all(map(reads, self.cells))

    @cached_property
    def _some(self) -> Sequence[Any]:
        return self.cells[:: len(self.cells) // _CELLS_JUDGED + 1]

    @cached_property
    def _texts(self) -> list[str]:
        """Its running text, without the errors that were saved among it."""
        texts = [cell for cell in self._some if isinstance(cell, str) and not _MARKUP.match(cell)]
        if len(texts) <= len(self._some) / 2 or self.links:
            return []
        return [text for text in texts if not status_in_text(text)]

    @cached_property
    def distinct(self) -> set[str]:
        return {values.text(cell) for cell in self.cells}

    @cached_property
    def words(self) -> float:
        """The mean number in a cell of running text."""
        return sum(map(word_count, self._texts)) / max(1, len(self._texts))

    @cached_property
    def questions(self) -> bool:
        return sum(map(is_question, self._texts)) > len(self._texts) / 2

    @cached_property
    def prose(self) -> bool:
        sentences = sum(bool(re.search(r"[.!。\n]", text)) for text in self._texts)
        written = self.words >= 4 and sentences > len(self._texts) / 2
        return not self.questions and (written or self.words >= 20) and not self.dates

    @cached_property
    def labels(self) -> bool:
        """A few words a cell, that are no number and no yes or no."""
        return 0 < self.words < 6 and not (self.numbers or self.yes_no or self.dates)

    @cached_property
    def codes(self) -> bool:
        return self.share(lambda cell: re.fullmatch(r"[!-~]{1,64}", values.text(cell))) == 1

    @cached_property
    def yes_no(self) -> bool:
        return self.all_read_by(values.boolean)

    @cached_property
    def numbers(self) -> bool:
        return self.share(lambda cell: values.reads(values.number, cell)) > 0.7

    @cached_property
    def dates(self) -> bool:
        def is_one(cell: Any) -> bool:
            if isinstance(cell, date):
                return True
            text = values.text(cell)
            if len(text) > 70 or not re.search(r"\d\D*\d\D*\d", text):
                return False
            # A count of milliseconds or tokens also reads as an Excel date.
            hint = "date day" if len(text) < 9 else "date time timestamp ts at epoch unix when"
            return (not values.reads(values.number, text) or self.called(hint)) and is_date(text)

        return self.share(is_one) > 0.7

    @cached_property
    def engines(self) -> bool:
        return self.share(lambda cell: is_engine(values.text(cell))) >= 0.5

    @cached_property
    def countries(self) -> bool:
        # Lower case is a language, and a lone "PR" or "IT" is more likely a topic.
        plain = all(
            re.fullmatch(r"[A-Z]{2,3}|[a-z]{2}[-_][A-Z]{2}|[A-Z]\D{3,}", c) for c in self.distinct
        )
        telling = any(
            len(cell) > 3 or cell in ("US", "USA", "UK", "GB", "DE") for cell in self.distinct
        )
        if not (plain and telling and self.labels):
            return False
        return set(map(market_code, self.distinct)) <= set(country_codes())

    @cached_property
    def links(self) -> list[list[str]]:
        """Each cell's links, or nothing if the column is not one of links."""
        found = [links for cell in self._some if (links := _links_in(cell))]
        return found if len(found) > len(self._some) / 2 else []

    @cached_property
    def names(self) -> list[list[str]]:
        """Each cell's names, or nothing if the column is not one of names."""
        if self.yes_no or self.numbers or self.dates or self.prose or self.questions:
            return []
        splitter, found = NameSplitter(self._some), []
        for cell in self._some:
            try:
                entries = splitter.entries(cell)
            except RowError:
                continue
            names = [each if isinstance(each, str) else str(each["brand"]) for each in entries]
            if all(len(name) < 80 and "://" not in name for name in names):
                found.append(names)
        return found if len(found) > len(self._some) * 0.7 else []


def _links_in(cell: Any) -> list[str]:
    """The links of a cell that is a list of them, and not text that has some."""
    text = str(cell)
    if "." not in text:
        return []
    if isinstance(cell, str) and not _MARKUP.match(cell):
        urls = _URL.findall(text)
        titled = len(urls) > 1 and len(urls) >= len(text.strip().splitlines()) > 1
        if word_count(_URL.sub("", text).replace("|", "")) > (12 if titled else 4) * len(urls) > 0:
            return []
    elif len(text) > 2000 * max(1, text.count("://")) or text[0] == "{":
        return []  # A whole reply.
    links = [source.url for source in read_links(cell).sources]
    real = [
        link
        for link in links
        if link.startswith("http") or (_SITE.fullmatch(link) and not _NOT_A_SITE.fullmatch(link))
    ]
    return real if len(real) > len(links) / 2 else []
