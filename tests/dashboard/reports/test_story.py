"""A report tells the findings first, and keeps its statistics for the appendix."""

import re
import zipfile
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from pptx import Presentation

from howoften.dashboard.sentences.actions import action_title, proof_text
from howoften.data.analysis.findings.sites import ranked_sites
from howoften.data.analysis.findings.summary import findings
from howoften.data.analysis.scope import Scope
from howoften.data.demo import load_small_demo
from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project
from howoften.data.store.work import mark_done
from tests.support.reports import WebPage, plotted, sheet_rows, slides, texts

pytestmark = pytest.mark.slow

PRESENTATION_ORDER = (
    *("sldMasterIdLst", "notesMasterIdLst", "handoutMasterIdLst", "sldIdLst", "sldSz", "notesSz"),
    *("smartTags", "embeddedFontLst", "custShowLst", "photoAlbum", "custDataLst", "kinsoku"),
    *("defaultTextStyle", "modifyVerifier", "extLst"),
)
"""The children of CT_Presentation, in ECMA-376's order."""


@pytest.fixture
def small():
    db = open_database()
    load_small_demo(db)
    return db, Scope(require_project(db, "demo-small").id)


@pytest.fixture
def report(small, cli, tmp_path):
    def write(extension, *args):
        cli("report", "--project", "demo-small", "--out", tmp_path / f"r.{extension}", *args)
        return tmp_path / f"r.{extension}"

    return write


def test_every_form_tells_the_findings_and_the_actions(report, cli):
    found = cli("findings", "--project", "demo-small")
    deck, page, book = slides(report("pptx")), WebPage(report("html")), sheet_rows(report("xlsx"))
    assert list(deck)[:3] == ["Cover", "Summary", "Finding 1"]
    summary = "\n".join(texts(deck["Summary"]))
    for heading in ("Wins", "Risks", "Worth knowing", "Next month"):
        assert f"{heading}\n" in summary
    assert found["findings"][0]["sentence"] in summary
    for number, finding in enumerate(found["findings"], 1):
        slide = deck[f"Finding {number}"]
        assert slide.shapes.title.text == finding["sentence"]
        for row in finding["rows"]:
            expected = row["rate"], row["low"], row["high"]
            assert plotted(slide)[row["label"]] == pytest.approx(expected)
        assert finding["sentence"] in page.text
    assert [row["Finding"] for row in book["Findings"]] == [
        each["sentence"] for each in found["findings"]
    ]
    titles = [action["title"] for action in found["actions"]]
    assert [row["Action"] for row in book["Actions"]] == titles != []
    for title in titles:
        assert title in "\n".join(texts(deck["Next steps"]))
        assert title in page.text


def test_statistics_wait_for_the_appendix_and_empty_slides_are_dropped(report, small):
    deck = slides(report("pptx"))
    names = list(deck)
    story = names[: names.index("Appendix")]
    assert names[len(story) :] == ["Appendix", "Verdict", "Prompts", "Sources", "Method"]
    assert not {"Trend", "Work done"} & set(story)
    for name in story:
        assert not re.search(r"\bcells?\b|ρ", "\n".join(texts(deck[name]))), name
    first = ranked_sites(*small).top[0]
    assert plotted(deck["Sources"])[first.site.name][0] == pytest.approx(first.cited.value)


def test_a_section_asked_for_without_the_summary_is_there_even_if_nothing_moved(report):
    deck = slides(report("pptx", "--section", "trend", "--section", "changes"))
    assert list(deck) == ["Cover", "Trend", "Changes"]


def test_work_done_is_told_with_its_result_and_is_no_longer_a_next_step(report, small):
    db, scope = small
    found = findings(db, scope)
    action = found.actions[0]
    mark_done(db, scope.project_id, action, action_title(action), found.span.last - timedelta(4))
    result = proof_text(findings(db, scope).done[0].proof)
    deck = slides(report("pptx"))
    for name in ("Summary", "Work done"):
        assert action_title(action) in "\n".join(texts(deck[name]))
        assert result in "\n".join(texts(deck[name]))
    assert action_title(action) not in "\n".join(texts(deck["Next steps"]))
    earlier = report("pptx", "--to", found.span.last - timedelta(5))
    assert "Work done" not in slides(earlier)


def test_the_deck_declares_its_notes_master_in_the_schemas_order(report):
    path = report("pptx", "--section", "summary")
    with zipfile.ZipFile(path) as parts:
        root = ElementTree.fromstring(parts.read("ppt/presentation.xml"))
    children = [child.tag.partition("}")[2] for child in root]
    assert children == [name for name in PRESENTATION_ORDER if name in children]
    (declared,) = root.find("{*}notesMasterIdLst")
    (relation,) = declared.attrib.values()
    deck = Presentation(path)
    assert deck.part.related_part(relation) is deck.notes_master.part
