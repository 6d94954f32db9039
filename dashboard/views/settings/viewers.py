"""Inviting a client to look at their own project, and ending that."""

from urllib.parse import urlencode

import streamlit as st

from howoften.core.errors import HowoftenError
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.words import count, day_text, listed
from howoften.dashboard.sign_in import SECRETS, SignIn, required_sign_in
from howoften.dashboard.view import View
from howoften.dashboard.widgets.forms import form, saved
from howoften.dashboard.widgets.text import section
from howoften.data.store.tables import Project
from howoften.data.store.viewers import Viewer, addresses_in, invite, list_viewers, remove_viewer


def viewers_section(context: Context, project: Project) -> None:
    rules, viewers = required_sign_in(), list_viewers(context.db, project.id)
    section(
        "Viewers",
        "A viewer reads this project's results and downloads its reports. They see no other "
        "project, no costs, keys or notes, and can change nothing.",
    )
    if rules is None:
        st.warning(
            "Sign-in is not in use, so an invitation would mean nothing: whoever can open this "
            f"dashboard sees and changes every project. Set it up in {SECRETS} first.",
            icon=":material/lock_open:",
        )
    for viewer in viewers:
        _row(context, rules, viewer)
    if rules is None:
        return
    _invitation(context, rules, project)
    if viewers:
        st.caption("No e-mail is sent. Give them this link, where they sign in with that address.")
        address = View(project=project.name, project_id=project.id).address
        st.code(f"{rules.home}/?{urlencode(address, doseq=True)}", language=None, wrap_lines=True)


def _row(context: Context, rules: SignIn | None, viewer: Viewer) -> None:
    said = f"**{md(viewer.email)}** :gray[invited {day_text(viewer.invited_at.date())}]"
    if rules and rules.lists(viewer.email):
        said += " :orange-badge[On the team's list, so sees and changes every project]"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(said, width="stretch")
        if st.button("Remove", f"remove_viewer_{viewer.project_id}_{viewer.email}", size="small"):
            remove_viewer(context.db, viewer.project_id, viewer.email)
            saved(f"{viewer.email} is no longer a viewer.")


def _invitation(context: Context, rules: SignIn, project: Project) -> None:
    # Each invitation gets a fresh form, so a refusal keeps what was typed and a success clears it.
    round_ = st.session_state.get("invitations", 0)
    with form(context, f"invite_{round_}", None) as inviting:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input(
                "E-mail addresses", placeholder="kim@client.example, lee@client.example"
            )
            pressed = inviting.submitted("Invite", type="primary")
        if pressed:
            emails = addresses_in(typed)
            if team := list(filter(rules.lists, emails)):
                raise HowoftenError(
                    f"The team's list in {SECRETS} lets {listed(team)} see and change every "
                    "project, and an invitation cannot narrow that. Nobody was invited."
                )
            invite(context.db, project.id, emails)
            st.session_state["invitations"] = round_ + 1
            who = emails[0] if len(emails) == 1 else count(len(emails), "person", "people")
            saved(f"{who} can now look at “{project.name}”.")
