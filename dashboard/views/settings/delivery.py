"""Where alerts, digests and reports go, and what became of them."""

from functools import partial

import pandas as pd
import streamlit as st

from howoften.core.errors import HowoftenError
from howoften.dashboard.context import Context
from howoften.dashboard.delivery.routine import TEST, write_letter
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import delivery as words
from howoften.dashboard.sentences.words import count, dotted, joined
from howoften.dashboard.views.settings import destination_form
from howoften.dashboard.widgets.forms import saved
from howoften.dashboard.widgets.text import refusals, section
from howoften.data.monitor.delivery import destinations, outbox
from howoften.data.monitor.delivery.addresses import SERVICES, address_of, variable_of
from howoften.data.monitor.delivery.owed import Owed, projects_of, report_of
from howoften.data.monitor.delivery.sending import send_due, send_now
from howoften.data.monitor.delivery.standing import Standing, standings
from howoften.data.store.delivery_tables import Destination
from howoften.data.store.projects import list_projects
from howoften.data.store.tables import Project, now


def delivery_section(context: Context, project: Project) -> None:
    every = standings(context.db)
    others = [each for each in every if each.client and each.client.id != project.id]
    shown = [each for each in every if each not in others or each.stuck]
    section(
        "Delivery",
        "Alerts, a weekly digest and monthly reports, by e-mail, Slack, Teams or webhook. "
        "They go out while howoften is running, with or without a browser open.",
    )
    if any(each.copy for each in every):
        st.warning(f"{words.COPY}. Nothing from before is sent.", icon=":material/content_copy:")
        with refusals():
            if st.button("Resume sending", type="primary"):
                destinations.resume_sending(context.db)
                saved("This database sends from now on. Stop using the other one.")
    for standing in shown:
        _card(context, project, standing)
    if hidden := len(every) - len(shown):
        st.caption(f"Other clients have {count(hidden, 'contact')}, under their own Settings.")
    with st.container(horizontal=True):
        if st.button("Add a destination", icon=":material/add:"):
            test = partial(_send, context, due=TEST)
            destination_form.add_dialog(context, project, test)
        mails = destination_form.stored_server() or any(
            each.destination.service == "email" for each in every
        )
        if mails and st.button("Mail server", icon=":material/outgoing_mail:"):
            destination_form.server_dialog(context)
    _outbox(context, project, shown)


def _card(context: Context, project: Project, standing: Standing) -> None:
    destination, zone = standing.destination, project.timezone
    projects, last = projects_of(context.db, destination), standing.last_sent
    with st.container(border=True, key=f"destination_{destination.id}"):
        about, buttons = st.columns([3, 2], vertical_alignment="center")
        with about.container(gap=None):
            badge = ":blue-badge[Client]" if standing.client else ":gray-badge[Team]"
            st.markdown(f"**{md(_title(destination))}** {badge}")
            sent = last and last.tried_at and words.time_text(last.tried_at, zone)
            gets = words.gets_sentence(destination, projects)
            st.caption(md(joined(gets, f"Last sent: {sent}." if sent else "")))
        with buttons.container(horizontal=True, horizontal_alignment="right"):
            if st.button("Send a test", f"test_{destination.id}", disabled=standing.copy):
                _send(context, destination, TEST)
            if st.button("Change", f"change_{destination.id}", disabled=standing.copy):
                destination_form.change_dialog(context, destination)
            _more(context, standing, project if project in projects else None)
        worked, result = st.session_state.pop(f"sent_{destination.id}", (False, ""))
        if result:
            (st.success if worked else st.error)(md(result))
        if standing.stuck:
            retry = words.next_try_sentence(standing, zone)
            st.warning(md(joined(words.stuck_sentence(standing), retry)), icon=":material/warning:")
            if not standing.lacking and st.button("Try again now", f"again_{destination.id}"):
                with refusals(), st.spinner("Sending…"):
                    outbox.try_again(context.db, destination.id)
                    send_due(context.db, [destination], write_letter)
                    st.rerun()
        elif standing.lacking:
            st.warning(md(standing.lacking), icon=":material/warning:")


def _more(context: Context, standing: Standing, project: Project | None) -> None:
    """`project` is the open one, if this destination hears of it."""
    destination = standing.destination
    now_or_never = {"Send the digest now": Owed("digest", "", None)}
    if project:
        now_or_never[f"Send last month’s report on {md(project.name)}"] = report_of(project, now())
    with st.popover("More", key=f"more_{destination.id}"):
        for label, due in now_or_never.items():
            key = f"{due.kind}_{destination.id}"
            if st.button(label, key, type="tertiary", disabled=standing.copy):
                _send(context, destination, due)
        with refusals():
            if st.button(":red[Remove]", f"remove_{destination.id}", type="tertiary"):
                destinations.remove_destination(context.db, destination)
                saved("Destination removed.")
        st.caption(f"Other computers read its address from `{variable_of(destination)}`.")


def _send(context: Context, destination: Destination, due: Owed) -> None:
    """The result is kept for the destination's card."""
    try:
        with st.spinner("Sending…"):
            worked = send_now(context.db, destination, [due], write_letter)
        result = "Sent. Check that it has arrived." if worked else "There is nothing to tell yet."
    except HowoftenError as refusal:
        worked, result = False, f"Not sent. {refusal}"
    st.session_state[f"sent_{destination.id}"] = worked, result


def _title(destination: Destination) -> str:
    if destination.service == "email":
        return address_of(destination) or SERVICES["email"]
    return dotted(SERVICES[destination.service], destination.name)


def _outbox(context: Context, project: Project, shown: list[Standing]) -> None:
    names = {each.id: each.name for each in list_projects(context.db)}
    messages = [(_title(each.destination), each.messages) for each in shown]
    latest_first = sorted(
        ((each.tried_at or each.queued_at, to, each) for to, some in messages for each in some),
        key=lambda row: row[0],
        reverse=True,
    )
    rows = [
        {
            "When": words.time_text(when, project.timezone),
            "To": to,
            "What": dotted(words.message_text(each), names.get(each.project_id or 0)),
            "State": words.STATES[each.state],
            "Why not": each.error or "",
        }
        for when, to, each in latest_first
    ]
    if rows:
        st.expander("Outbox", icon=":material/outbox:").dataframe(
            pd.DataFrame(rows), hide_index=True
        )
