"""What is owed to whom, and that it goes once."""

import os
import shutil
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

import howoften
from howoften.core.alerts.results import Cap
from howoften.core.errors import HowoftenError
from howoften.data.collect.keys import find_key, forget_key, save_key
from howoften.data.monitor.delivery import destinations, outbox
from howoften.data.monitor.delivery.addresses import variable_of
from howoften.data.monitor.delivery.destinations import Choices, change_destination
from howoften.data.monitor.delivery.letters import Letter, Part
from howoften.data.monitor.delivery.sending import send_due
from howoften.data.monitor.delivery.standing import standings
from howoften.data.store.alerts import dismiss_alerts
from howoften.data.store.database import close_databases, open_database
from howoften.data.store.projects import delete_project, ensure_project, update_settings
from howoften.data.store.uploads import start_upload
from tests.support.databases import every_row
from tests.support.delivering import Clock, answer, client, destination, raise_alert
from tests.support.inboxes import mailbox, webhook


@pytest.fixture
def hook():
    with webhook() as hook:
        yield hook


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def sqlite():
    return open_database()


def keys_only(_db, _destination, due, *, files):
    return Letter(", ".join(f"{each.kind} {each.key}" for each in due), [Part("", ["Text"])])


def sent(db, hook, write=keys_only):
    """The subjects that one run delivers."""
    before = len(hook.posts)
    send_due(db, destinations.list_destinations(db), write)
    return [each["title"] for each in hook.posts[before:]]


def test_a_new_destination_gets_no_past_and_then_each_thing_once(db, hook, clock):
    norvik = client(db, "Norvik", days=[-10, 0, 29])
    raise_alert(db, norvik)
    destination(db, hook.url, "alert", "digest", "report")
    assert sent(db, hook) == []
    raise_alert(db, norvik)
    raise_alert(db, ensure_project(db, "Added later"))
    assert sent(db, hook) == ["alert 2, alert 3"]
    clock.wait(days=6)
    assert sent(db, hook) == ["digest 2026-04-06", "report 1 2026-03-01"]
    assert sent(db, hook) == []


def test_digests_come_on_monday_morning_in_the_clients_zone_and_never_pile_up(sqlite, hook, clock):
    update_settings(sqlite, ensure_project(sqlite).id, timezone="America/New_York")
    destination(sqlite, hook.url, "digest")
    clock.wait(days=6, minutes=-1)
    assert sent(sqlite, hook) == []
    clock.wait(minutes=1)
    assert sent(sqlite, hook) == ["digest 2026-04-06"]
    clock.wait(days=23)
    assert sent(sqlite, hook) == ["digest 2026-04-27"]


def test_a_report_waits_a_week_for_the_months_last_answers(sqlite, hook, clock):
    late, _stopped = (client(sqlite, name, days=[3]) for name in ("Late", "Stopped"))
    client(sqlite, "Daily", days=[3, 29])
    client(sqlite, "Gone", days=[-10])
    answer(sqlite, ensure_project(sqlite, "No brand"), "Acme", [29])
    destination(sqlite, hook.url, "report")
    clock.wait(days=1)
    assert sent(sqlite, hook) == ["report 3 2026-03-01"]
    answer(sqlite, late, "Late", [30])
    clock.wait(days=6)
    assert sent(sqlite, hook) == ["report 1 2026-03-01"]
    clock.wait(days=1)
    assert sent(sqlite, hook) == ["report 2 2026-03-01"]


def test_a_failed_send_is_shown_and_tried_with_growing_waits_until_given_up(db, hook, clock):
    mine, hook.status = destination(db, hook.url), 503
    raise_alert(db, ensure_project(db))
    tried = []
    while not tried or standings(db)[0].unsent[0].state == "waiting":
        sent(db, hook)
        sent(db, hook)
        tried.append(clock.now)
        [message] = standings(db)[0].failing
        clock.now = message.due_at
    waits = [(b - a) / timedelta(minutes=1) for a, b in pairwise(tried)]
    assert waits == [1, 2, 4, 8, 16, 32, 64, 128, 256, *[360] * 11]
    assert (hook.tries, message.state) == (21, "failed")
    assert "error 503" in message.error
    hook.status = 200
    assert sent(db, hook) == []
    outbox.try_again(db, mine.id)
    assert sent(db, hook) == ["alert 1"]
    assert not standings(db)[0].stuck


def test_one_bad_mailbox_makes_no_other_get_a_message_twice(sqlite, clock):
    with mailbox() as box:
        destination(sqlite, "gone@agency.example, kim@agency.example")
        box.refusals["gone@agency.example"] = "550 No such user"
        raise_alert(sqlite, ensure_project(sqlite))
        for _ in range(3):
            send_due(sqlite, destinations.list_destinations(sqlite), keys_only)
            clock.wait(hours=1)
    assert [each.recipients for each in box.mails] == [["kim@agency.example"]]
    assert [each.stuck for each in standings(sqlite)] == [True, False]


def test_a_message_that_cannot_be_written_holds_up_no_other(sqlite, hook, clock):
    def write(db, to, due, *, files):
        return keys_only(db, to, due, files=files) if due[0].key != "1 2026-03-01" else 1 / 0

    client(sqlite, "Norvik", days=[29])
    client(sqlite, "Acme", days=[29])
    destination(sqlite, hook.url, "report")
    clock.wait(days=1)
    assert sent(sqlite, hook, write) == ["report 2 2026-03-01"]
    assert "could not be written" in standings(sqlite)[0].failing[0].error


def test_what_waits_is_dropped_when_dismissed_deleted_or_no_longer_chosen(db, hook, clock):
    projects = [ensure_project(db, name) for name in "ABCD"]
    mine, hook.status = destination(db, hook.url), 503
    alerts = [raise_alert(db, each) for each in projects]
    sent(db, hook)
    dismiss_alerts(db, projects[0].id, [alerts[0].id])
    delete_project(db, projects[1].id)
    change_destination(db, mine.id, "", Choices(["alert"], project_ids=[1, 4]))
    hook.status = 200
    assert sent(db, hook) == ["alert 4"]
    assert standings(db)[0].unsent == []


def test_a_silence_after_an_import_waits_for_the_next_engines_file(sqlite, hook, monkeypatch):
    project, clock = ensure_project(sqlite), Clock(monkeypatch, datetime.now(UTC))
    destination(sqlite, hook.url)
    start_upload(sqlite, project.id, "chatgpt.csv")
    raise_alert(sqlite, project)
    raise_alert(sqlite, project, Cap("Daily", 5, 5, reached=True))
    assert sent(sqlite, hook) == ["alert 2"]
    clock.wait(minutes=30)
    assert sent(sqlite, hook) == ["alert 1"]


def test_widening_a_destination_brings_no_past_and_loses_nothing(sqlite, hook, clock):
    first, second = client(sqlite, "A", days=[-10, 0]), ensure_project(sqlite, "B")
    mine = destination(sqlite, hook.url, project_ids=[first.id])
    raise_alert(sqlite, first)
    raise_alert(sqlite, second)
    change_destination(sqlite, mine.id, "", Choices())
    assert sent(sqlite, hook) == ["alert 1"]


def test_a_contact_is_owed_only_their_own_and_goes_with_their_project(db, hook, clock):
    own, other = ensure_project(db, "Own"), ensure_project(db, "Other")
    contact = destination(db, hook.url, client_id=own.id)
    change_destination(db, contact.id, "", Choices(["alert"], project_ids=[own.id, other.id]))
    raise_alert(db, other)
    raise_alert(db, own, Cap("Daily", 5, 5, reached=True))
    raise_alert(db, own)
    assert sent(db, hook) == ["alert 3"]
    destinations.remove_contacts(db, own.id)
    assert (destinations.list_destinations(db), find_key(variable_of(contact))) == ([], None)


def test_an_address_is_not_set_up_twice_nor_as_both_team_and_client(sqlite):
    own, other = ensure_project(sqlite, "Own"), ensure_project(sqlite, "Other")
    destination(sqlite, "kim@own.example", client_id=own.id)
    with pytest.raises(HowoftenError, match="already a destination"):
        destination(sqlite, "lee@own.example Kim@own.example", client_id=own.id)
    with pytest.raises(HowoftenError, match="cannot be both"):
        destination(sqlite, "kim@own.example")
    destination(sqlite, "kim@own.example", client_id=other.id)
    assert len(destinations.list_destinations(sqlite)) == 2


def test_a_sender_elsewhere_is_waited_for_and_then_overtaken(db, hook, clock):
    mine = destination(db, hook.url)
    raise_alert(db, ensure_project(db))
    outbox.queue(db, mine)
    stalled = outbox.claim(db, mine.id, "another machine")
    assert sent(db, hook) == []
    clock.now += outbox.LEASE
    assert sent(db, hook) == ["alert 1"]
    assert not outbox.renew(db, stalled)


def test_a_machine_without_the_address_leaves_the_message_to_one_that_has_it(sqlite, hook):
    mine = destination(sqlite, hook.url)
    forget_key(variable_of(mine))
    raise_alert(sqlite, ensure_project(sqlite))
    assert sent(sqlite, hook) == []
    assert standings(sqlite)[0].stuck
    save_key(variable_of(mine), hook.url)
    assert sent(sqlite, hook) == ["alert 1"]


def test_an_opened_backup_sends_nothing_and_once_resumed_nothing_old(db, hook, clock, tmp_path):
    norvik, hook.status = client(db, "Norvik", days=[29]), 503
    destination(db, hook.url, "alert", "digest", "report")
    raise_alert(db, norvik)
    sent(db, hook)
    howoften.backup(tmp_path / "backup.db")
    clock.wait(days=6)
    backup, hook.status = open_database(tmp_path / "backup.db"), 200
    raise_alert(backup, norvik)
    assert sent(backup, hook) == []
    assert len(sent(db, hook)) == 3
    destinations.resume_sending(backup)
    assert sent(backup, hook) == []
    raise_alert(backup, norvik)
    assert sent(backup, hook) == ["alert 3"]


def test_a_backup_put_in_the_originals_place_sends_nothing_again(sqlite, hook, tmp_path):
    destination(sqlite, hook.url)
    raise_alert(sqlite, project := ensure_project(sqlite))
    howoften.backup(tmp_path / "backup.db")
    assert sent(sqlite, hook) == ["alert 1"]
    close_databases()
    shutil.copy(tmp_path / "backup.db", os.environ["HOWOFTEN_DB"])
    restored = open_database()
    assert sent(restored, hook) == []
    destinations.resume_sending(restored)
    raise_alert(restored, project)
    assert sent(restored, hook) == ["alert 2"]


def test_tidying_a_backup_leaves_the_original_its_address(sqlite, hook, tmp_path):
    mine, project = destination(sqlite, hook.url), ensure_project(sqlite)
    howoften.backup(tmp_path / "backup.db")
    backup = open_database(tmp_path / "backup.db")
    with pytest.raises(HowoftenError, match="a copy"):
        change_destination(backup, mine.id, hook.url + "2", Choices())
    destinations.remove_destination(backup, mine)
    raise_alert(sqlite, project)
    assert sent(sqlite, hook) == ["alert 1"]


def test_no_address_reaches_the_database(db, db_target, hook):
    with mailbox() as box:
        destination(db, hook.url)
        destination(db, "kim@client.example")
        hook.status, box.refusals["kim@client.example"] = 404, "550 No kim@client.example"
        raise_alert(db, ensure_project(db))
        sent(db, hook)
    stored = repr(every_row(db_target))
    assert "error 404" in stored
    assert "error 550" in stored
    assert [x for x in ("s3cret", "t0ken", "hunter2", ".example", "127.0") if x in stored] == []
