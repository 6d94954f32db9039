"""Showing a figure, and acting on a click in it."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from howoften.dashboard.widgets.tables import forget_pick, picking_key

_CONFIG = {"displayModeBar": False, "scrollZoom": False}


def plot(
    figure: go.Figure, name: str, *, alt: str, on_pick: Callable[[int], object] | None = None
) -> None:
    """`on_pick` is given the first `customdata` value of a clicked point: its row in the chart."""
    if on_pick is None:
        st.plotly_chart(figure, key=name, config=_CONFIG, alt=alt)
        return
    event = st.plotly_chart(
        figure,
        key=picking_key(name),
        on_select="rerun",
        selection_mode="points",
        config=_CONFIG,
        alt=alt,
    )
    if picked := [point["customdata"] for point in event.selection.points if "customdata" in point]:
        forget_pick(name)
        on_pick(int(picked[0][0]))
