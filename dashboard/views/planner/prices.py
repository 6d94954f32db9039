"""The Planner's prices, which are edited in place."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from howoften.core.engines import Price, engine_label
from howoften.core.errors import HowoftenError
from howoften.core.planning.priced_plan import Plan
from howoften.dashboard.address import change_view
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.plans import money, price_source, unit_price
from howoften.dashboard.widgets import inputs
from howoften.data.store.prices import read_price, set_price
from howoften.data.store.projects import ensure_project


def saving_to(context: Context) -> int:
    """The open project's id. The first project is made here, and keeps the plan on the screen."""
    if context.project:
        return context.project.id
    project = ensure_project(context.db)
    change_view(project=project.name, project_id=project.id)
    return project.id


def price_rows(context: Context, prices: Mapping[str, Price], plan: Plan | None) -> None:
    """Each engine's price, and its share of the cost."""

    def save(engine: str, typed: str) -> None:
        try:
            usd = read_price(typed)
            set_price(context.db, saving_to(context), engine, usd)
        except HowoftenError as refusal:
            st.session_state["price_refused"] = str(refusal)

    for engine, price in prices.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                cost = f" · {money(plan.costs[engine])}" if plan else ""
                st.markdown(f"**{md(engine_label(engine) + cost)}**")
                st.caption(md(price_source(price)))
            shown = "" if price.usd is None else unit_price(price.usd).removeprefix("$")
            name = f"price_{engine}_{context.scope.project_id}"
            first, wiring = inputs.showing(name, shown, partial(save, engine))
            # Text, since a number field that starts with a value cannot be cleared.
            st.text_input(
                md(f"Price of an answer on {engine_label(engine)}, in US dollars"),
                first,
                placeholder="Price of one",
                icon=":material/attach_money:",
                label_visibility="collapsed",
                width=140,
                **wiring,
            )
    if refusal := st.session_state.pop("price_refused", None):
        st.error(md(refusal), icon=":material/error:")
