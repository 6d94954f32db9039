"""Tracking brands, and finding them in the answers."""

from typing import Annotated

from howoften.api.flags import Busy, Flag, Names, ProjectName
from howoften.api.result import Result, Rows
from howoften.api.selection import as_tuple, select
from howoften.core.matching.matcher import BrandSpec
from howoften.core.records import Progress
from howoften.dashboard.sentences.words import count
from howoften.dashboard.tables.upkeep import SUGGESTIONS
from howoften.data.analysis.brands import suggest
from howoften.data.store import brands
from howoften.data.store.database import open_database
from howoften.data.store.projects import ensure_project
from howoften.data.store.rescoring import finish_rescoring


def add_brand(
    name: Annotated[str, Flag("NAME", "As answers usually write it.")],
    *,
    aliases: Annotated[Names, Flag("--alias NAME", "Another name for it.")] = None,
    domains: Annotated[Names, Flag("--domain SITE", "One of its sites.")] = None,
    exclude: Annotated[Names, Flag("--exclude PHRASE", "A phrase that does not mean it.")] = None,
    competitor: Annotated[
        bool | None, Flag("--competitor/--own", "A new brand is your own by default.")
    ] = None,
    project: ProjectName = None,
    progress: Annotated[Progress | None, Busy("Scoring")] = None,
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


def suggest_brands(*, project: ProjectName = None) -> Result:
    """Untracked brands that the answers name, most named first."""
    found = suggest(*select(project))
    sample = f"a sample of {found.sampled:,} of " if found.sampled < found.total else ""
    return Result(
        f"{count(len(found.brands), 'untracked name')} in {sample}{count(found.total, 'answer')}.",
        simulated=found.simulated,
        sampled=found.sampled,
        brands=Rows(SUGGESTIONS, found.brands),
    )
