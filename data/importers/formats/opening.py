"""Opening a file as a table. Its content tells its format, since names are often wrong."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from howoften.core.errors import HowoftenError
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.decoding import detect_encoding
from howoften.data.importers.formats.delimited import read_delimited
from howoften.data.importers.formats.json_rows import read_json
from howoften.data.importers.formats.table import HeaderScore, InputFile, RowError, Table

EXTENSIONS = ("csv", "tsv", "txt", "xlsx", "xlsm", "xls", "json", "jsonl", "ndjson")
_WORKBOOKS = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_OTHER_FORMATS = {
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"%PDF-": "a PDF. Export the answers as CSV or Excel",
    b"PAR1": "a Parquet file. Save it as CSV",
    b"SQLite format": "a database. Export the answers as CSV",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"])')
_MARKUP = re.compile(r"\s*<(?:!doctype|html|\?xml|table)", re.IGNORECASE)


@contextmanager
def blaming(file: InputFile) -> Iterator[None]:
    """Put the file's name before a cause that starts "it has…"."""
    try:
        yield
    except (HowoftenError, RowError) as error:
        cause = str(error).rstrip(".")
        raise HowoftenError(f"Cannot import {file.name}: {cause}.", *error.settings) from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError) as error:
        raise HowoftenError(f"Cannot import {file.name}: its zip is damaged ({error}).") from None
    except OSError as error:
        raise HowoftenError(f"Cannot read {file.name}: {error.strerror or error}.") from None


def open_table(
    file: InputFile, score: HeaderScore, *, encoding: str | None = None, sheet: str | None = None
) -> Table:
    if file.size > limits.TEXT_FILE_BYTES:
        limit = limits.TEXT_FILE_BYTES // limits.MB
        raise HowoftenError(f"its size is over the limit of {limit:,} MB. Split it.")
    with file.open() as stream:
        magic = stream.read(16)
    if magic.startswith(_WORKBOOKS):
        from howoften.data.importers.formats.workbook import read_workbook

        return read_workbook(file, score, sheet)
    for start, what in _OTHER_FORMATS.items():
        if magic.startswith(start):
            raise HowoftenError(f"it is {what}.")

    detected = detect_encoding(file, encoding)
    with detected.open(file) as text:
        head = text.read(65_536)
    if not head.strip():
        raise HowoftenError("it is empty.")
    if _MARKUP.match(head):
        raise HowoftenError("it is a web page or XML. Save the answers as CSV or Excel.")
    if head.startswith("```"):
        raise HowoftenError("it starts with a Markdown code fence. Remove the lines with ```.")
    if _JSON.match(head) or file.name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return read_json(file, detected, score, sheet)
    return read_delimited(file, detected, score)
