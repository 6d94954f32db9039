"""Every project's position, kept in the database so that a hundred can be read at once."""

from contextlib import suppress
from functools import cache
from importlib.metadata import version

from pydantic import ConfigDict, TypeAdapter, ValidationError
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, select

from howoften.core.errors import HowoftenError
from howoften.core.records import Progress
from howoften.data.analysis.position import Position, position
from howoften.data.store.database import Database
from howoften.data.store.projects import revision_of
from howoften.data.store.tables import Project, StoredPosition


def positions(
    db: Database, project_id: int | None = None, progress: Progress | None = None
) -> list[tuple[Project, Position]]:
    """Of one project or all. Those edited since they were stored are worked out and stored again.

    Call it after answers have come in, and the Clients page will not have to wait.
    """
    query = select(Project, StoredPosition).outerjoin(StoredPosition).order_by(col(Project.id))
    with db.read() as session:
        rows = session.exec(query.where(Project.id == project_id) if project_id else query).all()
    known = {project.id: _read(project, stored) for project, stored in rows}
    outdated = [project for project, _ in rows if known[project.id] is None]
    for done, project in enumerate(outdated):
        if progress:
            progress(done / len(outdated))
        known[project.id] = _work_out(db, project)
    return [(project, found) for project, _ in rows if (found := known[project.id])]


def _read(project: Project, stored: StoredPosition | None) -> Position | None:
    if stored and stored.stamp == _stamp(project):
        with suppress(ValidationError):
            return _adapter().validate_json(stored.figures)
    return None


def _work_out(db: Database, project: Project) -> Position | None:
    """The revision was read first, so an edit made meanwhile outdates what is stored."""
    try:
        found = position(db, project.id)
    except HowoftenError:
        if revision_of(db, project.id) is None:
            return None
        raise
    figures = _adapter().dump_json(found).decode()
    # A read-only backup cannot keep it, and another process may just have.
    with suppress(HowoftenError, IntegrityError), db.write() as session:
        session.merge(StoredPosition(project_id=project.id, stamp=_stamp(project), figures=figures))
    return found


def _stamp(project: Project) -> str:
    return f"{_release()} {project.revision}"


@cache
def _release() -> str:
    return version("howoften")


@cache
def _adapter() -> TypeAdapter[Position | None]:
    return TypeAdapter(Position | None, config=ConfigDict(ser_json_inf_nan="strings"))
