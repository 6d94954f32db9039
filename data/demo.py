"""Putting the simulated demo in a project of its own."""

from collections.abc import Iterator
from datetime import date, timedelta

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.core.records import Progress, RunRecord
from howoften.core.simulated import demo
from howoften.core.simulated.answers import invented_domain
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.brands import add_brand
from howoften.data.store.database import Database
from howoften.data.store.events import add_event
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project, today
from howoften.data.store.scoring import finish_rescoring
from howoften.data.store.tables import Project

DEMO_PROJECT = "demo"


def load_demo(db: Database, name: str | None = None, progress: Progress | None = None) -> Project:
    """Ten weeks that end last Sunday. Loading it again only fills in what is missing."""
    project = ensure_project(db, name or DEMO_PROJECT)
    with reading(db, Scope(project.id)) as reader:
        span = reader.span()
        if not reader.all_cells["simulated"].all():
            raise HowoftenError(
                f'The project "{project.name}" holds real answers, so the demo cannot go there. '
                "Rename it, or give the demo another project."
            )
    now = today(project)
    first_day = span.first if span else now - timedelta(now.weekday() + demo.DAYS)
    if not span:
        for brand in (demo.BRAND, *demo.COMPETITORS):
            spec = BrandSpec(brand, domains=(invented_domain(brand),))
            add_brand(db, project.id, spec, competitor=brand != demo.BRAND)
        finish_rescoring(db, project.id)
        start = first_day + timedelta(demo.CHANGE_DAY)
        add_event(db, project.id, start, "Freelancer guides published", demo.CAMPAIGN_TOPIC)
    ingest(db, project.id, _reporting(first_day, progress))
    return project


def _reporting(first_day: date, progress: Progress | None) -> Iterator[RunRecord]:
    for number, run in enumerate(demo.demo_runs(first_day)):
        if progress and number % 500 == 0:
            progress((run.collected_at.toordinal() - first_day.toordinal()) / demo.DAYS)
        yield run
