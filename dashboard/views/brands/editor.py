"""Adding or editing a brand, with sample matches before anything is saved."""

import streamlit as st

from howoften.core.matching.matcher import BrandSpec
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import markup, md
from howoften.dashboard.sentences.words import count
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.brands import Example, preview
from howoften.data.store import brands
from howoften.data.store.tables import Brand


@st.dialog("Brand", width="medium")
def edit_brand(context: Context, brand: Brand | None) -> None:
    saved = brand or Brand(competitor=bool(context.brands))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", saved.name, placeholder="As answers usually write it")
        competitor = st.toggle("A competitor", saved.competitor)
    spec = BrandSpec(
        name,
        _phrases("Aliases", saved.aliases, "Other names for it, such as an abbreviation"),
        _phrases("Sites", saved.domains, "example.com"),
        _phrases(
            "Excluded phrases", saved.exclude, "Phrases that hold the name but do not mean it"
        ),
    )
    with refusals():
        if name.strip() and context.outline.span:
            _sample_matches(context, spec, brand)
    with refusals(), st.container(horizontal=True):
        if st.button("Save", type="primary"):
            brands.clean_spec(spec)
            if brand:
                brands.edit_brand(
                    context.db, brand.project_id, brand.id, spec, competitor=competitor
                )
            else:
                brands.add_brand(
                    context.db, context.ensure_project().id, spec, competitor=competitor
                )
            st.rerun()
        if brand:
            _merge_or_remove(context, brand)


def _phrases(label: str, saved: list[str], hint: str) -> tuple[str, ...]:
    return tuple(st.multiselect(label, saved, saved, accept_new_options=True, placeholder=hint))


def _sample_matches(context: Context, spec: BrandSpec, brand: Brand | None) -> None:
    found = context.load(preview, spec, brand and brand.id)
    moved = f": {found.gained:,} more and {found.lost:,} fewer than now" * bool(
        brand and found.gained + found.lost
    )
    st.markdown(f"**Matches {found.named:,} of {count(found.sampled, 'sampled answer')}{moved}.**")
    _examples(found.examples)
    if found.lost_examples:
        st.markdown("**No longer matched**")
        _examples(found.lost_examples)


def _examples(examples: list[Example]) -> None:
    lines = [
        f"<li>…{markup(each.before)}<mark>{markup(each.match)}</mark>{markup(each.after)}…</li>"
        for each in examples
    ]
    st.html(f'<div class="answer"><ul>{"".join(lines)}</ul></div>')


def _merge_or_remove(context: Context, brand: Brand) -> None:
    if others := [each.name for each in context.brands if each.id != brand.id]:
        with st.popover("Merge"):
            into = st.selectbox(f"{md(brand.name)} is another name for", others)
            if st.button("Merge them"):
                brands.merge_brand(context.db, brand.project_id, brand.name, into=into)
                st.rerun()
    with st.popover("Stop tracking"):
        st.write("Its thresholds go. Answers and reviews stay, and you can track it again.")
        if st.button(f"Stop tracking {md(brand.name)}"):
            brands.remove_brand(context.db, brand.project_id, brand.id)
            st.rerun()
