"""Clients with something to tell, destinations, and a clock."""

from datetime import UTC, datetime, timedelta

from howoften.core.alerts.results import Alert, Silence
from howoften.data.monitor.delivery.destinations import Choices, add_destinations
from howoften.data.store import tables
from howoften.data.store.alerts import AlertCheck, save_alerts, stored_alerts
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.runs import START, run, track

TUESDAY = datetime(2026, 3, 31, 12, tzinfo=UTC)
"""The last of the 30 days from `START`."""


class Clock:
    def __init__(self, monkeypatch, now=TUESDAY):
        self.now = now
        monkeypatch.setattr(tables, "now", lambda: self.now)

    def wait(self, **time):
        self.now += timedelta(**time)


def client(db, name, brand=None, *, days=range(30), **fields):
    """A project whose brand is named in every other answer."""
    project = ensure_project(db, name)
    track(db, project, brand or name, "Zento")
    answer(db, project, brand or name, days, **fields)
    return project


def answer(db, project, brand, days, *, named=5, **fields):
    made = [
        run(f"Try {brand if (at + day) % 10 < named else 'Zento'}.", day=day, **asked, **fields)
        for day in days
        for at, asked in enumerate({"prompt": f"Best tool for job {job}?"} for job in range(10))
    ]
    ingest(db, project.id, made)


def raise_alert(db, project, facts=None):
    with db.read() as session:
        known = stored_alerts(session, project.id)
    facts = facts or Silence(f"engine{len(known)}", START, 3)
    check = AlertCheck(project_id=project.id, revision=0, day=0)
    return save_alerts(db, check, known, [*known, Alert(facts, START)])[0]


def destination(db, address, *gets, **choices):
    service = "webhook" if "://" in address else "email"
    return add_destinations(db, service, address, Choices(gets or ["alert"], **choices))[0]
