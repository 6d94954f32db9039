"""Alerts as cards, each with the way to its evidence."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

import streamlit as st

from howoften.core.alerts.results import (
    Alert,
    Breach,
    Lost,
    NewModel,
    Overtaken,
    Silence,
    Step,
)
from howoften.core.stats.periods import Period, Periods
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import alerts as words
from howoften.dashboard.sentences.words import count, dotted
from howoften.dashboard.view import View
from howoften.dashboard.widgets.forms import saved
from howoften.dashboard.widgets.text import refusals
from howoften.data.store.alerts import dismiss_alerts, open_alerts
from howoften.data.store.tables import Project

UNFOLDED = 3
_AROUND = timedelta(14)


def alerts_of(context: Context) -> list[Alert]:
    """The open ones of the brand on the screen, and those of no brand. Filters do not hide any."""
    shown = (context.scope.brand or "").casefold()
    return [
        alert
        for alert in open_alerts(context.db, context.scope.project_id)
        if not (shown and alert.brand) or alert.brand.casefold() == shown
    ]


def show_alerts(context: Context, alerts: Sequence[Alert]) -> None:
    """The most urgent few, and the rest on request."""
    alert_cards(context, alerts[:UNFOLDED])
    if rest := alerts[UNFOLDED:]:
        with st.expander(count(len(rest), "more alert"), type="compact"):
            alert_cards(context, rest)


def alert_cards(
    context: Context, alerts: Sequence[Alert], projects: Mapping[int, Project] | None = None
) -> None:
    """With `projects`, by their ids, each card names its client."""
    if not alerts:
        return
    with st.container(gap="xsmall"):
        for alert in alerts:
            project = projects[alert.project_id or 0] if projects else context.project
            assert project is not None
            with st.container(border=True, gap="xxsmall"):
                _card(context, alert, project, named=bool(projects))


def _card(context: Context, alert: Alert, project: Project, *, named: bool) -> None:
    colour = "orange" if alert.needs_attention else "green" if alert.kind == "rise" else "gray"
    badge = f":{colour}-badge[:material/notifications: {words.KIND_WORDS[alert.kind]}]"
    title = f"{project.name}: " * named + words.alert_title(alert)
    st.markdown(f"{badge} **{md(title)}** {md(words.alert_finding(alert))}")
    if detail := words.alert_detail(alert):
        st.caption(md(detail))
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        simulated = "Simulated data" * (named and alert.simulated)
        st.caption(dotted(words.dates_text(alert), simulated), width="content")
        page, label, changes = _evidence(alert)
        if page in context.pages:
            view = View(project=project.name, project_id=project.id).changed(**changes)
            st.page_link(context.pages[page], label=f"{label} →", query_params=view.address)
        dismissible = alert.id and context.may_edit
        if dismissible and st.button("Dismiss", key=f"dismiss_{alert.id}", type="tertiary"):
            assert alert.id is not None
            with refusals():
                dismiss_alerts(context.db, project.id, [alert.id])
                saved("Dismissed. It is raised again only if it happens again.")


def _evidence(alert: Alert) -> tuple[str, str, dict[str, Any]]:
    """The page, the words of the link, and the view there."""
    brand = {"brand": alert.brand}
    match facts := alert.facts:
        case Step():
            return "changes", "See what changed", brand | _comparing(facts.periods)
        case Lost():
            cells = {"engine": tuple({cell.engine: 0 for cell in facts.cells})}
            tab = {"changes_tab": "Prompts"}
            return "changes", "See the prompts", brand | cells | tab | _comparing(facts.periods)
        case Overtaken():
            return "competitors", "See the rivals", brand | _during(facts.periods.after)
        case Silence():
            around = Period(facts.last - _AROUND, alert.raised)
            engine = {"engine": facts.engine} if facts.engine else {}
            return "prompts", "See the last answers", engine | _during(around)
        case NewModel(change=change):
            view = {"engine": change.engine, "compare": "Around an event", "event": change.day}
            return "changes", "Compare before and after", view
        case Breach():
            return "volatility", "See what keeps moving", brand | _during(facts.period)
    return "tracking", "See Tracking", {}


def _comparing(periods: Periods) -> dict[str, Any]:
    before, after = ((each.first, each.last) for each in (periods.before, periods.after))
    return {"compare": "Custom", "before": before, "after": after}


def _during(period: Period) -> dict[str, Any]:
    return {"period": "Custom", "dates": (period.first, period.last)}
