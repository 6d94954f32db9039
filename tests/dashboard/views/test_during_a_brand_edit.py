"""What the pages say while stored answers are still being scored for an edit."""

from concurrent.futures import Future

import pytest

from howoften.core.matching.matcher import BrandSpec
from howoften.data.analysis.brands import preview, suggest
from howoften.data.analysis.scope import Scope
from howoften.data.store import background_rescoring
from howoften.data.store.brands import add_brand
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from howoften.data.store.rescoring import finish_rescoring
from tests.support.pages import checked, open_page, sentences
from tests.support.runs import run, track


@pytest.fixture
def scope(monkeypatch):
    """The answers name Zento, which is not tracked. Scoring in the background never ends."""
    db = open_database()
    project = ensure_project(db)
    track(db, project, "Norvik")
    answers = ["1. **Zento** is quick.\n2. **Norvik** is cheap.", "1. **Zento** is quick."] * 20
    ingest(db, project.id, [run(text, day=day // 4) for day, text in enumerate(answers)])
    monkeypatch.setattr(background_rescoring, "_served", {db})
    monkeypatch.setattr(background_rescoring, "_job", lambda *_: (Future(), float("-inf")))
    return Scope(project.id)


def test_the_old_figures_stay_under_a_notice_until_the_new_are_whole(scope):
    add_brand(open_database(), scope.project_id, BrandSpec("Zento"), competitor=True)
    app = open_page("Competitors")
    assert "all figures are as they were before" in app.get("progress")[0].proto.text
    assert "Zento" not in sentences(app)[0]
    finish_rescoring(open_database(), scope.project_id)
    assert sentences(checked(app.run()))[0] == "Norvik is behind Zento."
    assert not app.get("progress")


def test_suggestions_and_previews_know_the_edit_at_once(scope):
    db = open_database()
    assert [each.name for each in suggest(db, scope).brands] == ["Zento"]
    added = add_brand(db, scope.project_id, BrandSpec("Zento"), competitor=True)
    assert suggest(db, scope).brands == []
    unchanged = preview(db, scope, BrandSpec("Zento"), added.id)
    assert (unchanged.named, unchanged.gained) == (40, 0)
