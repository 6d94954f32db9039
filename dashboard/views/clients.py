"""Every client on one page, those that need attention first."""

import pandas as pd
import streamlit as st

from howoften.dashboard.address import switch_project
from howoften.dashboard.charts.clients import client_rows
from howoften.dashboard.context import Context
from howoften.dashboard.sentences import clients as words
from howoften.dashboard.sentences.words import SIMULATED, joined
from howoften.dashboard.tables.clients import CLIENTS, client_records
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.alerts import alert_cards
from howoften.dashboard.widgets.first_run import new_client_button
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import download, page_of
from howoften.dashboard.widgets.text import lead, method, progress_bar, section
from howoften.dashboard.widgets.troubles import show_undelivered
from howoften.data.monitor.clients import Client, clients

SEARCH_FROM = 12
ALERTS_A_PAGE = 6


def show(context: Context) -> None:
    with progress_bar("Bringing the clients’ figures up to date…") as progress:
        everyone = clients(context.db, progress=progress)
    simulated = bool(everyone) and all(each.position.simulated for each in everyone)
    if simulated:
        st.badge(SIMULATED, icon=":material/science:", color="violet")
    detail = joined(words.clients_detail(everyone), words.BASIS, "Click a client to open it.")
    lead(words.clients_sentence(everyone), detail * bool(everyone))
    show_undelivered(context)
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = _searched(everyone) if len(everyone) >= SEARCH_FROM else everyone
        new_client_button(context)
    if not everyone:
        return
    if shown:
        _rows(context, shown)
    else:
        st.caption("No client or brand has that in its name.")
    download(pd.DataFrame(client_records(everyone)), "clients", CLIENTS, simulated=simulated)
    _alerts(context, shown)
    method(*words.METHOD)


def _searched(everyone: list[Client]) -> list[Client]:
    typed = inputs.text(
        "Find a client",
        "clients_search",
        placeholder="Find a client",
        label_visibility="collapsed",
        icon=":material/search:",
        width=280,
    )
    return [
        each
        for each in everyone
        if typed.strip().casefold()
        in f"{each.project.name}\n{each.position.brand or ''}".casefold()
    ]


def _rows(context: Context, shown: list[Client]) -> None:
    def open_client(project_id: int) -> None:
        for client in shown:
            if client.project.id == project_id:
                switch_project(None)  # Filters left from an earlier visit would change its figures.
                switch_project(client.project)
                context.open("overview")

    plot(client_rows(shown), "clients", alt="Each client’s figures", on_pick=open_client)


def _alerts(context: Context, shown: list[Client]) -> None:
    if alerts := [alert for client in shown for alert in client.alerts]:
        section("Open alerts", "Each stays until its figure returns, or you dismiss it.")
        cards = st.container()
        some = alerts[page_of(len(alerts), ALERTS_A_PAGE, "client_alerts")]
        with cards:
            alert_cards(context, some, {each.project.id: each.project for each in shown})
