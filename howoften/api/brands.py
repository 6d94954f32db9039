"""Tracking brands, and finding them in the answers."""

import pandas as pd

from howoften.api.result import Result
from howoften.api.selection import Names, as_tuple, select
from howoften.core.matching import BrandSpec
from howoften.core.records import Progress
from howoften.dashboard.sentences.words import count
from howoften.data.analysis.brands import suggest
from howoften.data.store import brands
from howoften.data.store.database import open_database
from howoften.data.store.projects import ensure_project
from howoften.data.store.scoring import finish_rescoring


def add_brand(
    name: str,
    *,
    aliases: Names = None,
    domains: Names = None,
    exclude: Names = None,
    competitor: bool | None = None,
    project: str | None = None,
    progress: Progress | None = None,
) -> Result:
    """Track a brand and score every stored run for it.

    A brand that is tracked already gains these aliases, domains and excluded phrases, and keeps
    its role unless `competitor` is given.
    """
    spec = brands.clean_spec(BrandSpec(name, *map(as_tuple, (aliases, domains, exclude))))
    db = open_database()
    project_id = ensure_project(db, project).id
    brand = brands.add_brand(db, project_id, spec, competitor=competitor)
    finish_rescoring(db, project_id, progress)
    return Result(
        f"{brand.name} is tracked as {'a competitor' if brand.competitor else 'your brand'}.",
        **brand.model_dump(include={"name", "aliases", "domains", "exclude", "competitor"}),
    )


def suggest_brands(*, project: str | None = None) -> Result:
    """Untracked brands that the answers name, most named first."""
    found = suggest(*select(project))
    sample = f"a sample of {found.sampled:,} of " if found.sampled < found.total else ""
    return Result(
        f"{count(len(found.brands), 'untracked name')} in {sample}{count(found.total, 'answer')}.",
        simulated=found.simulated,
        sampled=found.sampled,
        brands=pd.DataFrame(found.brands, columns=["name", "runs", "products", "merge_into"]),
    )
