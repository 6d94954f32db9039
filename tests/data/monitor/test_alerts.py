"""Alerts from stored answers: raised once, explained, ended, dismissed, replayed and switched."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

import howoften
from howoften.core.simulated import demo
from howoften.dashboard.sentences.alerts import alert_detail, alert_label, alert_sentence
from howoften.data.analysis.alerts import replay
from howoften.data.analysis.scope import Scope
from howoften.data.demo import load_small_demo
from howoften.data.monitor.checks import check_alerts, check_changed
from howoften.data.store.alerts import open_alerts, stored_alerts
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.pages import checked, labelled, open_page
from tests.support.runs import START, run, track


def answers(chance, days, engines=("chatgpt", "gemini"), prompts=20, **fields):
    """Zento is named where Norvik is not. A day's answers do not depend on which days are asked."""
    return [
        run(
            None,
            brands=("Norvik",) if rng.random() < chance(day, engine, prompt) else ("Zento",),
            day=day,
            prompt=f"Question {prompt}?",
            engine=engine,
            **fields,
        )
        for day in days
        for engine in engines
        for rng in [random.Random(f"{day} {engine}")]
        for prompt in range(prompts)
    ]


def level(*_):
    return 0.8


def gemini_falls(day, engine, _):
    return 0.3 if engine == "gemini" and 20 <= day < 30 else 0.8


def client(records, db=None, brands=("Norvik", "Zento")):
    db = db or open_database()
    project = ensure_project(db)
    track(db, project, *brands)
    ingest(db, project.id, records)
    return db, project.id


def day(number):
    return START + timedelta(number)


def told(alerts):
    return [(each.kind, each.engine, each.raised, each.ended) for each in alerts]


def test_a_drop_is_raised_once_with_its_source_and_who_gained_and_ends(db):
    db, project_id = client(answers(gemini_falls, range(25)), db)
    [drop] = check_alerts(db, project_id)
    assert (drop.kind, drop.engine, drop.facts.cause.began) == ("drop", "gemini", day(20))
    assert "It came from Gemini" in alert_sentence(drop)
    assert [each.name for each in drop.facts.cause.rivals] == ["Zento"]
    assert alert_label(drop).endswith("% around 22 Mar")
    ingest(db, project_id, answers(gemini_falls, range(25, 30)))
    assert check_changed(db) == []
    [later] = open_alerts(db, project_id)
    assert (later.id, later.facts.after) == (drop.id, drop.facts.after)
    since = later.facts.since
    assert (since.period.first, since.period.last) == (drop.raised + timedelta(1), day(29))
    assert since.rate.n == 40 * since.period.days
    assert "Since then" in alert_detail(later)
    ingest(db, project_id, answers(gemini_falls, range(30, 40)))
    assert (check_changed(db), open_alerts(db, project_id)) == ([], [])


@pytest.mark.parametrize(
    ("falling", "named"), [(range(12), set()), ([3, 4], {"Question 3?", "Question 4?"})]
)
def test_prompts_are_named_only_where_they_moved_more_than_the_rest(falling, named):
    def chance(day, _, prompt):
        return 0.95 - (day >= 20) * (0.3 if len(falling) > 2 else 0.95) * (prompt in falling)

    db, project_id = client(answers(chance, range(28), ("chatgpt", "gemini", "claude"), 12))
    [drop] = check_alerts(db, project_id)
    assert {each.name for each in drop.facts.cause.prompts} == named
    assert ("fell most on" in alert_sentence(drop)) == bool(named)


def test_an_alert_raised_on_its_second_day_already_names_who_lost():
    engines = ("chatgpt", "gemini", "perplexity")
    db, project_id = client(
        answers(lambda day, *_: 0.2 if day < 30 else 0.5, range(32), engines, 6)
    )
    [rise] = check_alerts(db, project_id)
    assert alert_sentence(rise).endswith("Zento (81% to 47%) lost in the same answers.")
    assert alert_detail(rise).endswith("1–2 Apr 2026: 53% of 36 answers.")


@pytest.mark.slow
def test_a_replay_gives_what_a_check_on_each_day_gave():
    db, project_id = client([])
    for number in range(38):
        ingest(db, project_id, answers(gemini_falls, [number], model=f"m{number >= 12}"))
        ingest(db, project_id, answers(level, [number] * (number < 8), ["claude"], 2))
        check_alerts(db, project_id)
    with db.read() as session:
        stored = stored_alerts(session, project_id)
    past = replay(db, Scope(project_id)).alerts
    assert {each.kind for each in past} == {"silent", "model", "drop"}
    assert told(past) == told(stored)
    assert list(map(alert_sentence, past)) == list(map(alert_sentence, stored))


def test_checks_at_the_same_time_raise_an_alert_once(db):
    db, project_id = client(answers(gemini_falls, range(25)), db)
    with ThreadPoolExecutor(3) as pool:
        raised = list(pool.map(lambda _: check_alerts(db, project_id), range(3)))
    assert sorted(map(len, raised)) == [0, 0, 1]
    assert len(open_alerts(db, project_id)) == 1


def test_an_engine_that_stops_is_silent_and_its_high_rate_is_no_drop():
    low = answers(lambda *_: 0.1, range(60), ["chatgpt"], 5)
    db, project_id = client([*low, *answers(level, range(30), ["perplexity"], 5)])
    assert told(check_alerts(db, project_id)) == [("silent", "perplexity", day(32), None)]
    ingest(db, project_id, answers(level, [60], ["perplexity"], 5))
    assert (check_changed(db), open_alerts(db, project_id)) == ([], [])


def test_an_engine_whose_runs_all_fail_is_silent():
    failing = answers(level, range(10, 13), ["gemini"], 3, status="failed")
    before = answers(level, range(10), ["gemini"], 3)
    db, project_id = client([*before, *failing])
    assert told(check_alerts(db, project_id)) == [("silent", "gemini", day(12), None)]


@pytest.mark.parametrize(
    "days", [range(0, 70, 7), [n for n in range(35) if n % 7 < 5 and n != 21]], ids=str
)
def test_weeks_and_long_weekends_are_no_silence(days):
    db, project_id = client(answers(level, days, prompts=3))
    assert replay(db, Scope(project_id)).alerts == []


def test_a_rival_that_takes_the_lead_is_named():
    db, project_id = client(answers(lambda day, *_: 0.7 if day < 20 else 0.3, range(27)))
    drop, overtaken = check_alerts(db, project_id)
    assert (drop.kind, alert_label(overtaken)) == ("drop", "Overtaken by Zento")


def test_the_demo_has_its_outage_and_its_planted_moves_and_nothing_else(demo_db, cli):
    outage, rise, model, drop = cli("alerts", "--replay", "--project", "demo")["alerts"]
    assert [each["kind"] for each in (outage, rise, model, drop)] == [
        "silent",
        "rise",
        "model",
        "drop",
    ]
    assert outage["sentence"].startswith("No engine gave answers over")
    assert demo.CAMPAIGN_TOPIC in rise["sentence"]
    assert drop["engine"] == "gemini"
    assert demo.PROMPTS[6][2] in drop["sentence"]
    now = cli("alerts", "--project", "demo")
    assert [each["sentence"] for each in now["alerts"]] == [drop["sentence"], rise["sentence"]]
    assert now["simulated"]


def test_the_small_demo_has_its_silent_engine(cli):
    load_small_demo(open_database())
    found = cli("alerts", "--project", "demo-small")["alerts"]
    assert [(each["kind"], each["engine"]) for each in found] == [("silent", "gemini")]


def test_a_dismissed_alert_is_not_raised_again(cli):
    db, project_id = client(answers(gemini_falls, range(25)))
    [drop] = cli("alerts")["alerts"]
    assert "no alert 99" in cli.refusal("alerts", "--dismiss", drop["id"], "--dismiss", 99)
    assert "saves nothing" in cli.refusal("alerts", "--replay", "--dismiss", drop["id"])
    assert cli("alerts")["alerts"] == [drop]
    assert cli("alerts", "--dismiss", drop["id"])["summary"].startswith("Dismissed 1 alert.")
    ingest(db, project_id, answers(gemini_falls, range(25, 30)))
    assert cli("alerts", "--off")["alerts"] == cli("alerts", "--on")["alerts"] == []


def test_alerts_that_are_off_are_only_replayed_until_turned_on(db, cli):
    db, project_id = client(answers(gemini_falls, range(25)), db)
    [drop] = cli("alerts")["alerts"]
    assert cli("alerts", "--off")["on"] is False
    ingest(db, project_id, answers(gemini_falls, [25]))
    assert check_changed(db) == check_alerts(db, project_id) == open_alerts(db, project_id) == []
    assert cli("alerts")["summary"] == "Alerts are off for this project."
    assert [each["sentence"] for each in cli("alerts", "--replay")["alerts"]] == [drop["sentence"]]
    assert [each["sentence"] for each in cli("alerts", "--on")["alerts"]] == [drop["sentence"]]


def test_a_rivals_moves_are_given_and_not_kept(cli):
    db, project_id = client(answers(gemini_falls, range(25)))
    [rise] = cli("alerts", "--brand", "zento")["alerts"]
    assert (rise["kind"], rise["brand"], rise["id"]) == ("rise", "Zento", None)
    assert [each.kind for each in open_alerts(db, project_id)] == ["drop"]


def test_an_import_raises_and_its_undoing_withdraws(tmp_path):
    db, project_id = client(answers(level, range(10), prompts=1))
    file = tmp_path / "later.csv"
    rows = [f"Question 0?,chatgpt,US,{day(number)},Norvik" for number in range(10, 14)]
    file.write_text("\n".join(["prompt,engine,market,date,answer", *rows]))
    howoften.import_files(file)
    assert told(open_alerts(db, project_id)) == [("silent", "gemini", day(12), None)]
    howoften.undo_import(1)
    assert open_alerts(db, project_id) == []


def test_the_pages_dismiss_and_switch():
    db, project_id = client(answers(gemini_falls, range(25)))
    check_changed(db)
    app = open_page("Changes", changes_tab="Alerts")
    checked(labelled(app.button, "Turn alerts off for this project").click().run())
    assert open_alerts(db, project_id) == []
    checked(labelled(app.button, "Turn alerts on for this project").click().run())
    app = open_page("Overview")
    assert "It came from Gemini" in str([each.value for each in app.markdown])
    checked(labelled(app.button, "Dismiss").click().run())
    assert open_alerts(db, project_id) == []
