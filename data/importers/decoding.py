"""Telling a text file's encoding."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

from howoften.core.errors import HowoftenError
from howoften.data.importers.table import InputFile, Notice, RowError

_CHUNK = 1 << 18
_EVIDENCE_BYTES = 50_000
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# What spreadsheets save in, where they do not save Unicode.
_LEGACY = [f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949, 950)]
_LEGACY += ["gb18030", "mac_roman"]
# The wrong code page puts symbols inside words, and makes other scripts into runs of accents.
_MISREAD_LETTER = re.compile(r"[^\W\d][¡-¬¯±µ¶¸¹º³¼-¿Žž][^\W\d]")
_NOT_WESTERN = re.compile(_MISREAD_LETTER.pattern + r"|[À-ÿ]{4}|[^\x00-\x7f]{6}|\ufffd")
_UNDECODED = re.compile("[\udc80-\udcff]")

ENCODING_FLAG = "--encoding NAME"
DAMAGED = RowError("it holds bytes that are not text in the file's encoding")


class Encoding(NamedTuple):
    name: str
    damaged: bool = False
    """Whether some bytes do not decode; `is_damaged` finds the rows that hold them."""
    notices: tuple[Notice, ...] = ()

    def open(self, file: InputFile, newline: str = "") -> "io.TextIOWrapper[BinaryIO]":
        return io.TextIOWrapper(file.open(), self.name, errors="surrogateescape", newline=newline)


def is_damaged(text: str) -> bool:
    return _UNDECODED.search(text) is not None


def detect_encoding(file: InputFile, stated: str | None = None) -> Encoding:
    """Check the whole file, since its first accent may be on its last line."""
    with file.open() as stream:
        head = stream.read(4096)
    marked = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)
    name = marked or _checked(stated) or _unmarked_utf16(head)
    if name is None and head.count(0) > len(head) / 20:
        raise HowoftenError("it is not CSV, Excel, JSON or JSON Lines.")
    if _decodes(file, name or "utf-8"):
        return Encoding(name or "utf-8")
    if name and name.startswith(("utf-16", "utf-32")):
        raise HowoftenError(f"it is not valid {name.upper()}; it may have been cut short.")
    if name:
        return Encoding(name, damaged=True)

    evidence = _non_ascii_lines(file)
    as_utf8 = evidence.decode(errors="surrogateescape")
    undecoded = len(_UNDECODED.findall(as_utf8))
    if sum(not character.isascii() for character in as_utf8) >= 2 * undecoded:
        return Encoding("utf-8", damaged=True)
    name = _legacy_encoding(evidence)
    shown = name.replace("cp", "Windows-")
    notice = Notice(f"It is not UTF-8 and was read as {shown}: check its accents.", ENCODING_FLAG)
    return Encoding(name, not _decodes(file, name), (notice,))


def _checked(name: str | None) -> str | None:
    if name is None:
        return None
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise HowoftenError(f"{name!r} is not an encoding; try utf-8 or cp1252.") from None
    return codecs.lookup(name).name


def _unmarked_utf16(head: bytes) -> str | None:
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _chunks(file: InputFile) -> Iterator[bytes]:
    with file.open() as stream:
        yield from iter(partial(stream.read, _CHUNK), b"")


def _decodes(file: InputFile, name: str) -> bool:
    try:
        for _ in codecs.iterdecode(_chunks(file), name):
            pass
    except UnicodeError:
        return False
    return True


def _non_ascii_lines(file: InputFile) -> bytes:
    evidence = b""
    for chunk in _chunks(file):
        if not chunk.isascii():
            evidence += b"".join(line for line in chunk.splitlines(True) if not line.isascii())
        if len(evidence) > _EVIDENCE_BYTES:
            return evidence[: evidence.rfind(b"\n", 0, _EVIDENCE_BYTES) + 1 or _EVIDENCE_BYTES]
    return evidence


def _legacy_encoding(evidence: bytes) -> str:
    # Detectors often take a few Western accents for another code page, so they come second.
    if not _NOT_WESTERN.search(evidence.decode("cp1252", errors="replace")):
        return "cp1252"
    from charset_normalizer import from_bytes

    if not (matches := list(from_bytes(evidence, cp_isolation=_LEGACY))):
        raise HowoftenError("its encoding cannot be told. Save it as UTF-8, or pass --encoding.")
    best = min(matches, key=lambda match: len(_MISREAD_LETTER.findall(str(match))))
    return "cp1252" if "cp1252" in best.could_be_from_charset else best.encoding
