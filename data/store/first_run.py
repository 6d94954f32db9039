"""A client's description and how far its set-up has got, kept so that a reload loses nothing."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from howoften.core.errors import HowoftenError
from howoften.core.proposing.business import Business
from howoften.data.store.database import Database
from howoften.data.store.projects import get_preference, set_preference

_NAME = "first_run"


class Row(NamedTuple):
    ask: bool
    prompt: str
    topic: str | None
    stage: str | None


class FirstRun(BaseModel, frozen=True):
    business: Business | None = None
    step: Literal["describe", "prompts", "start"] = "describe"
    rows: tuple[Row, ...] = ()
    """The prompts as the user has left them. They join the project's list at the start."""
    proposed: tuple[str, ...] = ()
    """What was proposed. Any other row is the user's own, and outlives a new proposal."""
    source: str = ""
    """Who wrote the proposals, in words."""
    warning: str = ""
    by_templates: bool = True
    rivals_offered: bool = False
    kept_prompts: tuple[str, ...] = ()
    """Those that name no brand, and that the user wants all the same."""


def first_run(db: Database, project_id: int | None) -> FirstRun:
    stored = get_preference(db, project_id, _NAME, {}) if project_id else {}
    try:
        return FirstRun.model_validate(stored)
    except (ValidationError, HowoftenError):  # An imported file can hold any preference.
        return FirstRun()


def change_first_run(db: Database, project_id: int, **changes: object) -> None:
    changed = first_run(db, project_id).model_copy(update=changes)
    set_preference(db, project_id, _NAME, changed.model_dump(mode="json", exclude_defaults=True))
