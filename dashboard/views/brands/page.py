"""The brands that answers are scored for."""

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.words import count, listed
from howoften.dashboard.views.brands.editor import edit_brand
from howoften.dashboard.widgets.suggestions import suggestions
from howoften.dashboard.widgets.text import lead, section
from howoften.dashboard.widgets.upload_brands import brand_list_form
from howoften.data.store.tables import Brand


def show(context: Context) -> None:
    own = [brand.name for brand in context.brands if not brand.competitor]
    rivals = len(context.brands) - len(own)
    tracked = listed(own + [count(rivals, "competitor")] * bool(rivals))
    lead(
        f"You track {tracked}." if tracked else "Add your brand to see how often it is named.",
        "Stored answers are scored again when a brand changes, so it is never too late to add one.",
    )
    if st.button("Add a brand", icon=":material/add:", type="primary"):
        edit_brand(context, None)
    with st.grid(3, border=True):
        for brand in context.brands:
            with st.container(horizontal=True):
                st.markdown(_card(brand), width="stretch")
                if st.button("Edit", key=f"edit_{brand.id}", size="small"):
                    edit_brand(context, brand)
    with st.expander("Import a list of brands", icon=":material/upload_file:"):
        brand_list_form(context)
    if context.brands and context.outline.span:
        section(
            "Also named in the answers",
            "Track a name as a competitor, or dismiss it if it is not one.",
        )
        suggestions(context)


def _card(brand: Brand) -> str:
    role = ":gray-badge[Competitor]" if brand.competitor else ":primary-badge[Yours]"
    facts = {"Also": brand.aliases, "Sites": brand.domains, "Not": brand.exclude}
    lines = [
        f":gray[{label}: {md(', '.join(values))}]" for label, values in facts.items() if values
    ]
    return "  \n".join([f"**{md(brand.name)}** {role}", *lines])
