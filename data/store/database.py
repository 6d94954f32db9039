"""Opening a database, and the three kinds of transaction."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, update
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError
from sqlmodel import Session, col

from howoften.core.errors import HowoftenError
from howoften.data.store.migrations import is_current, upgrade
from howoften.data.store.tables import Project

LOCK_WAIT_SECONDS = 120


class Database:
    """A migrated SQLite or PostgreSQL database. Safe to share between threads."""

    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database) if self.is_sqlite else url.set(query={}).render_as_string()
        """Where it is, without a password."""
        if self.is_sqlite:
            self.engine = self._reader = _sqlite_engine(url)
            self._writer = self.engine.execution_options(begin="BEGIN IMMEDIATE")
        else:
            self.engine = self._writer = create_engine(
                url, pool_pre_ping=True, max_overflow=20, hide_parameters=True
            )
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        self._migrate()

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
    def _transaction(self, engine: Engine) -> Iterator[Session]:
        with (
            self._explained(),
            Session(engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn a full disk, a damaged file or an unreachable server into a plain message."""
        try:
            yield
        except IntegrityError:
            raise
        except DatabaseError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            raise HowoftenError(f"The database at {self.name} cannot be used: {cause}.") from error

    def _migrate(self) -> None:
        with self.read() as session:
            if is_current(session.connection(), self.name):
                return
        with self.write() as session:
            upgrade(session.connection())
        if self.is_sqlite:
            # Only now, since it alters the file and a refused database must stay untouched.
            with self._explained(), self.engine.execution_options(begin="").connect() as bare:
                bare.exec_driver_sql("PRAGMA journal_mode = WAL")


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(
        url, connect_args={"timeout": LOCK_WAIT_SECONDS}, max_overflow=-1, hide_parameters=True
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA cache_size = -16000")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads first and writes later would not wait for the lock.
        if statement := connection.get_execution_options().get("begin", "BEGIN"):
            connection.exec_driver_sql(statement)

    return engine


def database_url(target: str | os.PathLike[str] | None = None) -> URL:
    """Read a SQLite path or a database URL; by default `HOWOFTEN_DB`, else the user's folder."""
    text = os.fspath(
        target or os.environ.get("HOWOFTEN_DB") or user_data_path("howoften") / "howoften.db"
    )
    if "://" in text:
        try:
            url = make_url(text)
        except (ArgumentError, ValueError):
            raise HowoftenError(
                "The database URL is malformed. Write postgresql://user:password@host/name."
            ) from None
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() != "sqlite" or not url.database:
            raise HowoftenError("The database must be a SQLite file or a postgresql:// URL.")
        text = url.database
    return URL.create("sqlite", database=str(Path(text).expanduser().resolve()))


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


def close_databases() -> None:
    with _opening:
        while _open:
            _open.popitem()[1].engine.dispose()


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HowoftenError(f"The folder {folder} cannot be made: {error.strerror}.") from error
