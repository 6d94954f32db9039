"""Adding or changing a destination, and the mail server. A saved secret is never shown again."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import streamlit as st

from howoften.core.errors import HowoftenError
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.widgets.forms import form, saved
from howoften.dashboard.widgets.tabs import switch
from howoften.data.monitor.delivery import destinations, outbox
from howoften.data.monitor.delivery.addresses import (
    SERVICES,
    MailServer,
    address_of,
    mail_server,
    save_mail_server,
)
from howoften.data.monitor.delivery.destinations import LONGEST_NAME, Choices
from howoften.data.store.delivery_tables import Destination
from howoften.data.store.projects import list_projects
from howoften.data.store.tables import Project

_FIELDS = {
    "slack": (
        "Slack webhook URL",
        "At [api.slack.com/apps](https://api.slack.com/apps), create an app, turn on **Incoming "
        "Webhooks**, add one for your channel and copy its URL.",
    ),
    "teams": (
        "Teams workflow link",
        "In Teams, open the channel’s menu, choose **Workflows**, pick the template that posts "
        "webhook alerts to a channel, and copy its link.",
    ),
    "webhook": (
        "Webhook address",
        "For Zapier, Make, n8n or a program of your own. It gets JSON with a title, a message and "
        "any report.",
    ),
    "other": (
        "Address",
        "Paste a Discord or Google Chat webhook as it is. For Telegram and many others, write an "
        "[Apprise address](https://appriseit.com/services/).",
    ),
}
_GETS = {
    "alert": "Alerts, as they arise",
    "digest": "A weekly digest, on Monday morning",
    "report": "A monthly report, once the month’s answers are in",
}
_REPORT_FORMATS = {".pptx": "PowerPoint", ".html": "Web page"}


@st.dialog("Add a destination", width="medium", on_dismiss="rerun")
def add_dialog(context: Context, project: Project, test: Callable[[Destination], None]) -> None:
    service = switch("Send by", SERVICES)
    # Nothing is chosen at first, so that a client is never taken for the team by oversight.
    for_client = st.radio(
        "Who reads it?",
        [False, True],
        index=None,
        format_func=lambda client: f"Someone at {md(project.name)}" if client else "My team",
        captions=[
            "May hear of every client, and of costs.",
            "Hears of this client only. No costs.",
        ],
        horizontal=True,
    )
    if for_client is None:
        return
    draft = Destination(
        token="",
        service=service,
        client_id=project.id if for_client else None,
        gets=["report"] if for_client else ["alert", "digest"],
    )
    with form(context, f"destination_{service}_{for_client}", None) as adding:
        typed, choices = _fields(context, draft)
        server = None
        if service == "email" and not stored_server():
            st.markdown("**The mailbox that it is sent from.** You give this only once.")
            server = _server_fields(None)
        testing = st.toggle("Send a test on saving", not for_client)
        if adding.submitted("Save", type="primary"):
            if server:
                save_mail_server(server)
            for each in destinations.add_destinations(context.db, service, typed, choices):
                if testing:
                    test(each)
            saved("Destination added. It gets what happens from now on.")


@st.dialog("Change a destination", width="medium", on_dismiss="rerun")
def change_dialog(context: Context, destination: Destination) -> None:
    with form(context, f"destination_{destination.id}", destination) as changing:
        typed, choices = _fields(context, changing.stored)
        if changing.submitted("Save", type="primary"):
            destinations.change_destination(context.db, destination.id, typed, choices)
            saved("Destination saved.")


@st.dialog("The mailbox that e-mail is sent from", width="medium", on_dismiss="rerun")
def server_dialog(context: Context) -> None:
    stored = stored_server()
    with form(context, "mail_server", None) as editing:
        server = _server_fields(stored)
        if editing.submitted("Save", type="primary"):
            save_mail_server(server, stored)
            for each in destinations.list_destinations(context.db):
                if each.service == "email":
                    outbox.try_again(context.db, each.id)
            saved("Mail server saved. Send a test to check it.")


def stored_server() -> MailServer | None:
    """A malformed one is reported on each destination that needs it."""
    with suppress(HowoftenError):
        return mail_server()
    return None


def _fields(context: Context, destination: Destination) -> tuple[str, Choices]:
    service, name = destination.service, ""
    address = address_of(destination) if destination.token else None
    if service == "email":
        label = "Send to" if destination.token else "Send to (one address or several)"
        typed = st.text_input(label, address or "", placeholder="kim@example.com")
    else:
        label, how = _FIELDS[service]
        typed = st.text_input(
            label,
            type="password",
            autocomplete="off",
            placeholder="Leave empty to keep it" if address else "Paste it here",
        )
        st.caption(how)
        name = st.text_input(
            "A name to know it by", destination.name, LONGEST_NAME, placeholder="Optional"
        )
    with st.container(gap="xsmall"):
        gets = [kind for kind in _GETS if st.checkbox(_GETS[kind], kind in destination.gets)]
    report_format = destination.report_format
    if service in ("slack", "teams"):
        st.caption(f"{SERVICES[service]} takes no files this way, so it gets the report’s summary.")
    else:
        formats = list(_REPORT_FORMATS)
        report_format = st.radio(
            "Attach the report as",
            formats,
            formats.index(report_format),
            _REPORT_FORMATS.__getitem__,
            horizontal=True,
        )
    chosen = None if destination.client_id else _clients(context, destination.project_ids)
    return typed, Choices(gets, destination.client_id, chosen, report_format, name)


def _clients(context: Context, chosen: Sequence[int] | None) -> list[int] | None:
    names = {each.id: each.name for each in list_projects(context.db)}
    picked = st.multiselect(
        "For these clients",
        list(names),
        [each for each in chosen or () if each in names],
        names.__getitem__,
        placeholder="All clients, later ones too",
    )
    return picked or None


def _server_fields(stored: MailServer | None) -> MailServer:
    old = stored or MailServer("", 587, "")
    left, right = st.columns(2)
    sender = left.text_input("From", old.sender, placeholder="reports@your-agency.com")
    password = right.text_input(
        "Password",
        type="password",
        autocomplete="off",
        placeholder="Leave empty to keep it" * bool(old.password),
    )
    host = left.text_input("Mail server", old.host, placeholder="smtp.gmail.com")
    port = right.number_input("Port", 1, 65535, old.port)
    st.caption(
        md(
            "For Google it is smtp.gmail.com, with an app password from your account’s security "
            "page. For Microsoft 365 it is smtp.office365.com. Other hosts list theirs under SMTP."
        )
    )
    with st.expander("User name and encryption"):
        other_user = old.user * (old.user != old.sender)
        user = st.text_input("User name", other_user, placeholder="The same as From")
        encrypted = st.checkbox("Encrypt the connection", old.encrypted)
    return MailServer(host, port, sender, user, password, encrypted)
