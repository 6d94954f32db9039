"""What changes when the same question is asked again."""

import streamlit as st

from howoften.core.stats.volatility.metrics import Metric
from howoften.core.stats.volatility.patterns import leading_metrics
from howoften.dashboard.charts.volatility import metric_panels
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import volatility as words
from howoften.dashboard.sentences.consistency import NOT_CORRECT
from howoften.dashboard.sentences.sources import NOT_OWNERS
from howoften.dashboard.sentences.words import listed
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
from howoften.dashboard.widgets.thinning import note_thinning
from howoften.data.analysis.volatility import Volatility, volatility


def show(context: Context) -> None:
    top, leading = st.container(), st.container()
    folded = st.expander("More measures, and which answers are compared")
    with folded.container(horizontal=True, vertical_alignment="center"):
        rule = inputs.pick_button("Compare", "pairs", words.RULE_WORDS)
        variants = inputs.toggle("Show other ways to count", "variants")
    found = context.load(volatility, rule)
    with top:
        lead(words.pattern_sentence(found), f"{words.pattern_details(found)} {NOT_CORRECT}")
        note_thinning(context, "these figures", latest=True)
    if not found.cells["pairs"].any():
        with leading:
            context.link("planner", "Plan to ask each prompt again")
        if context.may_edit:
            thresholds(context)
        return
    metrics = [
        metric for metric, each in words.METRIC_WORDS.items() if variants or not each.variant
    ]
    first = leading_metrics(found.overall)
    with leading:
        _panels(context, found, first, "metrics")
        _notes(found)
    with folded:
        _panels(context, found, [each for each in metrics if each not in first], "more_metrics")
    views = {
        "Two answers side by side": lambda: side_by_side(
            context, found.most_moving("mention_instability")
        ),
        "Each prompt": lambda: _cells(context, found, metrics),
    }
    if context.may_edit:
        views["Thresholds"] = lambda: thresholds(context)
    lazy_tabs(views, "volatility_tab")
    method(words.VOLATILITY_METHOD, NOT_OWNERS)


def _panels(context: Context, found: Volatility, metrics: list[Metric], key: str) -> None:
    # Someone who asks once a day has no pairs within a day, and needs no column to say so.
    measured = {design: each for design, each in found.overall.items() if any(each.values())}
    shown = measured or found.overall

    def open_metric(slot: int) -> None:
        row, column = divmod(slot, len(shown))
        design = list(shown)[column]
        open_side_by_side(context, found.most_moving(metrics[row], design), design)

    figure = metric_panels(shown, metrics)
    plot(figure, key, alt="How much answers differ when asked again", on_pick=open_metric)


def _notes(found: Volatility) -> None:
    notes = ["Click a figure to compare two answers to the prompt that moves most."]
    if found.rule != "adjacent":
        notes.append(f"Compared: {words.RULE_WORDS[found.rule].lower()}.")
    if found.label_sources:
        notes.append(f"Labels: {listed(LABEL_SOURCES[each] for each in found.label_sources)}.")
    if found.branded_cells:
        notes.append(f"Prompts that name {found.brand} are left out.")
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
        f"{metric}-by-prompt-{found.rule}-pairs",
        shape.plus(Column(f"{metric}_runs", "Answers", "count")),
        on_pick=lambda row: open_side_by_side(
            context, cells.iloc[[row]], cells["design"].iloc[row]
        ),
        simulated=found.simulated,
    )
    st.caption("One prompt's few pairs give a rough figure. Click a row to compare two answers.")
