"""Short ways to start a study and to look at what it stored."""

import time

from sqlmodel import select

import howoften
from howoften.data.store.collection_tables import UNDER_WAY, Lane, Study, Task
from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project
from howoften.data.store.runs import all_runs

PRICE = 0.0006


def add(name="Pilot", **options):
    defaults = {
        "prompts": "Best invoicing tool?",
        "engines": "chatgpt",
        "markets": "US",
        "runs": 3,
        "cap": 5,
    }
    return howoften.add_study(name, **defaults | options)


def collect():
    return howoften.collect(wait=True)


def standing(name="Pilot"):
    """The study as `study list` gives it, once its totals are seen to be the sums of its tasks."""
    with open_database().read() as session:
        study = session.exec(select(Study).where(Study.name == name)).one()
        tasks = session.exec(select(Task).join(Lane).where(Lane.study_id == study.id)).all()
    assert study.reserved == sum(task.amount for task in tasks if task.state in UNDER_WAY)
    if not any(":try" in task.key for task in tasks):
        assert study.spent + study.reserved == sum(task.amount for task in tasks)
    return next(row for row in howoften.studies().to_dict()["studies"] if row["name"] == name)


def stored():
    db = open_database()
    with db.read() as session:
        return [run.record for run in all_runs(session, require_project(db).id)]


def until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
