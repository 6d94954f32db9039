"""Alembic migrations, run when a database is opened.

Revisions count up from "1", and `versions/v<revision>_<name>.py` holds each.
"""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from howoften.core.errors import HowoftenError

FOLDER = Path(__file__).parent
REVISIONS = [str(number + 1) for number, _ in enumerate(FOLDER.glob("versions/v*.py"))]


def is_current(connection: Connection, name: str) -> bool:
    """Whether no migration is due. Refuses a database that this release cannot know."""
    tables = inspect(connection).get_table_names()
    if "alembic_version" not in tables:
        if tables and connection.dialect.name == "sqlite":
            raise HowoftenError(f"{name} belongs to another program. It was left untouched.")
        return False
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision not in REVISIONS:
        raise HowoftenError(
            f"The database at {name} was written by a newer version of howoften. "
            "Upgrade howoften to open it. It was left untouched."
        )
    return bool(revision == REVISIONS[-1])


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Migrate inside the caller's transaction, so that a crash leaves the old schema whole."""
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "postgresql":
        connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('howoften migrations'))"))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, revision)
