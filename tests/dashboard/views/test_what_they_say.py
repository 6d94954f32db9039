import pytest

from howoften.core.reading.themes import Theme
from howoften.core.records import Source
from howoften.data.store import notes
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project, require_project
from tests.support.pages import checked, open_page, sentences
from tests.support.runs import run, track

IMAGE = "<img>"
CITED = (Source("https://guide.example/vans"),)
ZENTO = "- **Zento**: quick, with roadside cover and brand-new electric vans."
CHEAP = f"- **Norvik**: cheap {IMAGE} at $9/day.[1] It has tail lifts.\n{ZENTO}"
SLOW = f"- **Norvik**: roomy, but there is no Sunday hire.\n{ZENTO}"


@pytest.fixture(autouse=True)
def answers(isolated):
    db = open_database()
    project = ensure_project(db)
    track(db, project, "Norvik", "Zento")
    texts = [CHEAP, CHEAP, SLOW] * 20
    ingest(db, project.id, [run(text, day=n // 3, citations=CITED) for n, text in enumerate(texts)])


def stored():
    db = open_database()
    project_id = require_project(db).id
    with db.read() as session:
        return notes.theme_list(session, project_id), notes.brand_notes(
            session, project_id, "Norvik"
        )


def labelled(widgets, label, place=0):
    return [widget for widget in widgets if widget.label == label][place]


def press(app, label):
    return checked(labelled(app.button, label).click().run())


def shown(app):
    return " ".join(
        [*(each.value for each in app.markdown), *(h.proto.body for h in app.get("html"))]
    )


def test_it_opens_with_the_top_theme_and_quotes_stay_text():
    app = open_page("What they say")
    assert sentences(app)[0].startswith(
        "“Price” comes up in 67% of the answers on Norvik. It stands"
    )
    assert "&lt;img&gt;" in shown(app)
    assert IMAGE not in shown(app)
    assert "All (40)" in str(press(app, "Read the 40 answers").button_group[-1].options)


def test_a_theme_changed_twice_keeps_the_second_change():
    app = open_page("What they say")
    for name, keywords in (("Cost", "cheap, dear"), ("Money", "cheap; fee")):
        labelled(app.text_input, "Name", -1).set_value(name)
        labelled(app.text_area, "Keywords", -1).set_value(keywords)
        press(app, "Save")
    assert stored()[0].themes[0] == Theme("Money", ("cheap", "fee"))
    labelled(app.selectbox, "Merge it into").set_value("Trust")
    press(app, "Save")
    assert "Money" not in dict(stored()[0].themes)
    assert dict(stored()[0].themes)["Trust"][-2:] == ("cheap", "fee")


def test_two_themes_are_added_one_after_the_other_and_a_bad_one_is_refused():
    app = open_page("What they say")
    for name, keywords in (("Space", "roomy"), ("Delivery", "")):
        labelled(app.text_input, "Name").set_value(name)
        labelled(app.text_area, "Keywords").set_value(keywords)
        press(app, "Add it")
    assert stored()[0].themes[-2:] == [Theme("Space", ("roomy",)), Theme("Delivery", ("delivery",))]
    labelled(app.text_input, "Name").set_value("space")
    labelled(app.button, "Add it").click().run()
    assert "already a theme" in app.error[0].value


def test_suggestions_are_kept_hidden_and_brought_back():
    app = press(open_page("What they say"), "Keep")
    assert stored()[0].themes[-1] == Theme("Tail lifts", ("tail lifts",))
    assert "Sunday hire" not in shown(press(app, "Hide"))
    assert "Sunday hire" in shown(press(app, "Bring back hidden themes"))


def test_one_click_dismisses_an_objection_and_another_undoes_it():
    app = open_page("What they say", say_tab="Objections")
    assert "At least 20 of 60 answers raise an objection to Norvik." in shown(app)
    assert "No objection to Norvik was found" in shown(press(app, "Not an objection"))
    assert "At least 20 of 60" in shown(press(app, "Undo"))


def test_a_sheet_saved_twice_only_ever_says_that_a_claim_differs():
    app = open_page("What they say", say_tab="Facts")
    for sheet, badge in (
        ("$9 a day", "Matches the fact sheet"),
        ("$12 a day\nKind", "Differs from"),
    ):
        app.text_area[0].set_value(sheet)
        assert badge in shown(press(app, "Save the sheet"))
    assert stored()[1].sheet == ["$12 a day", "Kind"]
    assert "wrong" not in shown(app)
    assert "Nothing is compared with “Kind”" in " ".join(each.value for each in app.caption)


def test_a_claim_marked_twice_keeps_the_second_mark():
    app = open_page("What they say", say_tab="Facts")
    for verdict, note in (("right", "Checked"), ("wrong", "It is $12")):
        labelled(app.radio, "This figure is").set_value(verdict)
        labelled(app.text_input, "Note").set_value(note)
        press(app, "Save the mark")
    assert stored()[1].marks == {"price $9/day": notes.Mark(verdict="wrong", note="It is $12")}
    assert "40 of 60 answers repeat one that is marked wrong" in shown(app)


def test_a_page_checked_twice_keeps_the_second_finding():
    app = open_page("What they say", say_tab="Facts")
    for supports in (True, False):
        app.session_state["pages_Norvik_price $9/day"] = True
        app.run()
        labelled(app.radio, "Does guide.example/vans support it?").set_value(supports)
        app.session_state["pages_Norvik_price $9/day"] = True
        press(app, "Save what you found")
    assert stored()[1].checks == {"price $9/day": {"guide.example/vans": False}}


def test_sources_say_how_many_answers_tie_none():
    page = shown(open_page("What they say", say_tab="Sources"))
    assert "40 of 60 answers tie words on Norvik to a source. The other 20 do not say." in page
    assert "guide.example/vans" in page
