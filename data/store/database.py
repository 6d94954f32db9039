"""Opening a database, and the three kinds of transaction."""

import atexit
import os
import re
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, update
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlmodel import Session, col

from howoften.core.errors import HowoftenError
from howoften.data.store.migrations import is_current, lock, upgrade
from howoften.data.store.tables import Project

LOCK_WAIT_SECONDS = 120
_NO_ROOM = "Check that the disk has room, then try again. What was saved before is whole."
_READ_ONLY = (
    "It is read-only. Give yourself the right to write to it and its folder, or work on a copy."
)
_ADVICE = {
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": "Check that it is a file, and that you may write to it and its folder.",
    "25006": "It is read-only. Connect to the primary server, as a user who may write.",
    "42501": "Connect as a user who may write to it.",
    "SQLITE_FULL": _NO_ROOM,
    "SQLITE_IOERR": _NO_ROOM,
    "53100": _NO_ROOM,
    "SQLITE_CORRUPT": "It is damaged. Restore a backup.",
    "SQLITE_NOTADB": "It is damaged, or another kind of file. It was left untouched.",
    "SQLITE_BUSY": f"Another program has been writing to it for {LOCK_WAIT_SECONDS} seconds.",
}
"""By SQLite's name for an error, or PostgreSQL's code."""


class DatabaseFault(HowoftenError):
    """A full disk, a damaged file or an unreachable server."""


class Database:
    """A migrated SQLite or PostgreSQL database. Safe to share between threads."""

    restricted = False
    """Whether this is a viewer's handle, which reads one project's results and nothing else."""

    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database) if self.is_sqlite else url.set(query={}).render_as_string()
        """Where it is, without a password."""
        self.stands_in_for = ""
        """For an empty stand-in, the file that does not exist."""
        if self.is_sqlite:
            self.engine = self._reader = _sqlite_engine(url)
            self._writer: Engine = self.engine.execution_options(begin="BEGIN IMMEDIATE")
        else:
            defaults = {"connect_timeout": "20", "client_encoding": "utf8"}
            self.engine = self._writer = create_engine(
                url.set(query={**defaults, **url.query}),
                pool_pre_ping=True,
                max_overflow=20,
                pool_timeout=LOCK_WAIT_SECONDS,
                hide_parameters=True,
            )
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        try:
            self._migrate()
        except BaseException:
            self.engine.dispose()
            raise

    def read(self) -> AbstractContextManager[Session]:
        """One snapshot, which never waits for a writer."""
        return self._transaction(self._reader)

    def write(self) -> AbstractContextManager[Session]:
        """A transaction for rows that no analysis depends on."""
        return self._transaction(self._writer)

    @contextmanager
    def edit(self, project_id: int) -> Iterator[Session]:
        """A write that has the project to itself, and outdates every cache of it."""
        with self.write() as session:
            raised = session.connection().execute(
                update(Project)
                .where(col(Project.id) == project_id)
                .values(revision=Project.revision + 1)
            )
            if not raised.rowcount:
                raise HowoftenError("This project has been deleted.")
            yield session

    @contextmanager
    def for_rescoring(self, project_id: int) -> Iterator["Database"]:
        """The handle that finishes a pending re-score, which even a viewer's reading must do."""
        yield self

    @contextmanager
    def bare_sqlite(self) -> Iterator[sqlite3.Connection]:
        """For the few statements that SQLite will not run in a transaction."""
        with self._explained(), self.engine.connect() as connection:
            yield cast(sqlite3.Connection, connection.connection.driver_connection)

    @contextmanager
    def _transaction(self, engine: Engine) -> Iterator[Session]:
        with (
            self._explained(),
            Session(engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn the driver's errors into plain messages."""
        try:
            yield
        except IntegrityError:
            raise
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = getattr(error, "orig", error)
            words = str(cause).strip().partition("\n")[0].rstrip(".")
            message = f"The database at {self.name} cannot be used: {words}."
            raise DatabaseFault(f"{message} {_ADVICE.get(_code(cause), '')}".strip()) from error

    def _migrate(self) -> None:
        with self.read() as session:
            current = is_current(session.connection(), self.name)
        if self.is_sqlite:
            # Only now, since it alters the file and a refused database must stay untouched.
            with self.bare_sqlite() as connection:
                _use_write_ahead_log(connection)
        if not current:
            with self.write() as session:
                lock(session.connection())
                # Another process, even of another version, may have got there first.
                if not is_current(session.connection(), self.name):
                    upgrade(session.connection())


def _code(error: BaseException) -> str:
    code = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""
    return "_".join(code.split("_")[:2])


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Let readers and a writer work at once. This statement does not wait for a lock by itself."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if _code(error) == "SQLITE_READONLY":  # A read-only backup can still be read.
                return
            if _code(error) != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(
        url, connect_args={"timeout": LOCK_WAIT_SECONDS}, max_overflow=-1, hide_parameters=True
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA cache_size = -16000")
        # Each commit of an import passes the usual 1,000 pages, and rewrites much of the last's.
        connection.execute("PRAGMA wal_autocheckpoint = 16000")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads first and writes later would not wait for the lock.
        connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN"))

    return engine


def database_url(target: str | os.PathLike[str] | None = None) -> URL:
    """Read a SQLite path or a database URL; by default `HOWOFTEN_DB`, else the user's folder."""
    text = os.fspath(
        target or os.environ.get("HOWOFTEN_DB") or user_data_path("howoften") / "howoften.db"
    )
    # A mistyped URL must not become a file with a password for a name.
    if re.search(r"://|^\s*postgres(ql)?(\+\w+)?:|\b(password|dbname)=", text):
        url = _parsed(text.strip())
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() != "sqlite" or not url.database:
            raise HowoftenError("The database must be a SQLite file or a postgresql:// URL.")
        text = url.database
    return URL.create("sqlite", database=str(Path(text).expanduser().resolve()))


def _parsed(text: str) -> URL:
    with suppress(ArgumentError, ValueError):
        # After a bare @ the rest of a password would be read, and shown, as the host.
        if not re.match(r"postgres[^/]*//[^:/]*:[^@]*@.*@", text):
            return make_url(text)
    raise HowoftenError(
        "The database URL is malformed. Write postgresql://user:password@host/name, "
        "with any @ in the password as %40."
    )


_open: dict[URL, Database] = {}
_opening = threading.Lock()


def open_database(target: str | os.PathLike[str] | None = None) -> Database:
    """The process's one handle on a database, created and migrated as needed."""
    url = database_url(target)
    with _opening:
        if url not in _open:
            if url.get_backend_name() == "sqlite":
                _make_folder(Path(str(url.database)).parent)
            _open[url] = Database(url)
        return _open[url]


def database_to_read() -> Database:
    """The user's database or, rather than make one at a mistyped path, an empty stand-in."""
    url = database_url()
    if url.get_backend_name() != "sqlite" or Path(str(url.database)).exists():
        return open_database()
    db = open_database(Path(_scratch().name, "empty.db"))
    db.stands_in_for = str(url.database)
    return db


@cache
def _scratch() -> TemporaryDirectory[str]:
    folder = TemporaryDirectory(prefix="howoften-", ignore_cleanup_errors=True)
    atexit.register(folder.cleanup)
    return folder


def close_databases() -> None:
    with _opening:
        while _open:
            _open.popitem()[1].engine.dispose()


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HowoftenError(f"The folder {folder} cannot be made: {error.strerror}.") from error
