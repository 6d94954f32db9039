"""What messages say to the team and to a client, and the processes that send them."""

import io
import re
import subprocess
import sys
import threading
import time
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

import howoften
from howoften.api import collection
from howoften.core.alerts.results import Cap, ProviderTrouble
from howoften.dashboard.delivery import routine
from howoften.dashboard.delivery.routine import run_routine
from howoften.dashboard.sentences.words import SIMULATED
from howoften.data.monitor.checks import catch_up
from howoften.data.monitor.delivery.destinations import Choices, add_destinations
from howoften.data.monitor.delivery.standing import standings
from howoften.data.store.database import open_database
from howoften.data.store.projects import rename_project
from tests.support.child import finish, on_their_marks
from tests.support.delivering import Clock, answer, client, destination, raise_alert
from tests.support.inboxes import mailbox, text_of, webhook
from tests.support.pages import open_page

TEAM, KIM = "team@agency.example", "kim@norvik.example"
EVERYTHING = ("alert", "digest", "report")


@pytest.fixture
def box():
    with mailbox() as box:
        yield box


@pytest.fixture
def hook():
    with webhook() as hook:
        yield hook


def all_words(mail):
    """Its headers, its text and all the text in its attachments."""
    words = [*map(str, mail.values()), text_of(mail), mail.get_body(("html",)).get_content()]
    for file in mail.iter_attachments():
        content = file.get_payload(decode=True)
        if file.get_filename().endswith(".pptx"):
            with zipfile.ZipFile(io.BytesIO(content)) as deck:
                content = b"".join(deck.read(x) for x in deck.namelist() if x.endswith(".xml"))
        words += [file.get_filename(), content.decode()]
    return "\n".join(words)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def owed_since_last_week(db, monkeypatch, *addresses):
    """Each gets the digest that was due on Monday."""
    with monkeypatch.context() as patch:
        Clock(patch, datetime.now(UTC) - timedelta(7))
        for address in addresses:
            destination(db, address, "digest")


@pytest.mark.parametrize("report_format", [".pptx", ".html"])
def test_a_contact_hears_of_their_own_brand_and_of_no_other_client_or_cost(
    box, monkeypatch, report_format
):
    db, clock = open_database(), Clock(monkeypatch)
    norvik = client(db, "Norvik", days=range(22), cost=0.37)
    other = client(db, "Quillow Bank", days=range(22))
    destination(db, TEAM, *EVERYTHING)
    destination(db, KIM, *EVERYTHING, client_id=norvik.id, report_format=report_format)
    for project in (norvik, other):
        answer(db, project, project.name, range(22, 30), named=1, cost=0.37)
    raise_alert(db, norvik, Cap("Secret study", 12.5, 12.5, reached=True))
    trouble = ProviderTrouble("Secret study", ("gemini",), "balance", "Gemini", "No balance.")
    raise_alert(db, norvik, trouble)
    monkeypatch.setattr(routine, "catch_up", lambda *_: None)  # It would end these two.
    run_routine(db)
    assert "$12.50" in text_of(box.to(TEAM)[0])
    assert box.to(KIM) == []
    monkeypatch.setattr(routine, "catch_up", catch_up)
    clock.wait(days=6)
    assert run_routine(db) == []

    alert, digest, report = box.to(KIM)
    assert alert["Subject"].startswith("Norvik fell from 50% to 10% of answers")
    assert digest["Subject"] == "Weekly digest: Norvik is named in 39% of AI answers"
    assert report["Subject"] == "March 2026 report: Norvik"
    [file] = report.iter_attachments()
    assert file.get_filename() == f"Norvik-report-2026-03-31{report_format}"
    assert "How often do AI assistants name Norvik?" in all_words(report)
    for words in map(all_words, box.to(KIM)):
        assert [x for x in ("Quillow", "Secret", "balance", TEAM) if x in words] == []
        assert not re.search(r"(?<![A-Z])\$\d", words)  # A chart refers to its cells as $B$1.
    assert [each["Subject"] for each in box.to(TEAM)[2:]] == [
        "Weekly digest: Norvik and Quillow Bank need attention",
        "March 2026 report: Norvik",
        "March 2026 report: Quillow Bank",
    ]


def test_good_news_is_not_listed_as_needing_attention(box, monkeypatch):
    db, clock = open_database(), Clock(monkeypatch)
    project = client(db, "Norvik", days=range(22))
    destination(db, TEAM, "digest")
    answer(db, project, "Norvik", range(22, 30), named=9)
    catch_up(db, None)
    raise_alert(db, project, Cap("Daily", 5, 5, reached=True))
    monkeypatch.setattr(routine, "catch_up", lambda *_: None)  # It would end the cap's.
    clock.wait(days=6)
    run_routine(db)
    assert re.search(r"Needs attention: Cap[^;]*\nNews: Rose to 90%", text_of(box.mails[0]))


@pytest.mark.parametrize("title", ["Clients", "Overview", "Settings"])
def test_a_failed_send_and_a_copy_are_shown_where_people_look(hook, monkeypatch, tmp_path, title):
    def warnings():
        return " ".join(each.value for each in open_page(title, project="Norvik").warning)

    db = open_database()
    client(db, "Norvik")
    owed_since_last_week(db, monkeypatch, hook.url)
    hook.status = 404
    run_routine(db)
    assert "1 message could not be sent" in warnings()
    hook.status = 200
    open_page("Settings").button("again_1").click().run()
    assert (len(hook.posts), "could not be sent" in warnings()) == (1, False)
    howoften.backup(tmp_path / "friday.db")
    monkeypatch.setenv("HOWOFTEN_DB", str(tmp_path / "friday.db"))
    assert "sends no messages" in warnings()


def test_simulated_data_is_labelled_in_every_message(box, monkeypatch):
    db, clock = open_database(), Clock(monkeypatch)
    client(db, "Acme")
    invented = client(db, "Norvik", days=range(22), simulated=True)
    destination(db, TEAM, "digest")
    destination(db, KIM, *EVERYTHING, client_id=invented.id)
    answer(db, invented, "Norvik", range(22, 30), named=1, simulated=True)
    clock.wait(days=6)
    run_routine(db)
    assert [each["Subject"].split()[0] for each in box.to(KIM)] == ["[Simulated]"] * 3
    assert all(SIMULATED in text_of(each) for each in box.mails)
    assert next(box.to(KIM)[2].iter_attachments()).get_filename().startswith("simulated-")
    [digest] = box.to(TEAM)
    assert digest["Subject"] == "Weekly digest: Acme needs no attention"
    assert f"Norvik\n{SIMULATED}" in text_of(digest)


def test_a_service_without_files_gets_the_summary_and_is_told_so(hook, monkeypatch):
    db, clock = open_database(), Clock(monkeypatch)
    rename_project(db, client(db, "Norvik").id, "@channel <!here>")
    monkeypatch.setattr("apprise.plugins.slack.NotifySlack.webhook_url", hook.url)
    add_destinations(db, "slack", "https://hooks.slack.com/services/T1/B1/x1", Choices(["report"]))
    clock.wait(days=1)
    run_routine(db)
    [message] = hook.posts[0]["attachments"]
    assert message["title"] == "March 2026 report: @\u2060channel &lt;\u2060!here&gt; (Norvik)"
    assert message["text"].startswith("Norvik is named in 50% of AI answers.")
    assert "this service takes no files" in message["text"]


def test_a_brands_name_stays_text_in_a_subject_and_a_file_name(box, monkeypatch):
    db, clock = open_database(), Clock(monkeypatch)
    project = client(db, "Client", 'Nørvik"; filename="../x.exe')
    destination(db, KIM, "report", client_id=project.id, report_format=".html")
    clock.wait(days=1)
    run_routine(db)
    [mail] = box.mails
    assert mail["Subject"] == 'March 2026 report: Nørvik"; filename="../x.exe'
    assert [each.get_filename() for each in mail.iter_attachments()] == [
        "Nørvik-filename-x-exe-report-2026-03-31.html"
    ]


def test_cron_sends_and_keeps_its_keys_and_exit_code_when_a_send_fails(cli, hook, monkeypatch):
    db = open_database()
    client(db, "Norvik")
    quiet = cli("collect", "--due")
    owed_since_last_week(db, monkeypatch, hook.url)
    hook.status = 404
    failing = cli("collect", "--due")
    assert failing == quiet | {"warnings": failing["warnings"]}
    [warning] = failing["warnings"]
    assert warning.startswith("Webhook for your team: 1 message could not be sent.")
    assert "s3cret" not in warning
    hook.status = 200
    Clock(monkeypatch, datetime.now(UTC) + timedelta(minutes=1))
    assert cli("collect", "--due") == quiet
    assert [each["title"] for each in hook.posts] == ["Weekly digest: Norvik needs no attention"]


@pytest.mark.slow
def test_a_command_with_nothing_to_send_does_not_load_apprise(hook):
    db = open_database()
    client(db, "Norvik")
    destination(db, hook.url, *EVERYTHING)
    script = "import sys, howoften; howoften.collect(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "howoften.dashboard.delivery.routine" in loaded
    assert not {"apprise", "pptx", "streamlit", "howoften.dashboard.delivery.messages"} & {*loaded}


@pytest.mark.slow
def test_mail_and_a_webhook_arrive_once_with_two_senders_and_one_killed(db, box, hook, monkeypatch):
    client(db, "Norvik")
    others = [f"colleague{number}@agency.example" for number in range(8)]
    owed_since_last_week(db, monkeypatch, TEAM, hook.url, *others)
    held, killed = threading.Event(), threading.Event()

    def hold_the_first():
        if not held.is_set():
            held.set()
            killed.wait(120)

    box.before_taking = hold_the_first
    command = ("collect", "--due")
    with on_their_marks(command) as first, on_their_marks(command) as second:
        [doomed] = first()
        assert held.wait(120)
        hook.before_answering = lambda: killed.wait(120)
        [survivor] = second()
        wait_for(lambda: hook.posts)
        assert (doomed.poll(), box.mails) == (None, [])
        doomed.kill()
        doomed.wait()
        killed.set()
        assert finish(survivor)[0] == 0
    assert run_routine(db) == []
    assert sorted(each.recipients[0] for each in box.mails) == [*others, TEAM]
    assert len(hook.posts) == 1


@pytest.mark.slow
def test_senders_that_start_together_send_each_message_once(db, hook, monkeypatch):
    client(db, "Norvik")
    owed_since_last_week(db, monkeypatch, *(f"{hook.url}{number}" for number in range(20)))
    with on_their_marks(*[("collect", "--due", "--json")] * 2) as go:
        ended = [finish(each) for each in go()]
    assert [(code, err) for code, _, err in ended] == [(0, "")] * 2
    assert len(hook.paths) == len(set(hook.paths)) == 20


def test_the_dashboard_sends_with_no_study_and_no_browser(serve, hook, monkeypatch):
    db = open_database()
    client(db, "Norvik")
    owed_since_last_week(db, monkeypatch, hook.url)
    serve()
    wait_for(lambda: standings(db)[0].last_sent)
    assert len(hook.posts) == 1


def test_collecting_for_ever_sends_an_alert_that_its_own_check_raises(hook, monkeypatch):
    def until_it_arrives(_seconds):
        wait_for(lambda: hook.posts)
        raise KeyboardInterrupt

    db = open_database()
    project = client(db, "Norvik", days=range(22))
    destination(db, hook.url)
    answer(db, project, "Norvik", range(22, 30), named=1)
    monkeypatch.setattr(routine, "FIRST_TICK_SECONDS", 0)
    monkeypatch.setattr(collection, "time", type("time", (), {"sleep": until_it_arrives}))
    collection.collect_forever(None)
    assert hook.posts[0]["title"].startswith("Norvik fell from 50% to 10% of answers")
