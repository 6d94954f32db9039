"""Telling the database that sends to a destination from a copy of it, such as a backup.

A copy elsewhere has another mark. One put in the original's place has counted fewer sends than
this machine has.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path
from sqlalchemy import text

from howoften.data.store.database import Database
from howoften.data.store.delivery_tables import Destination


def mark_of(db: Database) -> str:
    """The same from every machine that shares a PostgreSQL database, whatever its URL there."""
    place = db.name
    if not db.is_sqlite:
        with db.read() as session:
            query = "SELECT datname || oid FROM pg_database WHERE datname = current_database()"
            place = session.connection().scalar(text(query))
    return hashlib.sha256(place.encode(errors="replace")).hexdigest()[:16]


def is_copy(db: Database, destination: Destination) -> bool:
    # Read before the database, so that a send in between cannot make it look behind.
    noted = noted_sends(destination)
    with db.read() as session:
        stored = session.get(Destination, destination.id) or destination
    return stored.home != mark_of(db) or stored.sends < noted


def noted_sends(destination: Destination) -> int:
    with suppress(OSError, ValueError):
        return int(_note(destination).read_text("ascii"))
    return 0


def note_sends(destination: Destination) -> None:
    """Call it once the count is committed."""
    with suppress(OSError):
        _note(destination).parent.mkdir(parents=True, exist_ok=True)
        _note(destination).write_text(str(destination.sends), "ascii")


def _note(destination: Destination) -> Path:
    return user_data_path("howoften") / "sends" / f"{destination.token}-{destination.home}"
