"""Many rows at once, past the ORM."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from pydantic_core import PydanticSerializationError, to_json
from sqlmodel import Session

T = TypeVar("T")


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert_rows(
    session: Session, table: str, columns: str, rows: Sequence[tuple[Any, ...]]
) -> None:
    """Insert plain values through the driver, which is several times faster than SQLAlchemy."""
    if not rows:
        return
    connection = session.connection()
    marks = ", ".join(["?" if connection.dialect.name == "sqlite" else "%s"] * len(rows[0]))
    connection.exec_driver_sql(f"INSERT INTO {table} ({columns}) VALUES ({marks})", list(rows))


def json_text(value: Any) -> str | None:
    if value is None:
        return None
    try:
        return to_json(value, inf_nan_mode="null").decode()
    except PydanticSerializationError:  # A lone surrogate, which only an escape can spell.
        return json.dumps(value, default=str)


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, the only characters that a database refuses."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "\ufffd")
