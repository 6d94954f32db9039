import json

import pytest
from sqlalchemy import text

from howoften.data.store import rescoring
from tests.support.databases import connected, every_row, thaw

REDIRECT = [["https://www.google.com/goto?url=CAE1", None, "review.example", None]]


@pytest.fixture
def released(db_target):
    """Runs 1 to 3 are stored as naming Norvik, and run 4 as naming Zento."""
    thaw("2", db_target)
    label = "Zento is quick. [norvik](https://norvik.example/blog/a)"
    linked = "Zento is quick: https://guide.example/a"
    statements = [
        ("UPDATE answer SET text = :value WHERE run_id IN (1, 2)", label),
        ("INSERT INTO review (run_id, brand, named, note) VALUES (2, 'Norvik', :value, '')", True),
        ("UPDATE answer SET citations = :value WHERE run_id = 3", json.dumps(REDIRECT)),
        ("UPDATE citation SET domain = :value WHERE run_id = 3", "google.com"),
        ("UPDATE answer SET text = :value, citations = NULL WHERE run_id = 4", linked),
        ("UPDATE run SET has_citations = :value WHERE id = 4", False),
        ("DELETE FROM citation WHERE run_id = :value", 4),
    ]
    with connected(db_target) as connection:
        for statement, value in statements:
            connection.execute(text(statement), {"value": value})
    return db_target


def test_an_upgrade_reads_stored_runs_again_and_keeps_their_corrections(released, cli, monkeypatch):
    monkeypatch.setattr(rescoring, "RUNS_PER_RESCORE", 2)
    before = every_row(released)
    sites = {row["name"]: row["citing"] for row in cli("sources")["sources"]}
    assert sites == {
        "norvik.example": 11,
        "zento.example": 11,
        "review.example": 1,
        "guide.example": 1,
    }
    after = every_row(released)
    named = {row.run_id: row.named_source for row in after["mention"] if row.brand_id == 1}
    assert [named.get(run_id) for run_id in (1, 2, 3)] == [None, "review", "text"]
    assert (after["answer"], after["review"]) == (before["answer"], before["review"])


def test_a_brand_edit_leaves_the_citations_alone(released, cli, monkeypatch):
    cli("sources")
    replaced = []
    monkeypatch.setattr(rescoring, "replace_citations", lambda *args: replaced.append(args))
    cli("brand", "add", "Quillo", "--competitor")
    assert not replaced
