"""What the demo's default comparison finds and falsely calls, over many seeds.

python -m benchmarks.demo_findings
"""

import tempfile
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from howoften.core.matching.matcher import BrandSpec
from howoften.core.simulated import demo
from howoften.core.stats.periods import around
from howoften.data.analysis.change import campaign, changes
from howoften.data.analysis.scope import Scope
from howoften.data.store.brands import add_brand
from howoften.data.store.database import Database, close_databases, open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project

SEEDS = 20
FIRST_DAY = date(2026, 1, 5)


def findings(db: Database, seed: int) -> Counter[str]:
    scope = Scope(ensure_project(db, f"seed {seed}").id)
    add_brand(db, scope.project_id, BrandSpec(demo.BRAND))
    ingest(db, scope.project_id, demo.demo_runs(FIRST_DAY, seed))
    periods = around(FIRST_DAY + timedelta(demo.CHANGE_DAY))
    found = changes(db, scope, periods)
    cells = found.cells.set_index(["prompt", "engine", "market"])
    called, shifted = cells["kind"] == "real", cells.index.isin(demo.SHIFTS)
    aimed = cells["topic"] == demo.CAMPAIGN_TOPIC
    lift = campaign(db, scope, periods, tuple(cells.loc[aimed, "prompt_id"].tolist())).lift
    return Counter(
        {
            "shifts planted": len(demo.SHIFTS),
            "shifts found": int((called & shifted).sum()),
            "campaign found": int(lift.verdict == "up"),
            "headline up": int(found.overall.verdict == "up"),
            "cells called": int(called.sum()),
            "falsely": int((called & ~shifted & ~aimed).sum()),
        }
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        each = [findings(open_database(Path(folder) / "demo.db"), seed) for seed in range(SEEDS)]
        close_databases()
    print("The demo's own seed:", dict(each[0]))
    print(f"All {SEEDS} seeds:", {name: sum(one[name] for one in each) for name in each[0]})
