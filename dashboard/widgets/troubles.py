"""What is holding collecting or sending up, wherever someone may be waiting for it."""

from collections.abc import Sequence

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.delivery import delivery_warnings
from howoften.data.collect.trouble import Trouble, open_troubles
from howoften.data.monitor.delivery.standing import held_up

SECONDS_TO_REFRESH = 30
UNDELIVERED_SHOWN = 3


def show_troubles(context: Context) -> None:
    """It keeps looking, since a provider's silence changes nothing that would redraw the page."""
    if context.may_edit and context.project:
        st.fragment(_look, run_every=SECONDS_TO_REFRESH)(context)


def _look(context: Context) -> None:
    if troubles := open_troubles(context.db, context.scope.project_id):
        trouble_notes(troubles)
        context.link("tracking", "See Tracking →")


def show_undelivered(context: Context) -> None:
    """Whoever relies on messages takes their absence for good news, and never opens Settings."""
    if context.may_edit and (warnings := delivery_warnings(held_up(context.db))):
        st.warning("\n\n".join(map(md, warnings[:UNDELIVERED_SHOWN])), icon=":material/outbox:")
        context.link("settings", "See Delivery →")


def trouble_notes(troubles: Sequence[Trouble]) -> None:
    """One box for those that need attention, and one for those that will pass."""
    for urgent, box, icon in (True, st.warning, "warning"), (False, st.info, "schedule"):
        told = (each.sentence for each in troubles if each.needs_attention == urgent)
        if sentences := dict.fromkeys(told):
            box("\n\n".join(map(md, sentences)), icon=f":material/{icon}:")
