"""Setting and removing thresholds."""

import streamlit as st

from howoften.core.stats.volatility.metrics import SIMILARITIES, is_share
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.volatility import DESIGN_WORDS, METRIC_WORDS
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.breaches import load_checks, show_check
from howoften.dashboard.widgets.forms import form, saved
from howoften.data.store.thresholds import (
    LONGEST_WINDOW,
    Direction,
    remove_threshold,
    set_threshold,
)

DIRECTIONS: tuple[Direction, ...] = ("above", "below")


def thresholds(context: Context) -> None:
    st.caption(
        "No limit suits every team, so set your own. Each is checked on all the project's prompts, "
        "comparing each answer with the next, and a breach shows on the Overview."
    )
    checks = load_checks(context)
    for check in checks:
        with st.container(horizontal=True, vertical_alignment="center"):
            show_check(check)
            if st.button("Remove", key=f"remove_threshold_{check.id}", type="tertiary"):
                remove_threshold(context.db, context.scope.project_id, check.id)
                st.rerun()
    with st.expander(f"Set a threshold for {md(context.scope.brand)}", expanded=not checks):
        _form(context)


def _form(context: Context) -> None:
    titles = {metric: f"{each.name} · {each.meaning}" for metric, each in METRIC_WORDS.items()}
    metric = inputs.pick("Metric to watch", "watch", titles)
    scale = 100 if is_share(metric) else 1
    with form(context, "threshold", None) as limit:
        with st.container(horizontal=True):
            design = st.selectbox("Pairs", list(DESIGN_WORDS), 1, DESIGN_WORDS.__getitem__)
            direction = st.selectbox("Breached when", DIRECTIONS, int(metric in SIMILARITIES))
            label = "Limit (%)" if is_share(metric) else "Limit"
            value = st.number_input(label, 0.0, value=None, step=scale / 20, format="%g")
            days = st.number_input("Review window (days)", 1, LONGEST_WINDOW, 14)
        with st.container(horizontal=True):
            owner = st.text_input("Owner", placeholder="Who looks into it?")
            consequence = st.text_input("Consequence", placeholder="What happens next?")
        if limit.submitted("Save threshold", type="primary"):
            set_threshold(
                context.db,
                context.scope.project_id,
                brand=context.scope.brand or "",
                metric=metric,
                design=design,
                direction=direction,
                value=float("nan") if value is None else value / scale,
                owner=owner,
                consequence=consequence,
                window_days=days,
            )
            saved("Threshold saved.")
