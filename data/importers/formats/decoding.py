"""Opening a file as text."""

import codecs
import io
import re
from functools import partial
from typing import BinaryIO, NamedTuple

from howoften.core.errors import HowoftenError, Setting
from howoften.data.importers.formats.table import InputFile, Notice, RowError

ENCODING = Setting("encoding", "NAME")
DAMAGED = RowError("it is cut short, or holds bytes that are not text in the file's encoding")

_EVIDENCE_BYTES = 200_000
# What spreadsheets save in.
_ENCODINGS = [f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949, 950)]
_ENCODINGS += ["gb18030", "mac-roman", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_ENCODINGS += ["utf-32"]
_UNDECODED = "\udcff"
codecs.register_error("howoften", lambda error: (_UNDECODED, getattr(error, "end", 0)))


class Encoding(NamedTuple):
    name: str
    notices: tuple[Notice, ...] = ()

    def open(self, file: InputFile, newline: str = "") -> "io.TextIOWrapper[BinaryIO]":
        """Bytes that do not decode are marked, so that `is_damaged` can find their row."""
        return io.TextIOWrapper(file.open(), self.name, errors="howoften", newline=newline)


def is_damaged(text: str) -> bool:
    return _UNDECODED in text


def detect_encoding(file: InputFile, stated: str | None = None) -> Encoding:
    import chardet

    evidence = _telling_lines(file)
    name = chardet.detect(evidence, compat_names=False, include_encodings=_ENCODINGS)["encoding"]
    if name in ("utf-8-sig", "utf-16", "utf-32"):  # A byte-order mark beats what was stated.
        return Encoding(name)
    if stated:
        return Encoding(_checked(stated))
    if name is None:
        raise HowoftenError("it is not CSV, Excel, JSON or JSON Lines.")
    if name.startswith("utf"):
        return Encoding(name)
    # No detector forgives a stray byte in UTF-8, which should cost one row and not garble all.
    accents = re.sub(r"[\0-\x7f]+", "", evidence.decode(errors="howoften"))
    if len(accents) >= 2 * accents.count(_UNDECODED):
        return Encoding("utf-8")
    text = f"It is not UTF-8 and was read as {name.replace('cp', 'Windows-')}: check its accents."
    return Encoding(name, (Notice(text, ENCODING),))


def _checked(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise HowoftenError(f"{name!r} is not an encoding; try utf-8 or cp1252.") from None
    return name


def _telling_lines(file: InputFile) -> bytes:
    """The first line and those that are not plain ASCII, since the one accent may come last."""
    with file.open() as stream:
        evidence = bytearray(stream.readline(_EVIDENCE_BYTES // 2))
        for line in iter(partial(stream.readline, _EVIDENCE_BYTES), b""):
            if not line.isascii() or b"\0" in line:
                evidence += line
            if len(evidence) >= _EVIDENCE_BYTES:
                break
    return bytes(evidence)
