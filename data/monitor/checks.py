"""Checking a project, and storing what is new."""

from dataclasses import replace
from datetime import date

from howoften.core.alerts.results import Alert
from howoften.data.analysis.alerts import Watch
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.alerts import save_alerts, stored_alerts
from howoften.data.store.database import Database

NEWS_DAYS = 45
"""What an import shows to have happened longer than this before its last answers is history."""


def check_alerts(db: Database, project_id: int) -> list[Alert]:
    """Raise what is new and end what is over. Gives the alerts that this call opened.

    Call it as often as you like, from any process: each alert is raised once.
    """
    while True:
        with reading(db, Scope(project_id)) as reader:
            known = stored_alerts(reader.session, project_id)
            watch = Watch(reader, known)
            alerts = [each if each.id else _as_news(watch, each) for each in watch.follow()]
        if alerts == known:
            return []
        if (saved := save_alerts(db, project_id, known, alerts)) is not None:
            return sorted((each for each in saved if each.is_open), key=lambda each: each.urgency)


def _as_news(watch: Watch, alert: Alert) -> Alert:
    """What is over, or long past, is stored unseen, so that later checks go on from it."""
    if alert.ended:
        return alert
    if (date.fromordinal(watch.days[-1]) - alert.raised).days > NEWS_DAYS:
        return replace(alert, dismissed=True)
    return watch.explained(alert)
