"""What is holding collecting up, wherever someone may be waiting for answers."""

from collections.abc import Sequence

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.data.collect.trouble import Trouble, open_troubles

SECONDS_TO_REFRESH = 30


def show_troubles(context: Context) -> None:
    """It keeps looking, since a provider's silence changes nothing that would redraw the page."""
    if context.may_edit and context.project:
        st.fragment(_look, run_every=SECONDS_TO_REFRESH)(context)


def _look(context: Context) -> None:
    if troubles := open_troubles(context.db, context.scope.project_id):
        trouble_notes(troubles)
        context.link("tracking", "See Tracking →")


def trouble_notes(troubles: Sequence[Trouble]) -> None:
    """One box for those that need attention, and one for those that will pass."""
    for urgent, box, icon in (True, st.warning, "warning"), (False, st.info, "schedule"):
        told = (each.sentence for each in troubles if each.needs_attention == urgent)
        if sentences := dict.fromkeys(told):
            box("\n\n".join(map(md, sentences)), icon=f":material/{icon}:")
