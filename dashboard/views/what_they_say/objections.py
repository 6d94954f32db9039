"""What the answers hold against the brand."""

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import said as words
from howoften.dashboard.tables.said import OBJECTIONS, objection_rows
from howoften.dashboard.views.what_they_say.pages import rests_on
from howoften.dashboard.views.what_they_say.quotes import read_button, show_quote
from howoften.dashboard.widgets.forms import saved
from howoften.dashboard.widgets.tables import download, page_of
from howoften.data.analysis.said.objections import Objection
from howoften.data.analysis.said.summary import Said
from howoften.data.store import notes

OBJECTIONS_PER_PAGE = 6


def objections_tab(context: Context, found: Said) -> None:
    st.markdown(md(words.objections_sentence(found)))
    if found.objections:
        cards = st.container(gap="xsmall")
        for each in found.objections[
            page_of(len(found.objections), OBJECTIONS_PER_PAGE, "caveats")
        ]:
            with cards.container(border=True, gap="xxsmall"):
                _card(context, found, each)
        rows = OBJECTIONS.keyed(objection_rows(found))
        download(rows, "objections", OBJECTIONS, simulated=found.simulated)
    if context.may_edit and (dismissed := found.notes.no_objections):
        with st.expander(f"Marked as no objection ({len(dismissed):,})"):
            for caveat, quote in dismissed.items():
                row = st.container(horizontal=True, vertical_alignment="center")
                row.markdown(md(f"“{quote}”"), width="stretch")
                if row.button("Undo", key=f"restore_{caveat}", size="small"):
                    notes.restore_objection(
                        context.db, context.scope.project_id, found.brand, caveat
                    )
                    saved("It counts as an objection again.")


def _card(context: Context, found: Said, objection: Objection) -> None:
    caveat, quote = objection.caveat, objection.quote
    show_quote(quote, words.objection_text(objection))
    with st.container(horizontal=True):
        read_button(context, "Answers that raise this objection", objection.quotes, caveat)
        if context.may_edit and st.button(
            "Not an objection", f"no_{caveat}", icon=":material/close:", type="tertiary"
        ):
            project_id = context.scope.project_id
            notes.dismiss_objection(context.db, project_id, found.brand, caveat, quote.text)
            saved("It and its repeats no longer count.")
    rests_on(context, found, objection.check_key, objection.quotes, name=caveat)
