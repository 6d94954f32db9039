"""Alembic migrations, run when a database is opened.

Revisions count up from "1", and `versions/v<revision>_<name>.py` holds each. Foreign keys stay
on, so a migration must not rebuild a SQLite table: dropping it would delete the rows that it owns.
"""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from howoften.core.errors import HowoftenError

FOLDER = Path(__file__).parent
REVISIONS = [str(number + 1) for number, _ in enumerate(FOLDER.glob("versions/v*.py"))]


def is_current(connection: Connection, name: str) -> bool:
    """Whether no migration is due. Refuses a database that this release cannot know."""
    # PostGIS puts its one table in every database that is made from its template.
    tables = set(inspect(connection).get_table_names()) - {"spatial_ref_sys"}
    if not tables:
        return False
    if not {"alembic_version", "project", "prompt", "run"} <= tables:
        raise HowoftenError(
            f"The database at {name} belongs to another program. It was left untouched."
        )
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision not in REVISIONS:
        raise HowoftenError(
            f"The database at {name} was written by a newer version of howoften. "
            "Upgrade howoften to open it. It was left untouched."
        )
    return bool(revision == REVISIONS[-1])


def lock(connection: Connection) -> None:
    """Wait for any other migration. On SQLite, a write transaction has done so already."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('howoften migrations'))"))


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Migrate inside the caller's transaction, so that a crash leaves the old schema whole."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, revision)
