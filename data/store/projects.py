"""Projects, their settings and their preferences."""

from contextlib import suppress
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from sqlalchemy import bindparam, delete, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select

from howoften.core.errors import HowoftenError, Setting
from howoften.core.stats.class_limits import ClassLimits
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
    if db.stands_in_for:
        raise HowoftenError(no_database(db))
    names = ", ".join(each.name for each in list_projects(db))
    missing = (
        f'There is no project "{name}".' if name else "The default project has no answers yet."
    )
    if names:
        raise HowoftenError(f"{missing} The projects are: {names}.", Setting("project"))
    raise HowoftenError(f"{missing} Import a file, or try the demo.")


def project_if_any(db: Database, name: str | None) -> Project | None:
    """A project that is named must exist, while the default one may not have been made yet."""
    return require_project(db, name) if name else find_project(db)


def no_database(db: Database) -> str:
    """Empty if there is one."""
    advice = "Check HOWOFTEN_DB, import a file, or try the demo."
    return f"There is no database at {db.stands_in_for}. {advice}" * bool(db.stands_in_for)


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
    """Change any of `SETTINGS`. A new time zone moves the runs whose time came with a zone."""
    with db.edit(project_id) as session:
        project = session.get_one(Project, project_id)
        old_zone = project.timezone
        project.sqlmodel_update({name: settings[name] for name in SETTINGS if name in settings})
        _check_settings(project)
        if project.timezone != old_zone:
            _recount_days(session, project, ZoneInfo(old_zone))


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


def check_zone(name: str) -> str:
    """The zone's own spelling of its name."""
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(name).key
    typed = "_".join(name.split()).casefold()
    for zone in available_timezones():
        if zone.casefold() == typed:
            return zone
    raise HowoftenError(f'"{name}" is not a time zone. Use a name such as Europe/Berlin.')


def _check_settings(project: Project) -> None:
    project.timezone = check_zone(project.timezone)
    if not 0.5 <= project.confidence < 1:
        raise HowoftenError("Confidence must be at least 50% and below 100%.")
    thresholds_of(project)


def _recount_days(session: Session, project: Project, old_zone: ZoneInfo) -> None:
    zone = ZoneInfo(project.timezone)
    timed = session.exec(
        select(Run.id, Run.collected_at, Run.day, Run.zoneless).where(Run.project_id == project.id)
    ).all()
    same_hour = (
        {"run": run_id, "moment": moment.astimezone(old_zone).replace(tzinfo=zone)}
        for run_id, moment, _, zoneless in timed
        if moment and zoneless
    )
    for some in chunks(same_hour, 10_000):
        reread = update(Run).where(col(Run.id) == bindparam("run"))
        session.connection().execute(reread.values(collected_at=bindparam("moment")), some)
    moves = [
        {"run": run_id, "new_day": new_day}
        for run_id, moment, day, zoneless in timed
        if moment and not zoneless and (new_day := moment.astimezone(zone).toordinal()) != day
    ]
    for chunk in chunks(moves, 10_000):
        for table, run_id in (
            (Run, Run.id),
            (Mention, Mention.run_id),
            (Citation, Citation.run_id),
        ):
            move = update(table).where(col(run_id) == bindparam("run"))
            session.connection().execute(move.values(day=bindparam("new_day")), chunk)
