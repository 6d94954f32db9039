"""Dropping in a list of brands."""

import pandas as pd
import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md, printable
from howoften.dashboard.sentences.imports import brands_sentence
from howoften.dashboard.sentences.words import count
from howoften.dashboard.widgets.tables import forget_pick, picking_key
from howoften.dashboard.widgets.text import refusals
from howoften.data.importers.brand_lists import BrandList, read_brands, track
from howoften.data.importers.formats.opening import EXTENSIONS
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.reading import Choices

_ROLES = {True: "Competitor", False: "Yours", None: None}


def brand_list_form(context: Context) -> None:
    name = f"brand_list_{context.scope.project_id}"
    upload = st.file_uploader(
        "A list of brands: a name a row, with any aliases, domains and role (own or competitor)",
        type=list(EXTENSIONS),
        key=picking_key(name),
    )
    if upload is None:
        return
    with refusals():
        listed = read_brands(InputFile.holding(upload.name, upload.getvalue()), Choices())
        trial = track(
            context.db, context.project.id if context.project else None, listed, dry_run=True
        )
        show_brand_list(listed._replace(notices=trial.notices))
        st.markdown(md(brands_sentence(trial, dry_run=True)))
        if st.button(
            "Import the brands", type="primary", disabled=not (trial.added or trial.updated)
        ):
            project = context.ensure_project()
            done = track(context.db, project.id, listed, dry_run=False)
            forget_pick(name)
            st.toast(brands_sentence(done))
            st.rerun()


def show_brand_list(listed: BrandList) -> None:
    st.caption(f"A list of {count(len(listed.brands), 'brand')}.")
    rows = (
        {
            "Brand": printable(spec.name),
            "Role": _ROLES[competitor],
            "Also called": printable(", ".join(spec.aliases)) or None,
            "Sites": ", ".join(spec.domains) or None,
            "Not when": printable(", ".join(spec.exclude)) or None,
        }
        for spec, competitor in listed.brands
    )
    shown = pd.DataFrame(rows).dropna(axis="columns", how="all")
    st.dataframe(shown, hide_index=True, placeholder="–", height=min(len(shown), 6) * 35 + 38)
    for text in listed.notices:
        st.caption(f":material/info: {md(text)}")
