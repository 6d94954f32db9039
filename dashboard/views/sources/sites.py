"""Sites among the answers that searched, and saying what each is and whose."""

import streamlit as st

from howoften.core.findings.sites import SITE_KINDS, SiteProfile
from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.actions import BASIS_WORDS, SITE_KIND_WORDS, site_text
from howoften.dashboard.sentences.sites import naming_text
from howoften.dashboard.sentences.words import rate_text
from howoften.dashboard.tables.sites import SITES, site_rows
from howoften.dashboard.views.sources.lists import OWNER_MARKS, SOURCES_PER_PAGE
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.findings.cards import open_behind
from howoften.dashboard.widgets.forms import form, saved
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import download, page_of
from howoften.data.analysis.findings.sites import Sites
from howoften.data.store.work import LONGEST_OWNER, set_site


def site_bars(context: Context, found: Sites) -> None:
    chart = st.container()
    shown = found.top[page_of(len(found.top), SOURCES_PER_PAGE, "sources")]
    bars = [
        Bar(
            each.site.name,
            each.cited,
            OWNER_MARKS[
                "own" if each.site.ours else "competitor" if each.site.rivals else "third_party"
            ],
            site_text(each.site) + " (a guess)" * (each.site.basis == "guess"),
            naming_text(found, each),
        )
        for each in shown
    ]

    def open_site(row: int) -> None:
        site = shown[row]
        open_behind(context, f"Answers that cite {site.site.name}", site.behind)

    with chart:
        plot(interval_bars(bars), "sources", alt="How often each site is cited", on_pick=open_site)
    download(site_rows(found), "sites", SITES, simulated=found.simulated)


def kind_bars(context: Context, found: Sites) -> None:
    kinds = sorted(found.by_kind, key=lambda kind: -found.by_kind[kind].value)

    def open_kind(row: int) -> None:
        kind = kinds[row]
        title = f"Answers that cite a site of this type: {SITE_KIND_WORDS[kind].lower()}"
        open_behind(context, title, found.behind_kind[kind], rate_text(found.by_kind[kind]))

    st.markdown("**By type**, among the answers that searched. One answer can cite several.")
    bars = [Bar(SITE_KIND_WORDS[kind], found.by_kind[kind]) for kind in kinds]
    plot(interval_bars(bars), "site_kinds", alt="Citations by type of site", on_pick=open_kind)


def site_editor(context: Context, sites: dict[str, SiteProfile]) -> None:
    with st.container(border=True):
        st.markdown(
            "**Correct a site’s type or owner.** You are never told to get listed on a rival’s "
            "site, a brand’s own or a reference work."
        )
        name = inputs.pick("Site", "site", {name: name for name in sites})
        brands = [each.name for each in context.brands]
        with form(context, f"site_{name}", (sites[name], brands)) as editing:
            site, brands = editing.stored
            owners = list(dict.fromkeys(filter(None, [site.owner, *brands])))
            with st.container(horizontal=True, vertical_alignment="bottom"):
                kind = st.selectbox(
                    "Type",
                    SITE_KINDS,
                    SITE_KINDS.index(site.kind),
                    SITE_KIND_WORDS.__getitem__,
                )
                owner = st.selectbox(
                    "Owner",
                    ["", *owners],
                    int(bool(site.owner)),
                    lambda each: each or "Nobody in particular",
                    accept_new_options=True,
                    help=f"Choose a brand, or type any name of up to {LONGEST_OWNER} characters.",
                )
                if editing.submitted("Save site", type="primary"):
                    set_site(context.db, context.scope.project_id, site.name, kind, owner)
                    saved(f"Saved {site.name}.")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(md(f"{BASIS_WORDS[site.basis]}."), width="content")
            if site.basis == "user" and st.button("Go back to the suggestion", type="tertiary"):
                set_site(context.db, context.scope.project_id, site.name, None)
                saved(f"{site.name} is as suggested again.")
