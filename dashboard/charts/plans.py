"""What a plan's money and days buy, and how its results would scatter."""

from dataclasses import replace
from typing import Any

import plotly.graph_objects as go

from howoften.core.planning.priced_plan import Plan, alternatives
from howoften.core.planning.rehearsal import Rehearsal
from howoften.dashboard.charts.layout import PERCENT_AXIS, figure
from howoften.dashboard.palette import BRAND, GRID, QUIET, VERDICT_MARKS, Mark, translucent
from howoften.dashboard.sentences.plans import money
from howoften.dashboard.sentences.words import count, percent, points

_MISSED = Mark(VERDICT_MARKS["down"].colour, "x", "×")


def cost_curve(plan: Plan) -> go.Figure:
    """The margin or the change against cost, or against runs where there is no cost to show."""
    of_change = plan.brief.question == "change"

    def trace(options: list[Plan], **style: Any) -> dict[str, Any]:
        reaches = (
            one.detectable(one.brief.change_in) if of_change else one.margin for one in options
        )
        shown = [(one, reach) for one, reach in zip(options, reaches, strict=True) if reach]
        return style | {
            "type": "scatter",
            "x": [one.cost or one.total_runs for one, _ in shown],
            "y": [reach * 100 for _, reach in shown],
            "hovertext": [
                f"{'±' * (not of_change)}{points(reach)}<br>"
                f"{count(one.runs_per_cell, 'answer')} a prompt<br>Cost: {money(one.cost)}"
                for one, reach in shown
            ],
            "hoverinfo": "text",
        }

    axis = {"rangemode": "tozero", "gridcolor": GRID, "showgrid": True, "zeroline": False}
    spend = {"title": "Cost", "tickprefix": "$"} if plan.cost else {"title": "Answers in all"}
    reach = {"title": "Change spotted, in points" if of_change else "Margin, in ± points"}
    return figure(
        [
            trace(alternatives(plan), mode="lines", line={"color": BRAND.colour, "width": 2.5}),
            trace(
                [plan],
                mode="markers+text",
                text=["<b>This plan</b>"],
                textposition="top right",
                marker={"color": BRAND.colour, "size": 14},
            ),
        ],
        270,
        xaxis=axis | spend,
        yaxis=axis | reach,
    )


def class_curve(plan: Plan) -> go.Figure:
    """The share of cells with a class as the days pass, within the range of most studies."""
    steps, end = plan.progress, plan.classed
    assert end is not None
    days = [step.days for step in steps]
    line = {"type": "scatter", "x": days, "mode": "lines", "hoverinfo": "skip"}
    band = {
        "x": days + days[::-1],
        "y": [step.high for step in steps] + [step.low for step in steps[::-1]],
        "fill": "toself",
        "fillcolor": translucent(BRAND.colour, 0.16),
        "line": {"width": 0},
        "showlegend": False,
    }
    settled = {
        "name": "Settled",
        "y": [step.settled for step in steps],
        "line": {"color": QUIET.colour, "width": 2, "dash": "dash"},
    }
    classed = {
        "name": "Settled or probable",
        "y": [step.share for step in steps],
        "line": {"color": BRAND.colour, "width": 2.5},
        "hoverinfo": "text",
        "hovertext": [
            f"Day {step.days}: {percent(step.share)} have a class<br>"
            f"{percent(step.settled)} are settled<br>"
            f"Cost: {money(replace(plan, runs_per_cell=step.runs).cost)}"
            for step in steps
        ],
    }
    mark = {
        "x": [end.days],
        "y": [end.share],
        "mode": "markers+text",
        "text": [f"<b>{'This plan' if end.days else 'Today'}</b>"],
        "textposition": "top center" if end.days else "top right",
        "marker": {"color": BRAND.colour, "size": 14},
        "cliponaxis": False,
        "showlegend": False,
    }
    whole_days = {"dtick": 1} if days[-1] < 10 else {}
    return figure(
        [line | trace for trace in (band, settled, classed, mark)],
        300,
        xaxis={"title": "Days from today", "range": [0, days[-1]], "showgrid": False} | whole_days,
        yaxis=PERCENT_AXIS | {"title": "With a class", "range": [-0.02, 1.12]},
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False},
    )


def repeat_strip(rehearsal: Rehearsal, *, of_change: bool) -> go.Figure:
    """One interval for each simulated repeat, around the line of the truth."""
    numbered = list(enumerate(rehearsal.repeats, 1))
    names = ("Found", "Missed") if of_change else ("Holds the truth", "Misses it")
    scale, traces = 100 if of_change else 1, []
    for good, name, mark in zip((True, False), names, (BRAND, _MISSED), strict=True):
        shown = [(number, one) for number, one in numbered if one.good == good]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": [number for number, _ in shown],
                "y": [one.value * scale for _, one in shown],
                "error_y": {
                    "array": [(one.high - one.value) * scale for _, one in shown],
                    "arrayminus": [(one.value - one.low) * scale for _, one in shown],
                    "color": translucent(mark.colour, 0.42),
                    "thickness": 7,
                    "width": 0,
                },
                "marker": {"color": mark.colour, "symbol": mark.symbol, "size": 10},
                "hovertext": [
                    points(one.value, signed=True) if of_change else percent(one.value)
                    for _, one in shown
                ],
                "hoverinfo": "text",
            }
        )
    change_axis = {
        "title": "Change, in points",
        "rangemode": "tozero",
        "zerolinecolor": QUIET.colour,
    }
    strip = figure(
        traces,
        250,
        xaxis={"title": "Simulated repeats", "showticklabels": False, "showgrid": False},
        yaxis=change_axis | {"gridcolor": GRID} if of_change else PERCENT_AXIS,
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False},
    )
    return strip.add_hline(
        rehearsal.truth * scale,
        line={"color": QUIET.colour, "dash": "dot", "width": 1.5},
        name="The truth",
        showlegend=True,
    )
