"""The view of this browser tab, kept in step with its address.

The address is read when the tab opens and on Back or Forward. Otherwise it is only written: the
menu sends none, and a click made before the last one was answered sends an old one.
"""

from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from howoften.dashboard.view import View
from howoften.data.store.tables import Project

_VIEW = "view"
_MENU_LINKS = """<script>document.onpointerover = document.onkeyup = (event) => {
  const link = event.target.closest?.("[data-testid=stSidebarNavLink]");
  if (link) link.search = location.search;
}</script>"""


def current_view() -> View:
    view: View = st.session_state[_VIEW]
    return view


def change_view(**changes: Any) -> None:
    """Takes effect when the page next runs, so call it from a callback or rerun after it."""
    st.session_state[_VIEW] = current_view().changed(**changes)


def switch_project(project: Project | None) -> None:
    """Like `change_view`. No choice made for one client holds for the next."""
    if project is None:
        st.session_state[_VIEW] = View()
    elif project.id != current_view().project_id:
        st.session_state[_VIEW] = View(project=project.name, project_id=project.id)


def following_a_link() -> bool:
    run = get_script_run_ctx()
    return _VIEW not in st.session_state or bool(run and run.is_history_navigation)


def read_address() -> list[str]:
    """Gives the parameters that could not be read."""
    st.session_state[_VIEW], unread = View.read(_address())
    return unread


def write_address() -> None:
    """Once a run, since each write is a step for Back.

    Call it before `st.navigation`, or a click in the menu would be two steps: the page, then this.
    """
    if (address := current_view().address) != _address():
        st.query_params.from_dict(address)


def address_the_menu() -> None:
    """Streamlit's menu has bare links, which in a new tab would open the first client."""
    st.sidebar.html(_MENU_LINKS, unsafe_allow_javascript=True)


def _address() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}
