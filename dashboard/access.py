"""The door: nothing is read or drawn for a visitor until `admitted` says so."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from howoften.core.errors import HowoftenError
from howoften.dashboard import sign_in
from howoften.dashboard.escaping import md
from howoften.dashboard.sign_in import SignIn, beyond_loopback, host_of, required_sign_in
from howoften.data.store.database import Database, open_database
from howoften.data.store.projects import list_projects
from howoften.data.store.restricted import ViewerDatabase, without_details
from howoften.data.store.tables import Project
from howoften.data.store.viewers import projects_viewed_by

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")


@dataclass(frozen=True)
class Visitor:
    """One of the team, with every right, or else a viewer."""

    viewer: str | None = None
    """The address that was invited."""

    def projects(self) -> list[Project]:
        if self.viewer is None:
            return list_projects(open_database())
        with without_details():
            return projects_viewed_by(open_database(), self.viewer)

    def database(self, project: Project | None) -> Database:
        """The only handle that this visitor's pages get."""
        if self.viewer is None:
            return open_database()
        return ViewerDatabase(open_database(), self.viewer, project.id if project else 0)


def admitted() -> Visitor | None:
    """`None` for someone who may see nothing, once the page that says why has been drawn."""
    try:
        rules = required_sign_in()
    except HowoftenError as fault:
        _screen("Sign-in is not set up properly", str(fault))
        return None
    if rules:
        return _signed_in(rules)
    if sign_in.waived or _is_private():
        return Visitor()
    _screen(
        "Sign-in is not set up",
        "Other machines can reach this dashboard, so it shows nothing without sign-in. Whoever "
        f"runs it can set that up in {sign_in.SECRETS}, or keep it to one machine by starting it "
        "with howoften serve. That command can also waive sign-in.",
    )
    return None


def _is_private() -> bool:
    """`howoften serve` checks the settings too, but `streamlit run` or a proxy gets past that."""
    headers, address = st.context.headers, st.get_option("server.address")
    hosts = [address, st.context.ip_address, *st.get_option("server.allowedHosts")]
    return not (
        beyond_loopback(host for host in hosts if isinstance(host, str))
        or beyond_loopback(host_of(headers[name]) for name in ("Host", "Origin") if name in headers)
        or any(name in headers for name in _PROXY_HEADERS)
        # With no address it listens everywhere, and this API's callers come without one.
        or (not address and st.get_option("server.enableAgentApi"))
    )


def _signed_in(rules: SignIn) -> Visitor | None:
    if st.user.get("is_logged_in") is not True:
        screen = _screen("Sign in", "This dashboard is for its team and those they invite.")
        if host_of(st.context.headers.get("Host", "")) == host_of(rules.url):
            screen.button("Sign in", type="primary", on_click=st.login)
        else:
            screen.link_button(md(f"Sign in at {host_of(rules.url)}"), rules.home, type="primary")
        return None
    email = str(st.user.get("email") or "")
    visitor = Visitor() if rules.lists(email) else Visitor(viewer=email)
    if not email:
        reason = "Your sign-in provider gave no e-mail address for this account."
    elif not rules.is_verified(st.user):
        reason = f"Your sign-in provider has not confirmed that {email} is yours."
    elif visitor.viewer and not visitor.projects():
        reason = f"{email} is not on the list. Ask whoever runs this dashboard to add it."
    else:
        st.sidebar.button(
            "Sign out",
            help=md(f"Signed in as {email}"),
            icon=":material/logout:",
            type="tertiary",
            on_click=st.logout,
        )
        return visitor
    _screen("You do not have access", reason).button("Sign out", on_click=st.logout)
    return None


def _screen(title: str, sentence: str) -> DeltaGenerator:
    st.set_page_config(page_title=f"{title} · howoften")
    st.space("large")
    card = st.container(horizontal_alignment="center").container(border=True, width=460)
    card.subheader(title, anchor=False)
    card.markdown(md(sentence))
    return card
