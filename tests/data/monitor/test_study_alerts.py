"""Alerts that come from studies and the clock."""

from contextlib import suppress

import howoften
from howoften.data.monitor import checks, study_alerts
from howoften.data.monitor.checks import check_changed
from howoften.data.store import tables
from howoften.data.store.alerts import all_open_alerts
from howoften.data.store.ingest import ingest
from tests.support.collecting import PRICE, add, collect
from tests.support.runs import run


def kinds(db):
    check_changed(db)
    return sorted(alert.kind for some in all_open_alerts(db).values() for alert in some)


def test_a_cap_is_told_until_it_is_raised(db, clock):
    add(runs=1, every=1, cap=2.5 * PRICE)
    for _ in range(3):
        clock(days=1)
        collect()
    assert kinds(db) == ["cap"]
    howoften.control_study("Pilot", "resume", cap=5)
    collect()
    assert kinds(db) == []


def test_a_refused_key_is_one_alert_for_all_its_engines_and_ends_with_it(db, monkeypatch):
    add(engines=["chatgpt", "gemini"])
    with monkeypatch.context() as patch, suppress(howoften.HowoftenError):
        patch.setenv("ANSWERLINE_API_KEY", "wrong")
        collect()
    assert kinds(db) == ["provider"]
    howoften.control_study("Pilot", "cancel")
    assert kinds(db) == []


def test_a_new_day_alone_shows_a_silence_and_a_pause_ends_it(db, project, clock, monkeypatch):
    for module in (checks, study_alerts):
        monkeypatch.setattr(module, "today", lambda _: tables.now().date())
    add(runs=1, every=1)
    ingest(db, project.id, [run(day=day) for day in range(-5, 1)])
    clock(days=3)
    assert "silent" not in kinds(db)
    clock(days=1)
    assert "silent" in kinds(db)
    howoften.control_study("Pilot", "pause")
    clock(days=1)
    assert kinds(db) == []
