"""Sparing the tests work that none of them is about."""

import gc
import sqlite3
from functools import cache

import pytest
from sqlalchemy import Engine, create_engine, event, inspect
from streamlit.testing.v1 import local_script_runner

from howoften.data.store import database, migrations


class _Statements(dict):
    """SQLAlchemy keys compiled statements by engine, and each test has an engine of its own."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


@cache
def _new_schema():
    """What the migrations make of an empty SQLite file."""
    with create_engine("sqlite://").begin() as connection:
        migrations.upgrade(connection)
        return list(connection.connection.driver_connection.iterdump())[1:-1]


def _upgrade(connection):
    if connection.dialect.name != "sqlite" or inspect(connection).get_table_names():
        migrations.upgrade(connection)
    else:
        for statement in _new_schema():
            connection.connection.driver_connection.execute(statement)


def _await_page(runner, timeout, poll=local_script_runner.require_widgets_deltas):
    """AppTest would interrupt the page every millisecond to ask whether it is done."""
    runner._script_thread.join(timeout)
    poll(runner, timeout=1)


@pytest.fixture(scope="session", autouse=True)
def shortcuts():
    statements = _Statements()

    @event.listens_for(Engine, "engine_connect")
    def share_statements(connection):
        connection.execution_options(compiled_cache=statements)

    @event.listens_for(Engine, "connect")
    def skip_waiting_for_the_disk(connection, _):
        if isinstance(connection, sqlite3.Connection):
            connection.execute("PRAGMA synchronous = OFF")

    # Searching the loaded modules for garbage would take a sixth of the run.
    gc.freeze()
    gc.set_threshold(100_000, 50)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "upgrade", _upgrade)
        patch.setattr(local_script_runner, "require_widgets_deltas", _await_page)
        yield
