"""What changes when the same question is asked again."""

import streamlit as st

from howoften.core.stats.volatility.metrics import Metric
from howoften.dashboard.charts.volatility import metric_panels
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import volatility as words
from howoften.dashboard.sentences.consistency import NOT_CORRECT
from howoften.dashboard.sentences.sources import NOT_OWNERS
from howoften.dashboard.sentences.words import count, listed
from howoften.dashboard.tables.columns import Column
from howoften.dashboard.tables.results import VOLATILITY, volatility_cells
from howoften.dashboard.views.volatility.side_by_side import open_side_by_side, side_by_side
from howoften.dashboard.views.volatility.thresholds import thresholds
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.answers import LABEL_SOURCES
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import download, table
from howoften.dashboard.widgets.tabs import lazy_tabs
from howoften.dashboard.widgets.text import lead, method
from howoften.data.analysis.volatility import DESIGNS, Volatility, volatility


def show(context: Context) -> None:
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        rule = inputs.pick_button("Compare", "pairs", words.RULE_WORDS)
        variants = inputs.toggle("Show other ways to count", "variants")
    found = context.load(volatility, rule)
    with top:
        lead(words.pattern_sentence(found), f"{words.pattern_details(found)} {NOT_CORRECT}")
    if not found.cells["pairs"].any():
        context.link("planner", "Plan repeat runs")
        thresholds(context)
        return
    metrics = [
        metric for metric, each in words.METRIC_WORDS.items() if variants or not each.variant
    ]
    _metrics(context, found, metrics)
    views = {
        "Two runs side by side": lambda: side_by_side(
            context, found.most_moving("mention_instability")
        ),
        "Each cell": lambda: _cells(context, found, metrics),
        "Thresholds": lambda: thresholds(context),
    }
    lazy_tabs(views, "volatility_tab")
    method(words.VOLATILITY_METHOD, NOT_OWNERS)


def _metrics(context: Context, found: Volatility, metrics: list[Metric]) -> None:
    def open_metric(slot: int) -> None:
        row, column = divmod(slot, len(DESIGNS))
        design = DESIGNS[column]
        open_side_by_side(context, found.most_moving(metrics[row], design), design)

    figure = metric_panels(found.overall, metrics)
    plot(figure, "metrics", alt="Each metric within a day and across days", on_pick=open_metric)
    notes = ["Click a figure to compare two runs from the cell that moves most."]
    if found.label_sources:
        notes.append(f"Labels: {listed(LABEL_SOURCES[each] for each in found.label_sources)}.")
    if found.branded_cells:
        cells = count(found.branded_cells, "cell")
        notes.append(f"Left out: {cells} whose prompt names {found.brand}.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(md(" ".join(notes)), width="stretch")
        name = f"volatility-{found.rule}-pairs"
        download(found.table(), name, VOLATILITY, simulated=found.simulated)


def _cells(context: Context, found: Volatility, metrics: list[Metric]) -> None:
    names = {metric: words.METRIC_WORDS[metric].name for metric in metrics}
    metric = inputs.pick("Metric", "metric", names, width=300)
    cells = found.most_moving(metric)
    shape = volatility_cells((metric,)).without("branded", "pairs", "runs")
    table(
        cells,
        f"{metric}-by-cell-{found.rule}-pairs",
        shape.plus(Column(f"{metric}_runs", "Runs", "count")),
        on_pick=lambda row: open_side_by_side(
            context, cells.iloc[[row]], cells["design"].iloc[row]
        ),
        simulated=found.simulated,
    )
    st.caption("One cell's few pairs give only a rough figure. Click a row to compare two runs.")
