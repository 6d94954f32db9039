"""Adding or editing a brand, with sample matches before anything is saved."""

import re
from dataclasses import replace

import streamlit as st

from howoften.core.matching.matcher import BrandSpec
from howoften.dashboard.address import change_view
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import markup, md
from howoften.dashboard.sentences.words import count
from howoften.dashboard.widgets.forms import saved
from howoften.dashboard.widgets.tables import forget_pick, picking_key
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.answers import Which, find_answers
from howoften.data.analysis.brands import Example, preview
from howoften.data.store import brands
from howoften.data.store.tables import Brand


def edit_brand(context: Context, brand: Brand | None) -> None:
    """Each opening has fields of its own, so it starts from what is stored."""
    forget_pick("brand_editor")
    _editor(context, brand, picking_key("brand_editor"))


@st.dialog("Brand", width="medium", on_dismiss="rerun")
def _editor(context: Context, brand: Brand | None, key: str) -> None:
    # Text areas, since a multiselect forgets what was typed in it unless Enter is pressed.
    def lines(label: str, stored: list[str], hint: str) -> str:
        return st.text_area(label, "\n".join(stored), 96, key=f"{key}_{label}", placeholder=hint)

    stored = brand or Brand(competitor=any(not each.competitor for each in context.brands))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Name", stored.name, key=f"{key}_name", placeholder="As answers usually write it"
        )
        competitor = st.toggle("A competitor", stored.competitor, key=f"{key}_competitor")
    with st.container(horizontal=True):
        aliases = lines("Aliases", stored.aliases, "Its other names, one to a line")
        sites = lines("Sites", stored.domains, "example.com")
        exclude = lines("Excluded phrases", stored.exclude, "Phrases that do not mean it")
    spec = BrandSpec(
        name,
        tuple(aliases.splitlines()),
        tuple(re.split(r"[\s,;]+", sites)),
        tuple(exclude.splitlines()),
    )
    # Above the matches, which would move a button just as it is pressed.
    with refusals(), st.container(horizontal=True):
        pressed = st.button("Save", type="primary")
        if brand:
            _merge(context, brand)
            _remove(context, brand)
    if not (pressed or name.strip()):
        return
    with refusals():
        if brand is None:
            brands.refuse_if_tracked(context.brands, name)
        spec = brands.edited_spec(brand, spec) if brand else brands.clean_spec(spec)
        if pressed:
            _save(context, brand, spec, competitor)
        if brand and brand.name in spec.aliases:
            st.caption(md(f"{brand.name} is kept as an alias, so answers that use it still count."))
        if context.outline.span:
            _sample_matches(context, spec, brand)


def _save(context: Context, brand: Brand | None, spec: BrandSpec, competitor: bool) -> None:
    if brand:
        brands.edit_brand(context.db, brand.project_id, brand.id, spec, competitor=competitor)
    else:
        brands.add_new_brand(context.db, context.ensure_project().id, spec, competitor=competitor)
    saved(f"{spec.name} is saved.")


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


def _merge(context: Context, brand: Brand) -> None:
    others = {each.name: each for each in context.brands if each.id != brand.id}
    if not others:
        return
    with st.popover("Merge"):
        into = st.selectbox(f"{md(brand.name)} is another name for", list(others), None)
        if into is None:
            return
        st.markdown(md(_merge_preview(context, *brands.merge_order(brand, others[into]))))
        if st.button("Merge them"):
            kept = brands.merge_brand(context.db, brand.project_id, brand.name, into=into)
            saved(f"Both are now {kept.name}.")


def _merge_preview(context: Context, going: Brand, staying: Brand) -> str:
    theirs, its = (
        context.load(find_answers, Which(named=True), scope=replace(context.scope, brand=each.name))
        for each in (going, staying)
    )
    role = "a competitor" if staying.competitor else "your brand"
    return (
        f"{staying.name} stays, as {role}, and {going.name} becomes its alias. It will be named in "
        f"{count(len({*its, *theirs}), 'answer')}, where it is in {len(its):,} now."
    )


def _remove(context: Context, brand: Brand) -> None:
    with st.popover("Stop tracking"):
        st.write("Its thresholds go. Answers and reviews stay, and you can track it again.")
        if st.button(f"Stop tracking {md(brand.name)}"):
            brands.remove_brand(context.db, brand.project_id, brand.id)
            if context.scope.brand == brand.name:
                change_view(brand=None)
            saved(f"{brand.name} is no longer tracked.")
