import pytest

from howoften.data.store.database import open_database
from howoften.data.store.projects import ensure_project
from tests.support.runs import track


@pytest.fixture
def client():
    """A database, and a project that tracks Norvik against Zento. On SQLite alone."""
    db = open_database()
    project = ensure_project(db)
    track(db, project, "Norvik", "Zento")
    return db, project
