"""Showing a figure, and acting on a click in it."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files

import plotly.graph_objects as go
import streamlit as st

from howoften.dashboard.charts.rows import RowChart
from howoften.dashboard.widgets.tables import forget_pick, picking_key

_CONFIG = {"displayModeBar": False, "scrollZoom": False}


def plot(
    figure: go.Figure | RowChart,
    name: str,
    *,
    alt: str,
    on_pick: Callable[[int], object] | None = None,
) -> None:
    """`on_pick` is given a clicked row's number or, from Plotly, a point's first `customdata`."""
    if isinstance(figure, RowChart):
        _rows(figure, name, alt, on_pick)
        return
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


def _rows(chart: RowChart, name: str, alt: str, on_pick: Callable[[int], object] | None) -> None:
    # Registered each time, since the registry belongs to the server and not to this module.
    component = st.components.v2.component(
        "howoften_rows",
        html='<div class="chart" role="group"></div>',
        css=_asset("rows.css"),
        js=_asset("rows.js"),
    )
    data = {"html": chart.html, "alt": alt, "pickable": bool(on_pick)}
    picked = component(key=name, data=data, on_pick_change=lambda: None).get("pick")
    if on_pick and picked is not None:
        on_pick(int(picked))


@cache
def _asset(name: str) -> str:
    return (files("howoften.dashboard.charts") / name).read_text(encoding="utf-8")
