"""What the Results pages show until there are answers and a brand."""

import streamlit as st

from howoften.core.matching.matcher import BrandSpec
from howoften.dashboard.address import switch_project
from howoften.dashboard.context import Context
from howoften.dashboard.widgets.setting_up.arriving import wait_for_answers
from howoften.dashboard.widgets.setting_up.describe import describe
from howoften.dashboard.widgets.setting_up.prompts import edit_prompts
from howoften.dashboard.widgets.setting_up.start import start_tracking
from howoften.dashboard.widgets.text import lead, progress_bar, refusals
from howoften.data.analysis.brands import suggest
from howoften.data.collect.progress import study_progress
from howoften.data.demo import load_demos
from howoften.data.store.brands import add_brand, brand_called, clean_spec
from howoften.data.store.first_run import first_run
from howoften.data.store.prompts import distinct

NAMES_OFFERED = 60
COMPETITORS_TICKED = 5


def ask_for_answers(context: Context) -> None:
    """Set the client up, or go on from wherever that has got to."""
    project = context.project
    studies = study_progress(context.db, project.id) if project else []
    state = first_run(context.db, project.id if project else None)
    if collecting := [each for each in studies if each.is_open]:
        wait_for_answers(context, collecting)
    elif state.business and state.step == "prompts":
        edit_prompts(context, state, state.business)
    elif state.business and state.step == "start":
        start_tracking(context, state, state.business)
    else:
        _welcome(context)


def _welcome(context: Context) -> None:
    from howoften.dashboard.widgets.upload import upload_form

    lead(
        "How often do AI assistants name your brand?",
        "They answer the same question differently each time, so one check tells you little. "
        "Track it to see how often it really is, and how sure that is.",
    )
    tracking, others = st.columns([3, 2])
    with tracking.container(border=True):
        st.subheader("Start tracking", anchor=False)
        st.caption("Step 1 of 3. You will see the prompts and the cost before anything starts.")
        describe(context, context.project)
    with others.container(border=True):
        st.subheader("Look around first", anchor=False)
        st.write("Simulated answers for two invented clients: a software firm and a local roofer.")
        demo_button(context)
    with others.container(border=True):
        st.subheader("Have a budget in mind?", anchor=False)
        st.write("See what it buys, or what it takes to spot a change.")
        context.link("planner", "Plan a pilot")
    with st.container(border=True):
        st.subheader("Or use your own file of answers", anchor=False)
        upload_form(context)


def new_client_button(context: Context) -> None:
    if st.button("New client", icon=":material/add:"):
        _new_client(context)


@st.dialog("New client", width="medium")
def _new_client(context: Context) -> None:
    st.caption("Step 1 of 3. To import its answers instead, add a project under Settings.")
    describe(context, None)


def demo_button(context: Context) -> None:
    if st.button("Try the demo", icon=":material/science:"):
        with refusals(), progress_bar("Simulating ten weeks of answers…") as progress:
            switch_project(load_demos(context.db, progress)[0])
            context.open("overview")


def ask_for_brand(context: Context) -> None:
    lead("Your answers are in. Which brand is yours?", "These names were found in the answers.")
    with st.spinner("Reading the answers…"):
        found = context.load(suggest).brands[:NAMES_OFFERED]
    names = [each.name for each in found]
    with st.container(width=640):
        own = st.selectbox(
            "Your brand",
            [each.name for each in context.brands] + names,
            None,
            placeholder="Choose it, or type its name",
            accept_new_options=True,
            key=f"own_brand_{context.scope.project_id}",
        )
        same = {own, *(each.merge_into for each in found if each.name == own)}
        likely = [each.name for each in found if each.name not in same and not each.merge_into]
        competitors = st.multiselect(
            "Competitors",
            [name for name in names if name != own],
            likely[:COMPETITORS_TICKED],
            key=f"competitors_{context.scope.project_id}_{own}",
            wrap=True,
            help="You can change these at any time on the Brands page.",
            disabled=own is None,
        )
        others = st.text_area(
            "Other competitors", placeholder="One to a line", height=68, disabled=own is None
        )
        if st.button("Show my results", type="primary", disabled=own is None) and own:
            with refusals():
                specs = {each.name: each.spec for each in found}
                mine, *rivals = (
                    clean_spec(specs.get(name, BrandSpec(name)))
                    for name in [own, *competitors, *distinct(others.splitlines())]
                )
                brand = add_brand(context.db, context.scope.project_id, mine, competitor=False)
                for spec in rivals:
                    if not brand_called([brand], spec.name):
                        add_brand(context.db, brand.project_id, spec, competitor=True)
                st.rerun()
