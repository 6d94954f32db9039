"""Work beside the pages under a plain `streamlit run`, which has no start-up hook."""

from streamlit import runtime

from howoften.dashboard.delivery.routine import keep_routine_until_exit
from howoften.data.collect.background import collect_until_exit
from howoften.data.store.background_rescoring import rescore_in_background
from howoften.data.store.database import Database


def keep_collecting(db: Database) -> None:
    """Start what is not running yet. A test's stand-in for the server gets nothing."""
    if runtime.exists() and type(runtime.get_instance()) is runtime.Runtime:
        collect_until_exit(db)
        keep_routine_until_exit(db)
        rescore_in_background(db)
