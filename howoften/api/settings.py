"""A project's settings."""

from typing import Annotated

from howoften.api.flags import Flag, ProjectName
from howoften.api.result import Result
from howoften.data.store.database import database_to_read, open_database
from howoften.data.store.projects import (
    check_zone,
    ensure_project,
    require_project,
    update_settings,
)


def settings(
    *,
    timezone: Annotated[str | None, Flag("--timezone ZONE", "Such as Europe/Berlin.")] = None,
    project: ProjectName = None,
) -> Result:
    """Show or set the time zone in which a project's days start and end."""
    if timezone is None:
        found = require_project(database_to_read(), project)
        timezone = found.timezone
    else:
        timezone, db = check_zone(timezone), open_database()
        found = ensure_project(db, project)
        update_settings(db, found.id, timezone=timezone)
    return Result(f'The project "{found.name}" counts its days in {timezone}.', timezone=timezone)
