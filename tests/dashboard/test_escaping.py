import csv
import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from howoften.core.records import Source
from howoften.dashboard.escaping import answer_html, markup
from howoften.dashboard.widgets.tables import csv_bytes
from howoften.data.store.database import open_database
from howoften.data.store.events import add_event
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.browsing import click_row, go_to, settle, visit
from tests.support.pages import TITLES
from tests.support.runs import START, run, track


def test_an_answer_keeps_its_formatting_and_marks_brands():
    page = answer_html("1. **Norvik** or [Zento](https://zento.com)", [(5, 11)], [(18, 23)])
    assert "<strong><mark>Norvik</mark></strong>" in page
    assert '<mark class="other">Zento</mark></a>' in page


@pytest.mark.parametrize(
    "text", ["<img src=x>", "![](/x)", "![a](https://a.example/x)", "[a](javascript:b)"]
)
def test_an_answer_cannot_add_an_image_or_a_script_link(text):
    page = answer_html(text)
    assert page == f"<p>{markup(text)}</p>\n"


def test_a_downloaded_table_holds_no_formula_and_keeps_its_numbers():
    frame = pd.DataFrame({"=Prompt": ["=1+1", "-2", "@a", "a\rb"], "Change": [-0.5, 1, 2, 3]})
    rows = list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"), newline="")))
    assert [row[0] for row in rows] == ["'=Prompt", "'=1+1", "'-2", "'@a", "a\rb"]
    assert rows[1][1] == "-0.5"


def test_markup_in_any_field_stays_text_on_every_page(page, serve):
    # Relative addresses: anything that slipped through would ask our own server.
    marked = '![](/leak) <img src="/leak"> <a href="/leak">x</a> :red[$1$] :smile: \x07'
    brand, rival = "Norvik ![](/leak)", "Zento <img src=/leak>"
    db = open_database()
    project = ensure_project(db, "![](/leak)")
    fields = {
        "prompt": f"={marked}",
        "topic": marked,
        "citations": (Source("https://a.example/x", marked),),
    }
    ingest(
        db,
        project.id,
        [
            run(f"1. **{name}**\n2. **{marked}**", day=day, engine=engine, market=marked,
                model=f"{marked}{day // 6}", entities=(name,), **fields)
            for day, name in enumerate([brand, rival] * 6)
            for engine in ("chatgpt", marked)
        ],
    )  # fmt: skip
    track(db, project, brand, rival)
    add_event(db, project.id, START, marked)
    asked = []
    page.on("request", lambda request: asked.append(request.url.partition("?")[0]))

    def stays_text():
        assert page.locator('img[src*="/leak"], a[*|href$="/leak"], .katex').count() == 0
        assert not [url for url in asked if url.endswith("/leak")]

    ensure_project(db, "<img src=/leak>")  # Clients is listed only where there are several.
    visit(page, f"{serve()}/?project_id={project.id}")
    assert brand in page.locator(".st-key-lead").inner_text()
    for title in TITLES:
        go_to(page, title)
        stays_text()
        for tab in page.get_by_role("tab").all()[1:]:
            tab.click()
            settle(page)
            stays_text()
    click_row(go_to(page, "Prompts"))
    expect(page.get_by_role("dialog").locator(".answer").first).to_contain_text(marked[:-2])
    expect(page.get_by_role("dialog")).to_contain_text("=![](/leak)")
    stays_text()
