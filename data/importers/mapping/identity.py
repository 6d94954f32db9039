"""Keys that are the same for a run in any file that holds it.

A key is a hash of what the run says, with any id of its own, and then the number of identical
runs before it in the file. So a file adds nothing twice, while its identical answers stay apart.
"""

import hashlib
import re
import sqlite3
import unicodedata
from datetime import UTC, date, datetime

_LIST_PUNCTUATION = re.compile(r"[\s,;|]+")


def scratch_database(schema: str) -> sqlite3.Connection:
    """A temporary table that spills to disk, so that memory stays flat."""
    connection = sqlite3.connect("")
    connection.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -4000; {schema}")
    return connection


def fingerprint(*parts: str) -> bytes:
    """A hash that ignores line ends and the form of accents, which saving a file changes."""
    text = "\x1f".join(parts)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\xa0", " "))
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:16]


def instant(moment: date) -> str:
    """A time to the second, as workbooks keep no more. They keep no zone either."""
    if not isinstance(moment, datetime):
        return f"{moment.isoformat()}T00:00:00"
    return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()[:19]


def list_text(items: tuple[str, ...]) -> str:
    """A list however it was joined."""
    return _LIST_PUNCTUATION.sub("", "".join(items)).casefold()


class Keys:
    """Deals out the keys of one file."""

    def __init__(self) -> None:
        self._seen = scratch_database(
            "CREATE TABLE seen (run BLOB PRIMARY KEY, times INT) WITHOUT ROWID"
        )
        self._execute = self._seen.cursor().execute

    def next(self, run: bytes) -> str:
        return f"{run.hex()}-{self.count(run)}"

    def count(self, run: bytes) -> int:
        """Note a run, and return how often it has now been seen."""
        if self._execute("INSERT OR IGNORE INTO seen VALUES (?, 1)", (run,)).rowcount:
            return 1
        again = "UPDATE seen SET times = times + 1 WHERE run = ? RETURNING times"
        return int(self._execute(again, (run,)).fetchall()[0][0])

    def close(self) -> None:
        self._seen.close()
