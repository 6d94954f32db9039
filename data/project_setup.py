"""Everything about a project except its runs, as JSON values that travel with an export."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator
from sqlmodel import Session, select

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.data.collect.exported import ExportedStudy, read_studies, restore_study
from howoften.data.store.brands import add_brand, brand_called, list_brands
from howoften.data.store.bulk import storable
from howoften.data.store.database import Database
from howoften.data.store.events import add_event, project_events
from howoften.data.store.notes import check_notes
from howoften.data.store.projects import SETTINGS, update_settings
from howoften.data.store.prompts import ListedPrompt, project_prompts, put_in_list, tidy
from howoften.data.store.scoring import tracked_brands
from howoften.data.store.tables import Preference, Project, SavedPlan, Threshold, TrackingChange
from howoften.data.store.tracking_changes import tracking_changes
from howoften.data.store.work import check_work

FORMAT = 1


class _Brand(BaseModel, from_attributes=True):
    name: str
    competitor: bool
    aliases: tuple[str, ...]
    domains: tuple[str, ...]
    exclude: tuple[str, ...]


class _Event(BaseModel):
    day: date
    label: str
    topic: str | None


class _Prompt(BaseModel, from_attributes=True):
    text: Annotated[str, Field(pattern=r"\S")]
    topic: str | None
    stage: str | None
    active: bool


class _Change(BaseModel):
    day: date
    kind: Literal["prompt", "engine", "market"]
    subject: Annotated[str, Field(max_length=300)]
    added: bool


class _Threshold(BaseModel, from_attributes=True):
    brand: str
    metric: str
    design: str
    direction: str
    value: float
    owner: str
    consequence: str
    window_days: int


class _Plan(BaseModel, from_attributes=True):
    name: str
    created_at: datetime
    details: dict[str, Any] | None


class _Settings(BaseModel, from_attributes=True):
    timezone: str
    confidence: float
    stable_from: float
    absent_to: float
    contested_from: float
    contested_to: float


class Setup(BaseModel):
    format: int = FORMAT
    settings: _Settings
    brands: list[_Brand]
    events: list[_Event]
    thresholds: list[_Threshold]
    plans: list[_Plan]
    preferences: dict[str, Any]
    prompts: list[_Prompt] = []
    """Those of which the runs do not tell all."""
    studies: list[ExportedStudy] = []
    changes: list[_Change] = []

    @field_validator("preferences")
    @classmethod
    def _notes_are_whole(cls, preferences: dict[str, Any]) -> dict[str, Any]:
        for name, value in preferences.items():
            check_notes(name, value)
            check_work(name, value)
        return preferences


def read_setup(session: Session, project_id: int) -> Setup:
    def rows(table: Any) -> list[Any]:
        return list(session.exec(select(table).where(table.project_id == project_id)))

    return Setup.model_validate(
        {
            "settings": session.get_one(Project, project_id),
            "brands": tracked_brands(session, project_id),
            "events": [
                _Event(day=date.fromordinal(event.day), label=event.label, topic=event.topic)
                for event in project_events(session, project_id)
            ],
            "thresholds": rows(Threshold),
            "plans": rows(SavedPlan),
            "preferences": {each.name: each.value for each in rows(Preference)},
            "prompts": [
                each
                for each in project_prompts(session, project_id)
                if each.listed or each.stage or not each.active
            ],
            "studies": read_studies(session, project_id),
            "changes": [
                each.model_dump() | {"day": date.fromordinal(each.day)}
                for each in tracking_changes(session, project_id)
            ],
        }
    )


def parse_setup(values: Any) -> Setup:
    if isinstance(values, dict) and values.get("format", FORMAT) != FORMAT:
        raise HowoftenError("it was exported by a newer howoften. Upgrade to read it.")
    try:
        return Setup.model_validate(values)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise HowoftenError(f"its brands and settings are damaged at “{where}”.") from None


def restore_setup(db: Database, project_id: int, setup: Setup, *, with_settings: bool) -> list[str]:
    """Add what the project lacks, and return what was left as the project has it."""
    kept = []
    with db.read() as session:
        current = read_setup(session, project_id)
    if with_settings:
        update_settings(db, project_id, **setup.settings.model_dump())
    elif differing := [
        n for n in SETTINGS if getattr(setup.settings, n) != getattr(current.settings, n)
    ]:
        kept.append(f"This project keeps its own {', '.join(differing)}; the file's differ.")

    tracked = list_brands(db, project_id)
    for brand in setup.brands:
        if not brand_called(tracked, brand.name):
            spec = BrandSpec(brand.name, brand.aliases, brand.domains, brand.exclude)
            try:
                add_brand(db, project_id, spec, competitor=brand.competitor)
            except HowoftenError as error:
                kept.append(f"The brand {brand.name} was not added. {error}")
    for event in setup.events:
        add_event(db, project_id, event.day, event.label, event.topic)
    with db.edit(project_id) as session:
        for threshold in setup.thresholds:
            if threshold not in current.thresholds:
                session.add(Threshold(project_id=project_id, **threshold.model_dump()))
        for plan in setup.plans:
            if plan.name not in {each.name for each in current.plans}:
                session.add(SavedPlan(project_id=project_id, **plan.model_dump()))
        for name in setup.preferences.keys() - current.preferences.keys():
            session.add(Preference(project_id=project_id, name=name, value=setup.preferences[name]))
        _restore_prompts(session, project_id, setup.prompts, is_new=with_settings)
        for change in setup.changes:
            session.merge(
                TrackingChange(
                    project_id=project_id,
                    day=change.day.toordinal(),
                    kind=change.kind,
                    subject=storable(change.subject),
                    added=change.added,
                )
            )
    names = {each.name.casefold() for each in current.studies}
    return kept + _restore_studies(
        db, project_id, [each for each in setup.studies if each.name.casefold() not in names]
    )


def _restore_prompts(
    session: Session, project_id: int, given: list[_Prompt], *, is_new: bool
) -> None:
    """A project that has a prompt of its own keeps what it says of it."""
    own = {each.text for each in project_prompts(session, project_id) if each.listed or not is_new}
    new = [each for each in given if tidy(each.text) not in own]
    listed = [ListedPrompt(each.text, each.topic, each.stage) for each in new]
    for prompt, each in zip(put_in_list(session, project_id, listed), new, strict=True):
        prompt.active = each.active


def _restore_studies(db: Database, project_id: int, studies: list[ExportedStudy]) -> list[str]:
    notices = []
    for study in studies:
        name = f"The study “{study.name[:100]}”"
        try:
            if restore_study(db, project_id, study):
                notices.append(
                    f"{name} arrives paused. Stop it where it came from before you resume it "
                    "here, or both will pay for the same answers."
                )
        except HowoftenError as error:
            notices.append(f"{name} was not added. {error}")
    return notices
