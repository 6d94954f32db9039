"""Putting the simulated demo clients in projects of their own."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.core.records import Progress, RunRecord
from howoften.core.simulated import demo, small_demo
from howoften.core.simulated.answers import invented_domain
from howoften.core.stats.periods import Period
from howoften.data.analysis.scope import Scope, reading
from howoften.data.monitor.checks import catch_up
from howoften.data.store.brands import add_brand
from howoften.data.store.database import Database
from howoften.data.store.events import add_event
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project, find_project, today
from howoften.data.store.rescoring import finish_rescoring
from howoften.data.store.tables import Project

DEMO_PROJECT, SMALL_DEMO_PROJECT = DEMO_PROJECTS = "demo", "demo-small"


def load_demos(db: Database, progress: Progress | None = None) -> list[Project]:
    """Both clients, the large one first. The small one gives way to a real project of its name."""
    large, taken = load_demo(db, progress=progress), find_project(db, SMALL_DEMO_PROJECT)
    return [large] if taken and _holds_real_answers(db, taken) else [large, load_small_demo(db)]


def load_demo(db: Database, name: str | None = None, progress: Progress | None = None) -> Project:
    """Ten weeks that end last Sunday. Loading it again only fills in what is missing."""
    project, span = _prepared(db, name or DEMO_PROJECT, demo.BRAND, demo.COMPETITORS)
    first_day = span.first if span else _days_before_monday(project, demo.DAYS)
    if not span:
        start = first_day + timedelta(demo.CHANGE_DAY)
        add_event(db, project.id, start, "Freelancer guides published", demo.CAMPAIGN_TOPIC)
    ingest(db, project.id, _reporting(first_day, progress))
    catch_up(db, project.id)
    return project


def load_small_demo(db: Database) -> Project:
    project, span = _prepared(db, SMALL_DEMO_PROJECT, small_demo.BRAND, small_demo.COMPETITORS)
    first_day = span.first if span else _days_before_monday(project, small_demo.DAYS)
    ingest(db, project.id, small_demo.demo_runs(first_day))
    catch_up(db, project.id)
    return project


def _prepared(
    db: Database, name: str, brand: str, competitors: Iterable[str]
) -> tuple[Project, Period | None]:
    """The project with its brands, and the days that it already holds."""
    project = ensure_project(db, name)
    if _holds_real_answers(db, project):
        raise HowoftenError(
            f'The project "{project.name}" holds real answers, so the demo cannot go there. '
            "Rename it, or give the demo another project."
        )
    with reading(db, Scope(project.id)) as reader:
        span = reader.span()
    if not span:
        for each in (brand, *competitors):
            spec = BrandSpec(each, domains=(invented_domain(each),))
            add_brand(db, project.id, spec, competitor=each != brand)
        finish_rescoring(db, project.id)
    return project, span


def _holds_real_answers(db: Database, project: Project) -> bool:
    with reading(db, Scope(project.id)) as reader:
        return not reader.all_cells["simulated"].all()


def _days_before_monday(project: Project, days: int) -> date:
    now = today(project)
    return now - timedelta(now.weekday() + days)


def _reporting(first_day: date, progress: Progress | None) -> Iterator[RunRecord]:
    for number, run in enumerate(demo.demo_runs(first_day)):
        if progress and number % 500 == 0:
            progress((run.collected_at.toordinal() - first_day.toordinal()) / demo.DAYS)
        yield run
