"""The open alerts, and those that the stored history would have raised."""

import pandas as pd
import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import alerts as words
from howoften.dashboard.tables.alerts import ALERTS, alert_rows
from howoften.dashboard.widgets.alerts import alert_cards, alerts_of
from howoften.dashboard.widgets.forms import saved
from howoften.dashboard.widgets.tables import download, page_of
from howoften.dashboard.widgets.text import refusals, section
from howoften.data.analysis.alerts import replay
from howoften.data.analysis.scope import Scope
from howoften.data.monitor.checks import alerts_are_on, check_changed
from howoften.data.store.alerts import switch_alerts

ALERTS_A_PAGE = 10


def show_alert_history(context: Context) -> None:
    alerts, on = alerts_of(context), alerts_are_on(context.db, context.scope.project_id)
    st.markdown(f"**{words.alerts_sentence(alerts)}** {words.WHEN_RAISED}" if on else words.ARE_OFF)
    alert_cards(context, alerts)
    if context.may_edit:
        _switch(context, on=not on)
        _replay(context)


def _switch(context: Context, *, on: bool) -> None:
    if st.button(f"Turn alerts {'on' if on else 'off'} for this project", key="alerts_switch"):
        with refusals():
            switch_alerts(context.db, context.scope.project_id, on=on)
            check_changed(context.db, context.scope.project_id)
            saved("Alerts are on." if on else "Alerts are off, and none will be sent.")


def _replay(context: Context) -> None:
    with st.spinner("Going through the history day by day…"):
        past = context.load(replay, scope=Scope(context.scope.project_id, context.scope.brand))
    section("What the history would have raised", words.REPLAY_BASIS)
    st.markdown(md(words.replay_sentence(past)))
    if past.alerts:
        newest = past.alerts[::-1]
        alert_cards(context, newest[page_of(len(newest), ALERTS_A_PAGE, "replay")])
        rows = pd.DataFrame(alert_rows(past.alerts))
        download(rows, "alerts", ALERTS.without("id"), simulated=past.simulated)
    context.link("settings", "Have alerts sent to you →")
