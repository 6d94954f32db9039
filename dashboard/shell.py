"""Navigation, and what all pages share."""

from importlib import import_module
from pathlib import Path

import streamlit as st

from howoften.dashboard.access import admitted
from howoften.dashboard.collecting import keep_collecting
from howoften.dashboard.context import Context
from howoften.dashboard.filters import choose_context
from howoften.dashboard.sentences.words import SIMULATED
from howoften.dashboard.widgets.first_run import ask_for_answers, ask_for_brand
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.outline import outline
from howoften.data.analysis.scope import SIMULATED_ENGINE
from howoften.data.store.database import open_database

FOLDER = Path(__file__).parent
MENU = {
    "Results": [
        ("overview", "Overview", "home"),
        ("prompts", "Prompts", "chat"),
        ("changes", "Changes", "trending_up"),
        ("competitors", "Competitors", "leaderboard"),
        ("sources", "Sources", "link"),
        ("volatility", "Volatility", "waves"),
        ("report", "Report", "slideshow"),
    ],
    "Measure": [("planner", "Planner", "tune"), ("collect", "Collect", "cloud_download")],
    "Set up": [
        ("imports", "Import", "upload_file"),
        ("brands", "Brands", "sell"),
        ("settings", "Settings", "settings"),
    ],
}
"""Each page's file in `views`, its title and its icon."""


def show() -> None:
    st.set_page_config(page_icon=":material/commit:", layout="wide", initial_sidebar_state=230)
    st.logo(str(FOLDER / "logo.svg"), size="large")
    st.html(FOLDER / "style.css")
    with refusals():
        if admitted():
            _show_page()


def _show_page() -> None:
    def run() -> None:
        import_module(f"howoften.dashboard.views.{chosen}").show(context)

    pages = {
        name: st.Page(
            run,
            title=title,
            icon=f":material/{icon}:",
            url_path=title.lower(),
            default=name == "overview",
        )
        for entries in MENU.values()
        for name, title, icon in entries
    }
    menu = {group: [pages[name] for name, *_ in entries] for group, entries in MENU.items()}
    page = st.navigation(menu, expanded=True)
    st.set_page_config(page_title=f"{page.title} · howoften")
    chosen = next(name for name, each in pages.items() if each is page)
    is_result = page in menu["Results"]
    # Drawn outside `page.run`, or Streamlit would give each page pickers of its own.
    context = choose_context(open_database(), pages, visible=is_result)
    keep_collecting(context.db)
    if chosen in ("planner", "brands") and context.outline.simulated:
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
