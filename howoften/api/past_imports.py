"""Listing and undoing imports."""

from howoften.api.result import Result, Rows
from howoften.dashboard.sentences.past_imports import past_imports_sentence, undo_sentence
from howoften.dashboard.tables.imports import IMPORTS
from howoften.data.store.database import database_to_read
from howoften.data.store.projects import no_database, project_if_any, require_project
from howoften.data.store.uploads import list_uploads, undo_upload


def imports(*, project: str | None = None) -> Result:
    """Past imports, newest first, with the runs that each added."""
    db = database_to_read()
    found = project_if_any(db, project)
    past = list_uploads(db, found.id) if found else []
    return Result(
        no_database(db) or past_imports_sentence(past),
        imports=Rows(
            IMPORTS,
            [(each.id, each.name, each.created_at, each.runs, each.unfinished) for each in past],
        ),
    )


def undo_import(import_id: int, *, project: str | None = None) -> Result:
    """Remove an import's runs with their reviews, except those that another import also held."""
    from howoften.data.monitor.checks import catch_up  # Slow to load, and listing needs none of it.

    db = database_to_read()
    project_id = require_project(db, project).id
    removed = undo_upload(db, project_id, import_id)
    catch_up(db, project_id)
    return Result(undo_sentence(removed), removed=removed)
