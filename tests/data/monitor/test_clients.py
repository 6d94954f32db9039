"""The list of clients: the Overview's figures, kept up to date, with attention first."""

import math
import os
import random
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest

import howoften
from howoften.dashboard.sentences.clients import (
    attention_labels,
    move_words,
    spending_words,
    unmeasured_text,
)
from howoften.data.analysis.change import changes, usual_periods
from howoften.data.analysis.competitors import competitors
from howoften.data.analysis.outline import outline
from howoften.data.analysis.rates import rates
from howoften.data.analysis.scope import Scope
from howoften.data.monitor import positions as store
from howoften.data.monitor.checks import check_alerts
from howoften.data.monitor.clients import clients
from howoften.data.store.alerts import dismiss_alerts
from howoften.data.store.database import close_databases, open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import delete_project, ensure_project
from tests.support.collecting import PRICE, add, collect
from tests.support.runs import START, run, runs, track


def client(db, name, records, brands=("Norvik", "Zento")):
    project = ensure_project(db, name)
    if brands:
        track(db, project, *brands)
    ingest(db, project.id, records)
    return project


def daily(chance, days=14, engines=("chatgpt",), seed=0, prompts=12):
    rng = random.Random(seed)
    return [
        run(
            None,
            brands=("Norvik",) if rng.random() < chance(day) else ("Zento",),
            day=day,
            prompt=f"Question {prompt}?",
            engine=engine,
        )
        for day in range(days)
        for prompt in range(prompts)
        for engine in engines
    ]


def steady(**options):
    return daily(lambda _: 0.5, **options)


def test_a_row_holds_the_figures_of_its_overview(demo_db):
    db = open_database()
    client(db, "branded too", [*steady(), *runs(5, 5, prompt="Is Norvik good?", day=13)])
    for each in clients(db):
        last, found = outline(db, Scope(each.project.id)).span.last, each.position
        scope = Scope(each.project.id, first=last - timedelta(27), last=last)
        assert found.rate == rates(db, scope).overall
        assert found.periods == usual_periods(db, scope)
        assert found.change == changes(db, scope, found.periods).overall
        top = next(entry for entry in competitors(db, scope).entries if entry.against)
        assert vars(found.rival) == {
            "name": top.name,
            "named": top.named,
            "standing": top.against.standing,
        }


def test_only_an_edited_project_is_worked_out_again(db, monkeypatch):
    first, _ = client(db, "a", runs(1, 4)), client(db, "b", steady())
    before, asked, position = clients(db), [], store.position
    monkeypatch.setattr(store, "position", lambda *args: asked.append(args[1]) or position(*args))
    assert (clients(db), asked) == (before, [])
    ingest(db, first.id, runs(4, 4))
    assert (clients(db)[0].position.rate.value, asked) == (5 / 8, [first.id])


def test_a_figure_without_a_range_is_kept_as_it_was(db, monkeypatch):
    client(db, "a", runs(1, 4))
    rate = store.Position(rate=clients(db)[0].position.rate.unbounded(0.5, 1))
    client(db, "a", runs(1, 1))
    monkeypatch.setattr(store, "position", lambda *_: rate)
    clients(db)
    monkeypatch.delattr(store, "position")
    assert clients(db)[0].position.rate.high == math.inf


def test_a_project_deleted_meanwhile_is_left_out(db):
    gone, _ = client(db, "gone", runs(1, 2)), client(db, "here", runs(1, 2))
    found = clients(db, progress=lambda share: share or delete_project(db, gone.id))
    assert [each.project.name for each in found] == ["here"]


def test_a_read_only_backup_lists_its_clients(cli, monkeypatch):
    client(open_database(), "a", runs(1, 4))
    close_databases()
    db = open_database()
    db._writer = db._writer.execution_options(begin="PRAGMA query_only = ON")
    assert cli("clients")["projects"][0]["rate"] == 0.25


def test_those_that_need_attention_come_first_and_are_named(db, cli):
    client(db, "Alder", steady())
    client(db, "Birch", [], brands=())
    client(db, "Cedar", steady(seed=1))
    fallen = client(db, "Walnut", daily(lambda day: 0.7 if day < 7 else 0.2))
    dismiss_alerts(db, fallen.id, [alert.id for alert in check_alerts(db, fallen.id)])
    quiet = client(db, "Yew", [*steady(), *steady(days=8, engines=["gemini"])])
    [alert] = check_alerts(db, quiet.id)
    found = cli("clients")
    assert found["summary"].startswith("Yew and Walnut need attention. Birch has not been measured")
    assert [(x["name"], x["verdict"], x["alerts"], x["attention"]) for x in found["projects"]] == [
        ("Yew", "noise", 1, True),
        ("Walnut", "down", 0, True),
        ("Alder", "noise", 0, False),
        ("Cedar", "noise", 0, False),
        ("Birch", "insufficient", 0, False),
    ]
    assert found["projects"][0]["last_run"] == str(START + timedelta(13))
    assert (found["projects"][-1]["rate"], found["projects"][-1]["last_run"]) == (None, None)
    assert "Yew: Gemini silent since 9 Mar" in cli.text("clients")
    dismiss_alerts(db, quiet.id, [alert.id])
    assert cli("clients")["summary"].startswith("Walnut needs attention.")


def test_a_fall_that_chance_explains_among_many_clients_calls_for_no_attention():
    db = open_database()

    def slipping(day):
        return [
            run(
                None,
                brands=("Norvik",) * ((prompt + day) % 20 < 10 - 6 * (day >= 7)),
                day=day,
                prompt=f"{prompt}?",
            )
            for prompt in range(20)
        ]

    client(db, "slipping", [each for day in range(14) for each in slipping(day)])
    [alone] = clients(db)
    assert (alone.position.change.verdict, alone.needs_attention) == ("down", True)
    for seed in range(19):
        client(db, f"steady {seed}", steady(seed=seed, prompts=2))
    [among] = clients(db, [alone.project.id])
    assert (among.position.change.verdict, among.needs_attention) == ("down", False)
    assert "may be chance" in move_words(among)[1]


def test_simulated_projects_stand_last_and_out_of_the_first_sentence(demo_db, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    assert cli.text("clients").startswith("(Simulated data) ")
    client(open_database(), "Zelkova", steady())
    found = cli("clients")
    assert found["summary"].startswith("Zelkova needs no attention.")
    assert [each["simulated"] for each in found["projects"]] == [False, True]
    assert "(simulated)" in cli.text("clients")


@pytest.mark.parametrize(
    ("records", "brands", "why"),
    [
        ([], ("Norvik",), "No answers yet"),
        ([run(None, status="failed")], ("Norvik",), "No answers yet"),
        ([run()], (), "No brand of its own yet"),
        ([run(prompt="Is Norvik good?")], ("Norvik",), "Every prompt names the brand"),
        ([run(), run(None, status="failed", day=40)], ("Norvik",), "No usable answers lately"),
    ],
)
def test_a_client_without_a_rate_says_why(records, brands, why):
    db = open_database()
    client(db, "thin", records, brands)
    [found] = clients(db)
    assert (found.position.rate, unmeasured_text(found.position)) == (None, why)


def test_spending_stands_against_the_caps_of_open_studies(db, answerline, cli):
    add("done", runs=2)
    collect()
    [row] = cli("clients")["projects"]
    assert (row["spent"], row["cap"]) == (2 * PRICE, None)
    add("open", runs=1, every=7, cap=5)
    collect()
    [row] = cli("clients")["projects"]
    assert (row["spent"], row["cap_spent"], row["cap"]) == (pytest.approx(3 * PRICE), PRICE, 5)
    assert spending_words(clients(db)[0]) == ("$0.0006 of $5.00", "in all")


def test_a_refused_key_calls_for_attention_once(db, answerline, monkeypatch):
    add()
    monkeypatch.setenv("ANSWERLINE_API_KEY", "wrong")
    with suppress(howoften.HowoftenError):
        collect()
    [found] = clients(db)
    assert found.needs_attention
    assert len(attention_labels(found)) == 1
    assert "ChatGPT" in attention_labels(found)[0]


def test_no_database_is_made_to_list_no_clients(cli):
    assert cli("clients")["projects"] == []
    assert not Path(os.environ["HOWOFTEN_DB"]).exists()
