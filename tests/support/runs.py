"""Short ways to make runs."""

import uuid
from datetime import date, timedelta

from howoften.core.matching.matcher import BrandSpec
from howoften.core.records import RunRecord
from howoften.data.store.brands import add_brand
from howoften.data.store.rescoring import finish_rescoring

START = date(2026, 3, 2)


def run(answer="Norvik is a solid pick.", *, day=0, **fields):
    defaults = {
        "key": uuid.uuid4().hex,
        "prompt": "Best invoicing tool?",
        "engine": "chatgpt",
        "market": "US",
        "collected_at": START + timedelta(day),
    }
    return RunRecord(answer=answer, **defaults | fields)


def runs(named, total, **fields):
    """`total` runs, the first `named` of which name Norvik."""
    return [
        run("Norvik is a solid pick." if index < named else "Zento is a solid pick.", **fields)
        for index in range(total)
    ]


def track(db, project, own, *competitors):
    for name in (own, *competitors):
        add_brand(db, project.id, BrandSpec(name), competitor=name != own)
    finish_rescoring(db, project.id)
