"""JSON read one value at a time, so that a file of any size takes little memory.

The standard decoder does the parsing. Unlike event parsers, it accepts the `NaN` that Python
scripts write.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from howoften.data.importers.formats import limits
from howoften.data.importers.formats.decoding import DAMAGED, is_damaged
from howoften.data.importers.formats.table import RowError

_CHUNK = 1 << 18
_SPACE = re.compile(r"\s*")
DECODER = json.JSONDecoder(strict=False)


class LimitError(RowError):
    pass


def too_deep() -> LimitError:
    return LimitError(f"its nesting is deeper than the limit of {limits.NESTING} levels")


def check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        level = [each for each in level if isinstance(each, (dict, list))]
        if not level:
            return
        level = [
            inner for each in level for inner in (each.values() if isinstance(each, dict) else each)
        ]
    raise too_deep()


class JsonCursor:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._text = ""
        self._at = 0
        self._lines_before = 0

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if not (cut and self._read_more()):
                    cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
                    if cut and not self._text[error.pos :].rstrip().endswith(("}", "]")):
                        cause = "it may be cut short"
                    raise self._invalid(cause, error.pos) from None
            except RecursionError:
                raise too_deep() from None
            except ValueError:
                raise self._invalid("a number is too long", self._at) from None
            else:
                # A number at the end of the buffer may go on in the next chunk.
                if end < len(self._text) - 16 or not self._read_more():
                    self._at = end
                    return value

    def items(self) -> Iterator[Any]:
        """The values of the array that starts here."""
        for _ in self._entries("]"):
            yield self.value()

    def keys(self) -> Iterator[str]:
        """The keys of the object that starts here. The caller must read the value after each."""
        for _ in self._entries("}"):
            if self.peek() != '"':
                raise self._invalid("expecting a name in double quotes", self._at)
            key = self.value()
            self._expect(":")
            yield key

    def _entries(self, closing: str) -> Iterator[None]:
        self._at += 1
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._expect(",")
        self._at += 1

    def _expect(self, character: str) -> None:
        if (found := self.peek()) != character:
            cause = f"expecting '{character}'" if found else "it may be cut short"
            raise self._invalid(cause, self._at)
        self._at += 1

    def _read_more(self) -> bool:
        pending = len(self._text) - self._at
        if pending > limits.ROW_CHARACTERS:
            raise LimitError(f"one value is over the limit of {limits.ROW_CHARACTERS:,} characters")
        if more := self._stream.read(max(_CHUNK, pending)):
            if is_damaged(more):
                raise DAMAGED.with_traceback(None)
            self._lines_before += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _invalid(self, cause: str, position: int) -> RowError:
        line = self._lines_before + self._text.count("\n", 0, position) + 1
        return RowError(f"it is not valid JSON at line {line:,}: {cause}")
