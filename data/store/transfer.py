"""Copying a whole database: over to PostgreSQL, or into a backup."""

import os
from collections.abc import Generator, Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import JSON, Column, ColumnElement, Table, Text, func, select
from sqlmodel import Session, SQLModel, col

from howoften.core.errors import HowoftenError, Setting
from howoften.core.records import Progress
from howoften.data.store import alerts, delivery_tables, pending_scores, viewers  # noqa: F401 (all are copied)
from howoften.data.store.bulk import insert_rows
from howoften.data.store.collection_tables import Study
from howoften.data.store.database import Database, database_url
from howoften.data.store.tables import Project, Run
from howoften.data.whole_file import whole_file

ROWS_AT_ONCE = 500


class Contents(NamedTuple):
    projects: int
    runs: int
    active_studies: int


def contents(db: Database) -> Contents:
    with db.read() as session:
        return _contents(session)


def copy_database(source: Database, target: Database, progress: Progress) -> Contents:
    """Copy one snapshot into an empty database. If it stops early, the target stays empty."""
    with target.write() as session:
        connection = session.connection()
        if not target.is_sqlite:
            # Every row belongs to a project, so this keeps out all other writers.
            connection.exec_driver_sql("LOCK TABLE project IN EXCLUSIVE MODE")
        if connection.scalar(select(func.count()).select_from(Project)):
            raise HowoftenError(
                f"The database at {target.name} already holds data, so nothing was moved. "
                "Move to an empty one, or carry a project over with export and import."
            )
        insert = insert_rows if target.is_sqlite else _copy_rows
        with closing(_snapshot(source, progress)) as snapshot:
            for table, rows in snapshot:
                columns = ", ".join(f'"{column.name}"' for column in table.columns)
                insert(session, f'"{table.name}"', columns, rows)
        if not target.is_sqlite:
            _settle_postgres(session)
        return _contents(session)


def back_up(source: Database, path: Path, progress: Progress, *, overwrite: bool) -> Contents:
    """Write one snapshot as a SQLite file, which appears only once it is whole."""
    with whole_file(path) as draft:
        _check_replaceable(source, path, overwrite)
        try:
            held = _write_backup(source, draft, progress)
        except HowoftenError as error:
            cause = str(error).replace(str(draft.resolve()), str(path))
            raise HowoftenError(f"No backup was made at {path}. {cause}") from error
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        _check_replaceable(source, path, overwrite)  # One may have appeared since.
    return held


def _check_replaceable(source: Database, path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise HowoftenError(f"{path} is a folder. Name a file, such as {path / 'backup.db'}.")
    is_source = str(path.resolve()) in (source.name + end for end in ("", "-wal", "-shm"))
    # SQLite would apply another database's log to the new file, and damage it.
    if is_source or Path(f"{path}-wal").exists():
        raise HowoftenError(f"{path} is a database in use. Choose another name.")
    if path.exists() and not overwrite:
        raise HowoftenError(f"{path} already exists.", Setting("overwrite"))


def _write_backup(source: Database, draft: Path, progress: Progress) -> Contents:
    if source.is_sqlite:
        _vacuum_into(source, draft, progress)
    copy = Database(database_url(draft))
    try:
        held = contents(copy) if source.is_sqlite else copy_database(source, copy, progress)
        with copy.bare_sqlite() as connection:
            # One plain file, which can be read even where nothing can be written.
            connection.execute("PRAGMA journal_mode = DELETE").fetchall()
    finally:
        copy.engine.dispose()
    return held


def _vacuum_into(source: Database, draft: Path, progress: Progress) -> None:
    """SQLite's own copy, which is quicker. It reads every row, so damage is not passed on."""
    size = Path(source.name).stat().st_size
    draft.touch()

    def report() -> None:
        progress(min(1, draft.stat().st_size / size))

    with source.bare_sqlite() as connection:
        connection.set_progress_handler(report, 50_000)
        try:
            connection.execute("VACUUM INTO ?", [str(draft)])
        finally:
            connection.set_progress_handler(None, 0)


def _snapshot(db: Database, progress: Progress) -> Generator[tuple[Table, list[tuple[Any, ...]]]]:
    """Every row, a few at a time, each after the rows that it refers to."""
    with db.read() as session:
        connection, tables = session.connection(), SQLModel.metadata.sorted_tables
        total = sum(connection.scalar(select(func.count()).select_from(t)) or 0 for t in tables)
        done = 0
        for table in tables:
            query = select(*map(_as_stored, table.columns)).order_by(*table.primary_key)
            with connection.execute(query.execution_options(yield_per=ROWS_AT_ONCE)) as result:
                for rows in result.partitions():
                    yield table, [tuple(map(_plain, row)) for row in rows]
                    done += len(rows)
                    progress(done / total)


def _as_stored(column: Column[Any]) -> ColumnElement[Any]:
    """JSON goes over as text, so that a raw payload stays the same to the byte."""
    return column.cast(Text) if isinstance(column.type, JSON) else column


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat(" ", "microseconds")
    return value


def _copy_rows(session: Session, table: str, columns: str, rows: Sequence[tuple[Any, ...]]) -> None:
    driver: Any = session.connection().connection.driver_connection
    with driver.cursor() as cursor, cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def _settle_postgres(session: Session) -> None:
    """Start each id after the highest that was copied, and let the planner see the new rows."""
    connection = session.connection()
    for table in SQLModel.metadata.sorted_tables:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(f'"{table.name}"', column.name)
            connection.execute(select(func.setval(sequence, func.max(column))))
        connection.exec_driver_sql(f'ANALYZE "{table.name}"')


def _contents(session: Session) -> Contents:
    count = select(func.count())
    queries = (
        count.select_from(Project),
        count.select_from(Run),
        count.where(col(Study.state) == "active"),
    )
    return Contents(*(session.connection().scalar(query) or 0 for query in queries))
