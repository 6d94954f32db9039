"""Checking projects, and storing what is new."""

import logging
from dataclasses import replace
from datetime import date, timedelta

from sqlmodel import Session, col, select

from howoften.core.alerts.results import HOLDUP_KINDS, Alert, key_of
from howoften.core.errors import HowoftenError
from howoften.data.analysis.alerts import Watch
from howoften.data.analysis.scope import UNTRACKED, Scope, reading
from howoften.data.monitor.positions import positions
from howoften.data.monitor.study_alerts import Expected, holdups, with_holdups
from howoften.data.store import tables
from howoften.data.store.alerts import (
    AlertCheck,
    alerts_in_force,
    open_alerts,
    save_alerts,
    stored_alerts,
    switched_off,
)
from howoften.data.store.database import Database
from howoften.data.store.projects import today
from howoften.data.store.tables import Project, Upload

NEWS_DAYS = 45
"""What an import shows to have happened longer than this before its last answers is history."""
_LONGEST_IMPORT = timedelta(hours=1)

_log = logging.getLogger("howoften")


def check_alerts(db: Database, project_id: int) -> list[Alert]:
    """Raise what is new and end what is over. Gives the alerts that this call opened.

    Call it as often as you like, from any process: each alert is raised once.
    """
    while True:
        with reading(db, Scope(project_id)) as reader:
            session, project = reader.session, reader.project
            known = stored_alerts(session, project_id)
            watch = Watch(reader, known)
            expected = Expected(session, project, watch.answered)
            found = watch.follow(scheduled=expected.engines)
            alerts = [each if each.id else _as_news(watch, each) for each in found]
            alerts = expected.follow(alerts, watch.asked)
            held_up = holdups(session, project_id).get(project_id, [])
            alerts = with_holdups(alerts, held_up, today(project))
        if (saved := save_alerts(db, _stamp(project), known, alerts)) is not None:
            return sorted((each for each in saved if each.is_open), key=lambda each: each.urgency)


def check_changed(db: Database, project_id: int | None = None) -> list[Alert]:
    """Check the projects whose answers, studies or date have changed since their last check.

    A project that fails is logged, and holds up no other.
    """
    with db.read() as session:
        due = _due(session, project_id)
    raised = []
    for project in due:
        try:
            raised += check_alerts(db, project.id)
        except HowoftenError as refusal:
            _log.warning('The alerts of "%s" could not be checked. %s', project.name, refusal)
        except Exception:
            _log.exception('The alerts of "%s" could not be checked.', project.name)
    return raised


def catch_up(db: Database, project_id: int | None) -> None:
    """What follows a change to the answers: the alerts, and the figures of the list of clients."""
    check_changed(db, project_id)
    positions(db, project_id)


def alerts_are_on(db: Database, project_id: int) -> bool:
    with db.read() as session:
        return project_id not in switched_off(session)


def current_alerts(db: Database, scope: Scope) -> list[Alert]:
    """The open ones after a check, of the scope's brand if it names one.

    Only the project's own brands are watched. Any other's are worked out now, and have no ids.
    """
    check_changed(db, scope.project_id)
    stored = open_alerts(db, scope.project_id)
    if scope.brand is None:
        return stored
    with reading(db, scope) as reader:
        brand = reader.brand
        alerts = [each for each in stored if each.brand in (None, brand.name)]
        if brand.competitor or brand.id == UNTRACKED:
            watch = Watch(reader, known=())
            moves = [one for one in watch.follow() if one.brand and one.kind != "threshold"]
            alerts += [one for each in moves if (one := _as_news(watch, each)).is_open]
    return sorted(alerts, key=lambda each: each.urgency)


def _due(session: Session, project_id: int | None) -> list[Project]:
    query = select(Project, AlertCheck).outerjoin(AlertCheck).order_by(col(Project.id))
    rows = session.exec(query if project_id is None else query.where(Project.id == project_id))
    # Half of a file may hold some engines' answers and not yet the others'.
    under_way = select(Upload.project_id).where(
        col(Upload.unfinished).is_not(None), Upload.created_at > tables.now() - _LONGEST_IMPORT
    )
    left_alone = {*session.exec(under_way), *switched_off(session)}
    now, told = holdups(session, project_id), alerts_in_force(session, HOLDUP_KINDS)
    return [
        project
        for project, stamp in rows.all()
        if project.id not in left_alone
        and (
            stamp is None
            or (stamp.revision, stamp.day) != (project.revision, today(project).toordinal())
            or set(map(key_of, now.get(project.id, ())))
            != {alert.key for alert in told.get(project.id, ())}
        )
    ]


def _stamp(project: Project) -> AlertCheck:
    day = today(project).toordinal()
    return AlertCheck(project_id=project.id, revision=project.revision, day=day)


def _as_news(watch: Watch, alert: Alert) -> Alert:
    """What is over, or long past, is stored unseen, so that later checks go on from it."""
    if alert.ended:
        return alert
    if (date.fromordinal(watch.days[-1]) - alert.raised).days > NEWS_DAYS:
        return replace(alert, dismissed=True)
    return watch.explained(alert)
