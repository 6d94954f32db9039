"""Findings, actions and their proof on the Overview, Changes and Sources."""

import json
from datetime import timedelta

import pytest

from howoften.core.records import Source
from howoften.dashboard.views import overview
from howoften.dashboard.views.changes import why
from howoften.dashboard.views.sources import acting, sites
from howoften.dashboard.widgets import trend
from howoften.dashboard.widgets.findings import cards
from howoften.data.demo import load_small_demo
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project, today
from howoften.data.store.work import site_choices, work_done
from tests.support.pages import checked, labelled, open_page, sentences
from tests.support.runs import START, run, track

PROMPTS = [f"Which tool for job {letter}?" for letter in "ABCDEFGHIJ"]


def text(app):
    return " ".join(each.value for each in (*app.main.markdown, *app.main.caption))


def client(answer, days, engines=("chatgpt",)):
    """`answer(day, prompt's number, engine)` gives the brand named and the site cited."""
    db = open_database()
    project = ensure_project(db)
    track(db, project, "Norvik", "Zento")
    answers = [
        run(f"{brand} is a pick.", day=day, prompt=prompt, engine=engine, citations=cited)
        for day in range(days)
        for number, prompt in enumerate(PROMPTS)
        for engine in engines
        for brand, site in [answer(day, number, engine)]
        for cited in [(Source(f"https://{site}/best"),)]
    ]
    ingest(db, project.id, answers)
    return project


def falling_on_gemini(day, _, engine):
    fallen = engine == "gemini" and day >= 28
    return ("Zento", "newlist.com") if fallen else ("Norvik", "guide.com")


def left_out_of_a_forum(until=999):
    def answer(day, number, _):
        if number < 4 and day < until:
            return "Zento", "toolforum.com" if number < 3 else "zento.com"
        return ("Norvik" if number < 4 or (day + number) % 4 else "Zento"), "guide.com"

    return answer


@pytest.fixture
def charts(monkeypatch):
    """The charts last drawn, by name. Set `charts["click"]` to a name and a row to click it."""
    drawn = {}

    def plot(figure, name, *, alt, on_pick=None):
        drawn[name] = getattr(figure, "html", figure)
        if drawn.get("click", [None])[0] == name:
            on_pick(drawn.pop("click")[1])

    for module in (overview, why, acting, sites, trend, cards):
        monkeypatch.setattr(module, "plot", plot)
    return drawn


def opened(app, charts, name, row):
    """The buttons of the dialog that a click opens, which count its answers."""
    charts["click"] = name, row
    return labelled(checked(app.run()).button_group, "Show").options


def mark_first_action(app, day):
    labelled(app.button, "Mark as done").click().run()
    labelled(app.date_input, "Done on").set_value(day)
    # A test's run is of the whole page, so the dialog has to be opened again with it.
    labelled(app.button, "Mark as done").click()
    return labelled(app.button, "Start the check").click().run()


def stored(read):
    with open_database().read() as session:
        return read(session, 1)


def test_the_overview_tells_the_small_clients_story_and_each_bar_opens_its_answers(charts):
    load_small_demo(open_database())
    app = open_page("Overview")
    assert "named in 25%" in sentences(app)[0]
    assert [each.value for each in app.main.subheader] == [
        "What matters most",
        "Among your rivals",
        "What to do",
        "Prompt by prompt",
    ]
    assert "Perplexity always names Wrenfold Roofing" in text(app)
    assert "0 of 7 days" in charts["finding_2"]
    assert opened(app, charts, "finding_0", 0) == ["All (57)", "Named (57)"]
    assert opened(app, charts, "finding_0", 1) == ["All (57)", "Not named (57)"]


def test_the_headline_is_drawn_even_if_the_findings_never_come(monkeypatch):
    client(left_out_of_a_forum(), 8)
    monkeypatch.setattr(overview, "load_findings", lambda *_: overview.st.stop())
    app = open_page("Overview")
    assert sentences(app)[0].startswith("Norvik is named in")
    assert not app.main.subheader


def test_a_rivals_line_is_its_own_rate_and_opens_its_own_answers(charts):
    client(lambda day, number, _: ("Norvik" if number < 3 else "Zento", "guide.com"), 21)
    app = open_page("Overview")
    lines = {each["name"]: each for each in json.loads(charts["trend"].to_json())["data"][:1]}
    assert lines["Zento"]["y"] == pytest.approx([0.7] * 3)  # Ten answers a day are drawn by week.
    assert charts["standings"].index("Zento") < charts["standings"].index("Norvik")
    (row,) = lines["Zento"]["customdata"][0]
    assert opened(app, charts, "trend", row) == ["All (70)", "Named (49)", "Not named (21)"]


def test_an_action_is_marked_undone_and_marked_again_and_the_second_day_is_stored():
    client(left_out_of_a_forum(until=28), 60)
    app = open_page("Overview", period="Custom", dates=["2026-03-02", "2026-03-29"])
    checked(mark_first_action(app, START + timedelta(55)))
    assert "Too early: about 23 more days" in text(app)
    (done,) = stored(work_done)
    assert "toolforum.com" in done.title
    assert text(app).count(done.title) == 1

    checked(labelled(app.button, "Mark as not done").click().run())
    assert stored(work_done) == []
    checked(mark_first_action(app, START + timedelta(28)))
    assert [each.day for each in stored(work_done)] == [START + timedelta(28)]
    assert "Worked: up" in text(app)


def test_work_that_changed_nothing_says_so_and_its_bars_ignore_the_filters(charts):
    client(left_out_of_a_forum(), 120, ("chatgpt", "gemini"))
    checked(mark_first_action(open_page("Overview"), START + timedelta(28)))
    assert "No effect above" in text(whole := open_page("Overview"))
    narrowed = open_page("Overview", engine="Gemini", period="Last 7 days")
    assert opened(narrowed, charts, "work_0", 1) == opened(whole, charts, "work_0", 1)


def test_a_day_still_to_come_is_refused():
    project = client(left_out_of_a_forum(), 28)
    app = mark_first_action(open_page("Overview"), today(project) + timedelta(2))
    assert "Give the day on which it was done" in app.error[0].value
    assert stored(work_done) == []


def test_changes_says_where_a_fall_began_and_what_went_with_it(charts):
    client(falling_on_gemini, 56, ("chatgpt", "gemini"))
    app = open_page("Changes")
    assert app.tabs[0].label == "Why"
    for said in (
        "On Gemini, Norvik fell from 100% to 0% of answers, starting around 30 Mar",
        "Zento took Norvik’s place",
        "Cited more often: newlist.com. Cited less often: guide.com.",
        "does not show that one caused another",
    ):
        assert said in text(app)
    assert "−50 points" in charts["parts"]
    assert opened(app, charts, "shifted_rivals", 0) == ["All (280)", "Not named (280)"]
    open_page("Changes", why_by="prompt")
    assert charts["parts"].count("−5 points") == 6
    assert "4 other prompts" in charts["parts"]
    assert "−20 points" in charts["parts"]


def test_changes_explains_nothing_where_nothing_moved():
    client(left_out_of_a_forum(), 56)
    assert "Why" not in [tab.label for tab in open_page("Changes").tabs]


def test_a_campaign_on_the_worst_prompts_is_told_of_the_rebound():
    def answer(day, number, _):
        rate = 4 if number < 3 and day < 28 else 5
        return ("Norvik" if (day * 3 + number) % 10 < rate else "Zento"), "guide.com"

    client(answer, 56)
    link = {"campaign_start": "2026-03-30", "changes_tab": "Campaign check"}
    app = open_page("Changes", campaign_prompt=["1", "2", "3"], **link)
    assert any("rise by chance alone" in each.value for each in app.info)
    app = open_page("Changes", campaign_prompt=["4", "5", "6"], **link)
    assert not any("rise by chance alone" in each.value for each in app.info)


def test_sites_are_ranked_among_the_answers_that_searched_beside_the_searches(charts):
    load_small_demo(open_database())
    app = open_page("Sources", sources_tab="Searches")
    assert sentences(app)[0].endswith("tradetrust.example, in 79% of the answers that searched.")
    assert "ChatGPT, Claude and Gemini never searched." in text(app)
    assert "Directory or reviews" in charts["sources"]
    assert opened(app, charts, "sources", 0)[0] == "All (45)"
    assert "11 answers · Perplexity" in charts["searches"]
    assert opened(app, charts, "searches", 0)[0] == "All (11)"


def test_a_site_is_corrected_twice_and_a_rivals_site_is_never_an_action(charts):
    def offered():
        app = open_page("Sources")
        return text(app) + " ".join(site for each in app.dataframe for site in each.value["Site"])

    client(left_out_of_a_forum(), 28)
    assert "toolforum.com" in offered()
    assert "zento.com" not in offered()

    app = open_page("Sources", sources_tab="Whose sites", site="toolforum.com")
    for kind, owner in (("video", ""), ("editorial", "Zento")):
        labelled(app.selectbox, "Type").set_value(kind)
        labelled(app.selectbox, "Owner").set_value(owner)
        checked(labelled(app.button, "Save site").click().run())
    assert stored(site_choices) == {"toolforum.com": ("editorial", "Zento")}
    assert "Editorial, owned by Zento" in charts["sources"]
    assert "toolforum.com" not in offered()
    assert opened(app, charts, "site_kinds", 0)

    checked(labelled(app.button, "Go back to the suggestion").click().run())
    assert stored(site_choices) == {}


def test_trying_the_demo_loads_both_clients_and_a_real_one_still_opens_first():
    app = open_page("Overview")
    checked(labelled(app.button, "Try the demo").click().run())
    assert labelled(app.selectbox, "Project").options == ["demo", "demo-small"]
    db = open_database()
    ensure_project(db, "Zebra")
    assert open_page("Overview").query_params["project"] in ("Zebra", ["Zebra"])
