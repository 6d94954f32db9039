"""Projects, their settings and their preferences."""

from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from sqlalchemy import bindparam, delete, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select

from howoften.core.errors import HowoftenError, Setting
from howoften.core.stats.classes import ClassLimits
from howoften.data.store.bulk import chunks, storable
from howoften.data.store.database import Database
from howoften.data.store.tables import Citation, Mention, Preference, Project, Run
from howoften.data.store.uploads import delete_runs

DEFAULT_PROJECT = "default"
SETTINGS = ("timezone", "confidence", "stable_from", "absent_to", "contested_from", "contested_to")


def list_projects(db: Database) -> list[Project]:
    with db.read() as session:
        return list(session.exec(select(Project).order_by(col(Project.id))))


def find_project(db: Database, name: str | None = None) -> Project | None:
    wanted = _clean_name(DEFAULT_PROJECT if name is None else name).casefold()
    return next((each for each in list_projects(db) if each.name.casefold() == wanted), None)


def require_project(db: Database, name: str | None = None) -> Project:
    if project := find_project(db, name):
        return project
    names = ", ".join(each.name for each in list_projects(db))
    missing = f'There is no project "{name}".' if name else "The default project has no runs yet."
    if names:
        raise HowoftenError(f"{missing} The projects are: {names}.", Setting("project"))
    raise HowoftenError(f"{missing} Import a file, or try the demo.")


def ensure_project(db: Database, name: str | None = None) -> Project:
    """The project of this name, made if it is new."""
    if project := find_project(db, name):
        return project
    project = Project(name=_clean_name(DEFAULT_PROJECT if name is None else name))
    try:
        with db.write() as session:
            session.add(project)
    except IntegrityError:  # Another process made it first.
        return require_project(db, name)
    return project


def revision_of(db: Database, project_id: int) -> int | None:
    with db.read() as session:
        return session.exec(select(Project.revision).where(Project.id == project_id)).first()


def rename_project(db: Database, project_id: int, name: str) -> None:
    taken = find_project(db, name)
    if taken and taken.id != project_id:
        raise HowoftenError(f'There is already a project "{taken.name}".')
    with db.edit(project_id) as session:
        session.get_one(Project, project_id).name = _clean_name(name)


def delete_project(db: Database, project_id: int) -> None:
    delete_runs(db, project_id, col(Run.project_id) == project_id)
    with db.write() as session:
        session.exec(delete(Project).where(col(Project.id) == project_id))


def update_settings(db: Database, project_id: int, **settings: Any) -> None:
    """Change any of `SETTINGS`. A new time zone moves timed runs to their new days."""
    with db.edit(project_id) as session:
        project = session.get_one(Project, project_id)
        old_zone = project.timezone
        project.sqlmodel_update({name: settings[name] for name in SETTINGS if name in settings})
        _check_settings(project)
        if project.timezone != old_zone:
            _recount_days(session, project)


def thresholds_of(project: Project) -> ClassLimits:
    return ClassLimits(
        project.stable_from, project.absent_to, project.contested_from, project.contested_to
    )


def today(project: Project) -> date:
    return datetime.now(ZoneInfo(project.timezone)).date()


def get_preference(db: Database, project_id: int, name: str, default: Any = None) -> Any:
    with db.read() as session:
        preference = session.get(Preference, (project_id, name))
        return default if preference is None else preference.value


def set_preference(db: Database, project_id: int, name: str, value: Any) -> None:
    with db.edit(project_id) as session:
        session.merge(Preference(project_id=project_id, name=name, value=value))


def _clean_name(name: str) -> str:
    name = " ".join(storable(name).split())
    if not 0 < len(name) <= 100:
        raise HowoftenError("A project's name needs between 1 and 100 characters.")
    return name


def _check_settings(project: Project) -> None:
    try:
        ZoneInfo(project.timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise HowoftenError(
            f'"{project.timezone}" is not a time zone. Use a name such as Europe/Berlin.'
        ) from None
    if not 0.5 <= project.confidence < 1:
        raise HowoftenError("Confidence must be at least 50% and below 100%.")
    thresholds_of(project)


def _recount_days(session: Session, project: Project) -> None:
    zone = ZoneInfo(project.timezone)
    timed = session.exec(
        select(Run.id, Run.collected_at, Run.day).where(Run.project_id == project.id)
    )
    moves = [
        {"run": run_id, "new_day": new_day}
        for run_id, moment, day in timed
        if moment and (new_day := moment.astimezone(zone).toordinal()) != day
    ]
    for chunk in chunks(moves, 10_000):
        for table, run_id in (
            (Run, Run.id),
            (Mention, Mention.run_id),
            (Citation, Citation.run_id),
        ):
            move = update(table).where(col(run_id) == bindparam("run"))
            session.connection().execute(move.values(day=bindparam("new_day")), chunk)
