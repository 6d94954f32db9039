"""A viewer's handle on the database: one project's results, and no writes.

Each query is sent behind a `WITH` clause that gives every table's name to the part of it that the
viewer may see. So a query that forgets its project, or a page written later, finds nothing more.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, NoReturn

from sqlalchemy import Connection, event
from sqlmodel import Session, SQLModel

from howoften.core.errors import HowoftenError
from howoften.data.store.database import Database, DatabaseFault
from howoften.data.store.viewers import Viewer, lower_case

_RESTRICTED, _PAYLOADS = "restricted", "payloads"


class NotForViewers(HowoftenError):
    def __init__(self) -> None:
        super().__init__("You can look at this project’s results, but nothing else.")


class AccessEnded(HowoftenError):
    def __init__(self) -> None:
        super().__init__("You no longer have access to this project.")


class _Seen(NamedTuple):
    """The part of a table that a viewer gets."""

    rows: str = "project_id = {project}"
    blank: tuple[str, ...] = ()
    """Columns that read as empty."""
    only: tuple[str, ...] = ()
    """If given, a query for any other column is refused."""


def _owned(table: str, parent: str, among: str = "project_id = {project}") -> str:
    ours = f"{parent}.id = {table}.{parent}_id AND {among}"
    return f"EXISTS (SELECT 1 FROM {{real}}{parent} WHERE {ours})"


_SEEN: Mapping[str, _Seen] = {
    "project": _Seen("id = {project}"),
    "preference": _Seen(
        "project_id = {project} AND (substr(name, 1, 8) = 'said of ' OR name IN"
        " ('themes', 'sites', 'actions done', 'dismissed', 'report_style', 'report_template',"
        " 'alerts'))"
    ),
    "brand": _Seen(),
    "prompt": _Seen(),
    "cell": _Seen(),
    "event": _Seen(),
    "trackingchange": _Seen(),
    "citation": _Seen(),
    "run": _Seen(blank=("cost",)),
    # A provider's error can speak of keys and bills, and its raw reply of what it charged.
    "answer": _Seen(_owned("answer", "run"), blank=("error", "payload")),
    "mention": _Seen(_owned("mention", "brand")),
    "review": _Seen(_owned("review", "run"), blank=("note",)),
    "alert": _Seen(
        "project_id = {project} AND kind IN ('drop', 'rise', 'overtaken', 'silent', 'model')"
    ),
    # Enough to leave a half-collected day out of a comparison, as the agency's pages do.
    "study": _Seen(only=("id", "project_id")),
    "lane": _Seen(_owned("lane", "study"), only=("id", "study_id", "labels")),
    "task": _Seen(
        _owned("task", "lane", _owned("lane", "study")),
        only=("lane_id", "state", "due_at", "sent_at"),
    ),
}
"""A table that is not here is refused, and a preference that is not named reads as unset."""


class ViewerDatabase(Database):
    """It has no engine of its own, and checks the invitation anew in every transaction."""

    restricted = True

    def __init__(self, whole: Database, email: str, project_id: int) -> None:
        self._whole, self.email, self.project_id = whole, lower_case(email), project_id
        self.is_sqlite, self.name, self.stands_in_for = whole.is_sqlite, "", ""

    def __eq__(self, other: object) -> bool:
        """Caches key on the handle, so nobody is given what was worked out for someone else."""
        return isinstance(other, ViewerDatabase) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self._whole, self.email, self.project_id))

    @contextmanager
    def read(self) -> Iterator[Session]:
        with without_details(), self._whole.read() as session:
            if not self._is_invited(session):
                raise AccessEnded
            session.expunge_all()
            session.info[_RESTRICTED] = True
            narrow = partial(_narrowed, self.project_id, session.info)
            event.listen(session.connection(), "before_cursor_execute", narrow, retval=True)
            yield session

    def _is_invited(self, session: Session) -> bool:
        return session.get(Viewer, (self.project_id, self.email)) is not None

    def write(self) -> NoReturn:
        raise NotForViewers

    def bare_sqlite(self) -> NoReturn:
        raise NotForViewers

    def check_access(self) -> None:
        """For whatever is about to hand over something that it read earlier."""
        with self.read():
            return

    @contextmanager
    def for_rescoring(self, project_id: int) -> Iterator[Database]:
        self.check_access()
        if project_id != self.project_id:
            raise NotForViewers
        with without_details():
            yield self._whole


class ContactDatabase(ViewerDatabase):
    """What a viewer would see, for writing to a client's contact, who needs no invitation."""

    def __init__(self, whole: Database, project_id: int) -> None:
        super().__init__(whole, "", project_id)

    def _is_invited(self, session: Session) -> bool:
        return True


def is_restricted(session: Session) -> bool:
    """For what SQL cannot leave out, such as a note inside a preference."""
    return _RESTRICTED in session.info


@contextmanager
def with_payloads(session: Session) -> Iterator[None]:
    """Let even a viewer's queries read raw replies, to take footnotes or searches from them."""
    session.info[_PAYLOADS] = True
    try:
        yield
    finally:
        del session.info[_PAYLOADS]


@contextmanager
def without_details() -> Iterator[None]:
    """A failing database's message says where it is, which is for the agency alone."""
    try:
        yield
    except DatabaseFault as fault:
        raise HowoftenError(
            "The results cannot be read just now. Try again later, or tell whoever invited you."
        ) from fault


def _narrowed(
    project_id: int,
    info: Mapping[str, Any],
    connection: Connection,
    _cursor: object,
    statement: str,
    parameters: Any,
    context: Any,
    _many: bool,
) -> tuple[str, Any]:
    """Values travel as parameters, so the words of a statement that SQLAlchemy wrote are names."""
    if not (context.compiled and context.compiled.statement.is_select):
        raise NotForViewers
    real = "main." if connection.dialect.name == "sqlite" else ""
    words, shadows = set(re.findall(r"\w+", statement)), []
    for name in sorted(words & SQLModel.metadata.tables.keys()):
        seen = _SEEN.get(name)
        asked = set(re.findall(rf"\b{name}\.\"?(\w+)", statement))
        if seen is None or (seen.only and not asked <= set(seen.only)):
            raise NotForViewers
        blank = set(seen.blank) - {"payload"} if _PAYLOADS in info else set(seen.blank)
        columns = [
            _blanked(name, each) if each in blank else f'"{each}"'
            for each in seen.only or SQLModel.metadata.tables[name].columns.keys()
        ]
        rows = seen.rows.format(project=int(project_id), real=real)
        query = f"SELECT {', '.join(columns)} FROM {real}{name} WHERE {rows}"
        shadows.append(f"{name} AS NOT MATERIALIZED ({query})")
    if not shadows:
        raise NotForViewers
    return f"WITH {', '.join(shadows)} {statement}", parameters


def _blanked(table: str, column: str) -> str:
    """A bare NULL would lose the column's type."""
    nullable = SQLModel.metadata.tables[table].columns[column].nullable
    return f"CASE WHEN 1 = 0 THEN {column} END AS {column}" if nullable else f"'' AS {column}"
