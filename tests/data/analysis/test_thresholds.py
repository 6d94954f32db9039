import pytest
from sqlalchemy import event

from howoften.core.errors import HowoftenError
from howoften.dashboard.sentences.thresholds import check_sentence
from howoften.data.analysis.scope import Scope
from howoften.data.analysis.thresholds import check_thresholds
from howoften.data.store.ingest import ingest
from howoften.data.store.thresholds import remove_threshold, set_threshold
from tests.support.runs import run, track

USUAL = {
    "brand": "Norvik",
    "metric": "mention_instability",
    "design": "rolling",
    "direction": "above",
    "value": 0.3,
    "owner": "Search team",
    "consequence": "Review the sources",
    "window_days": 21,
}


@pytest.fixture
def check(db, project):
    """Forty steady days, then twenty on which the brand comes and goes."""
    track(db, project, "Norvik")
    texts = ["Norvik."] * 40 + ["Zento.", "Norvik."] * 10
    ingest(db, project.id, [run(text, day=day) for day, text in enumerate(texts)])

    def checked(**changes):
        set_threshold(db, project.id, **USUAL | changes)
        (only,) = check_thresholds(db, Scope(project.id, brand="Zento", markets=("DE",)))
        return only

    return checked


def test_a_breach_is_judged_on_the_review_window(check):
    found = check()
    assert (found.state, found.figure.value, found.figure.n) == ("breached", 1, 20)
    assert "over 10–30 Apr 2026. It should not go above 30%." in check_sentence(found)
    assert check(window_days=60).state == "maybe"  # 20 of 59 pairs
    assert check(window_days=60, value=0.5).state == "within"


def test_a_floor_is_breached_from_above(check):
    assert check(direction="below", value=0.9, window_days=60).state == "breached"


def test_what_is_not_measured_is_never_a_breach(check):
    assert check(metric="domain_jaccard", direction="below").state == "not_measured"


def test_a_removed_threshold_is_gone_and_no_runs_are_read(db, project, check):
    remove_threshold(db, project.id, check().id)
    statements = []
    event.listen(db.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    assert check_thresholds(db, Scope(project.id)) == []
    assert statements
    assert not [statement for statement in statements if "FROM run" in statement]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"owner": " "}, "owner"),
        ({"consequence": ""}, "consequence"),
        ({"window_days": 0}, "review window"),
        ({"value": 30}, "100%"),
        ({"value": float("nan")}, "number"),
        ({"metric": "mood"}, "mood"),
    ],
)
def test_an_incomplete_threshold_is_refused(db, project, changes, words):
    with pytest.raises(HowoftenError, match=words):
        set_threshold(db, project.id, **USUAL | changes)
