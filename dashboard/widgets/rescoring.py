"""What a page says while stored answers are scored for a brand edit."""

import streamlit as st

from howoften.dashboard.widgets.text import progress_bar
from howoften.data.store.background_rescoring import catch_up
from howoften.data.store.database import Database
from howoften.data.store.rescoring import share_rescored
from howoften.data.store.tables import Project

SECONDS_TO_REFRESH = 2


def show_rescoring(db: Database, project: Project) -> None:
    if project.rescore_after is None:
        return
    with progress_bar("Scoring the stored answers for your brands…") as progress:
        done = catch_up(db, project, progress)
    if not done:
        st.fragment(_still_scoring, run_every=SECONDS_TO_REFRESH)(db, project)


def _still_scoring(db: Database, project: Project) -> None:
    """The page does not redraw by itself, which would close a dialog or upset a presentation."""
    share = share_rescored(db, project.id)
    if share < 1 and not catch_up(db, project):  # It starts again, and tells, after a fault.
        st.progress(
            share,
            "The brands have changed, and stored answers are being scored again. "
            "Until that is done, all figures are as they were before.",
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("The stored answers have been scored for the changed brands.", width="content")
        if st.button("Show the new figures", icon=":material/refresh:", size="small"):
            st.rerun()
