"""Navigation, and what all pages share."""

from importlib import import_module
from itertools import groupby
from pathlib import Path

import streamlit as st

from howoften.core.engines import SIMULATED_ENGINE
from howoften.dashboard.access import admitted
from howoften.dashboard.collecting import keep_collecting
from howoften.dashboard.context import Context
from howoften.dashboard.filters import choose_context
from howoften.dashboard.menu import PAGES
from howoften.dashboard.sentences.words import SIMULATED
from howoften.dashboard.widgets.first_run import ask_for_answers, ask_for_brand
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.outline import outline
from howoften.data.store.database import open_database

FOLDER = Path(__file__).parent


def show() -> None:
    st.set_page_config(page_icon=":material/commit:", layout="wide", initial_sidebar_state=230)
    st.logo(str(FOLDER / "logo.svg"), size="large")
    st.html(FOLDER / "style.css")
    with refusals():
        if admitted():
            _show_page()


def _show_page() -> None:
    def run() -> None:
        import_module(f"howoften.dashboard.views.{chosen.module}").show(context)

    pages = {
        each.name: st.Page(
            run,
            title=each.title,
            icon=f":material/{each.icon}:",
            url_path=each.title.lower(),
            default=each is PAGES[0],
        )
        for each in PAGES
    }
    menu = {
        str(group): [pages[each.name] for each in members]
        for group, members in groupby(PAGES, key=lambda each: each.group)
    }
    page = st.navigation(menu, expanded=True)
    st.set_page_config(page_title=f"{page.title} · howoften")
    chosen = next(each for each in PAGES if pages[each.name] is page)
    is_result = chosen.group == "Results"
    # Drawn outside `page.run`, or Streamlit would give each page pickers of its own.
    context = choose_context(open_database(), pages, visible=is_result)
    keep_collecting(context.db)
    if chosen.draws_on_runs and context.outline.simulated:
        _label_as_simulated()
    if not is_result or _ready_for_results(context):
        page.run()


def _ready_for_results(context: Context) -> bool:
    if not context.outline.span:
        ask_for_answers(context)
        return False
    if not context.brands:
        ask_for_brand(context)
        return False
    if context.load(outline).simulated:
        _label_as_simulated()
    engines = context.outline.engines
    if SIMULATED_ENGINE in engines and len(engines) > 1 and not context.scope.engines:
        st.caption(
            "Runs on the simulated engine are kept apart. Choose it under Engine to see them."
        )
    return True


def _label_as_simulated() -> None:
    st.badge(SIMULATED, icon=":material/science:", color="violet")
