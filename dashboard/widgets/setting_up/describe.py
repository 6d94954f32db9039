"""The first step: the brand, its site, what it sells, to whom and where."""

from contextlib import suppress

import streamlit as st

from howoften.core.errors import HowoftenError
from howoften.core.proposing.business import Business
from howoften.dashboard.address import switch_project
from howoften.dashboard.context import Context
from howoften.dashboard.sentences import first_run as say
from howoften.dashboard.widgets.business_fields import ask_trade, ask_writer, described
from howoften.dashboard.widgets.forms import form
from howoften.data.collect.prompt_writing import Proposed, own_spec, propose
from howoften.data.store import projects
from howoften.data.store.first_run import Row, change_first_run, first_run
from howoften.data.store.prompts import active_prompts, tidy
from howoften.data.store.scoring import spec_of
from howoften.data.store.tables import Project

LONGEST_BRAND = 100
"""It names the project too."""


def describe(context: Context, project: Project | None) -> None:
    """Without a project, one is made and named after the brand."""
    state = first_run(context.db, project.id if project else None)
    brands = context.brands if project else []
    own = next((each for each in brands if not each.competitor), None)
    with form(context, "describe" if project else "describe_new", state.business) as asking:
        known = asking.stored
        brand, site = (own.name, "".join(own.domains[:1])) if own else ("", "")
        left, right = st.columns(2)
        brand = left.text_input(
            "Brand", known.brand if known else brand, LONGEST_BRAND, placeholder="Norvik"
        )
        site = right.text_input(
            "Its site",
            known.site if known else site,
            placeholder="norvik.com (optional)",
            help="Only to recognise it among the sources that answers cite. It is never visited.",
        )
        typed = ask_trade(known)
        by_model, language = ask_writer(known)
        if not asking.submitted("Propose prompts", type="primary"):
            return
        if not tidy(brand):
            raise HowoftenError("Give the brand's name, as an assistant would write it.")
        business = described(known, **typed, brand=tidy(brand), site=tidy(site), language=language)
        own_spec(business)
        if not project and (taken := projects.find_project(context.db, business.brand)):
            raise HowoftenError(f"There is already a project “{taken.name}”. It is in the sidebar.")
        if business == known and state.rows and by_model != state.by_templates:
            proposed = None  # Nothing has changed, so the edits stay and nothing is paid again.
        else:
            with st.spinner("Writing prompts…"):
                proposed = propose(business, list(map(spec_of, brands)), by_model=by_model)
        project = _named(context, project, business, known)
        if proposed:
            keep_proposals(context, project.id, business, proposed)
        change_first_run(context.db, project.id, step="prompts")
        switch_project(project)
        context.open("overview")


def keep_proposals(
    context: Context, project_id: int, business: Business, proposed: Proposed
) -> None:
    """They replace the earlier ones. What the user has listed, written or reworded stays."""
    state = first_run(context.db, project_id)
    texts = tuple(each.prompt for each in proposed.drafts)
    listed = [Row(True, x.text, x.topic, x.stage) for x in active_prompts(context.db, project_id)]
    written = [row for row in state.rows or listed if row.prompt not in (*state.proposed, *texts)]
    change_first_run(
        context.db,
        project_id,
        business=business,
        rows=(*written, *(Row(True, *each) for each in proposed.drafts)),
        proposed=texts,
        source=say.source_sentence(proposed),
        warning=say.proposal_warning(proposed, business),
        by_templates=not proposed.model,
    )


def _named(
    context: Context, project: Project | None, business: Business, known: Business | None
) -> Project:
    """A project that was named after the brand follows it when its spelling is corrected."""
    if project is None:
        project = projects.ensure_project(context.db, business.brand)
        with suppress(HowoftenError):  # A zone that only the browser knows.
            projects.update_settings(context.db, project.id, timezone=st.context.timezone or "UTC")
    elif known and project.name == known.brand != business.brand:
        projects.rename_project(context.db, project.id, business.brand)
    return project
