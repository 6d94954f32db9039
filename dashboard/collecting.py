"""Collecting under a plain `streamlit run`, which has no start-up hook."""

from streamlit import runtime

from howoften.data.collect.background import collect_until_exit
from howoften.data.store.database import Database


def keep_collecting(db: Database) -> None:
    """Start a collector unless one is running. A test's stand-in for the server gets none."""
    if runtime.exists() and type(runtime.get_instance()) is runtime.Runtime:
        collect_until_exit(db)
