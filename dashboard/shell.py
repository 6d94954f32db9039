"""Navigation, and what all pages share."""

from importlib import import_module
from itertools import groupby
from pathlib import Path

import streamlit as st

from howoften.core.engines import SIMULATED_ENGINE
from howoften.dashboard.access import Visitor, admitted
from howoften.dashboard.address import (
    address_the_menu,
    change_view,
    current_view,
    following_a_link,
    read_address,
    switch_project,
    write_address,
)
from howoften.dashboard.collecting import keep_collecting
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.file_access import make_files_from
from howoften.dashboard.filters import choose_context, choose_project, project_in
from howoften.dashboard.menu import CLIENTS, HOME, PAGES, path_of
from howoften.dashboard.sentences.words import SIMULATED
from howoften.dashboard.widgets.first_run import ask_for_answers, ask_for_brand
from howoften.dashboard.widgets.forms import confirm_save
from howoften.dashboard.widgets.inputs import unread_text
from howoften.dashboard.widgets.text import lead, refusals
from howoften.data.analysis.outline import outline
from howoften.data.store.database import open_database
from howoften.data.store.tables import Project

FOLDER = Path(__file__).parent


def show() -> None:
    st.set_page_config(page_icon=":material/commit:", layout="wide", initial_sidebar_state=230)
    st.logo(str(FOLDER / "logo.svg"), size="large")
    st.html(FOLDER / "style.css")
    with refusals():
        if visitor := admitted():
            _show_page(visitor)


def _show_page(visitor: Visitor) -> None:
    def run() -> None:
        import_module(f"howoften.dashboard.views.{chosen.module}").show(context)

    projects, notices = visitor.projects(), st.container()
    with notices:
        project, unnamed = _follow_view(projects)
    db = visitor.database(project)
    make_files_from(db)
    offered = [each for each in PAGES if not (each.agency_only and db.restricted)]
    several = len(projects) > 1 and CLIENTS in offered
    if not (several and unnamed):
        write_address()
    pages = {
        each.name: st.Page(
            run,
            title=each.title,
            icon=f":material/{each.icon}:",
            url_path=path_of(each.title),
            default=each is HOME,
            visibility="hidden" if each is CLIENTS and not several else "visible",
        )
        for each in offered
    }
    menu = {
        str(group): [pages[each.name] for each in members]
        for group, members in groupby(offered, key=lambda each: each.group)
    }
    old_addresses = {
        each.name: st.Page(run, title=each.title, url_path=path_of(old), visibility="hidden")
        for each in offered
        if (old := each.formerly)
    }
    menu["Results"] += old_addresses.values()
    page = st.navigation(menu, expanded=True)
    st.set_page_config(page_title=f"{page.title} · howoften")
    chosen = next(each for each in offered if each.title == page.title)
    if several and unnamed:
        if chosen is HOME:
            st.switch_page(pages[CLIENTS.name], query_params=current_view().address)
        write_address()
    is_result = chosen.group == "Results"
    keep_collecting(open_database())
    confirm_save()
    # Drawn outside `page.run`, or Streamlit would give each page pickers of its own.
    if projects:
        if choose_project(projects, project) and chosen is CLIENTS:
            st.switch_page(pages[HOME.name], query_params=current_view().address)
        address_the_menu()
    if project is None and (current_view().project or current_view().project_id):
        _say_missing(projects)
        return
    context = choose_context(db, project, pages, filtered=is_result)
    if chosen.draws_on_runs and context.outline.simulated:
        _label_as_simulated()
    if not is_result or _ready_for_results(context):
        page.run()


def _follow_view(projects: list[Project]) -> tuple[Project | None, bool]:
    """The view's project, and whether an address that names none has just been opened.

    From here on the view holds the project's id, whatever becomes of its name.
    """
    linked = following_a_link()
    if linked and (unread := read_address()):
        st.warning(unread_text(unread), icon=":material/link_off:")
    view = current_view()
    if project := project_in(view, projects, linked=linked):
        if linked and view.project and view.project.casefold() != project.name.casefold():
            st.info(md(f"The project “{view.project}” in this link is called “{project.name}”."))
        change_view(project=project.name, project_id=project.id)
    return project, linked and not (view.project or view.project_id)


def _say_missing(projects: list[Project]) -> None:
    asked = current_view().project or current_view().project_id
    st.warning(
        md(f"This link asks for the project “{asked}”, which is not here."),
        icon=":material/link_off:",
    )
    lead("Choose a project to go on.", "The one in the link may have been renamed or deleted.")
    if not projects:
        st.button("Start a new one", on_click=switch_project, args=(None,))


def _ready_for_results(context: Context) -> bool:
    has_brand = context.brands and (context.view.brand or not context.brands[0].competitor)
    if not (context.may_edit or (context.outline.span and has_brand)):
        lead("There are no results to show yet.", "They appear here once tracking is under way.")
        return False
    if not context.outline.span:
        ask_for_answers(context)
        return False
    if not has_brand:
        ask_for_brand(context)
        return False
    if context.load(outline).simulated:
        _label_as_simulated()
    engines = context.outline.engines
    if SIMULATED_ENGINE in engines and len(engines) > 1 and not context.scope.engines:
        st.caption(
            "The simulated engine's answers are kept apart. Choose it under Engine to see them."
        )
    return True


def _label_as_simulated() -> None:
    st.badge(SIMULATED, icon=":material/science:", color="violet")
