"""Ranked sites and the engines' searches as rows."""

import pandas as pd

from howoften.core.engines import engine_label
from howoften.dashboard.sentences.actions import BASIS_WORDS, SITE_KIND_WORDS
from howoften.dashboard.tables.columns import Column, Ranged, table_of
from howoften.data.analysis.figures import figure_columns
from howoften.data.analysis.findings.sites import Searches, Sites

SITES = table_of(
    Column("name", "Site"),
    Column("kind", "Type", words=SITE_KIND_WORDS.__getitem__),
    Column("owner", "Owner"),
    Column("basis", "Type and owner from", words=BASIS_WORDS.__getitem__),
    Column("citing", "Answers citing it", "count"),
    Column("named", "Of those, naming the brand", "count"),
    Ranged("rate", "Cited in, of the answers that searched"),
)
SEARCHES = table_of(
    Column("query", "Search", "long"),
    Column("answers", "Answers", "count"),
    Column("engines", "Engines", words=lambda names: ", ".join(map(engine_label, names))),
    Column("prompts", "Prompts", "long", "; ".join),
)


def site_rows(found: Sites) -> pd.DataFrame:
    return pd.DataFrame(
        {key: getattr(each.site, key) for key in ("name", "kind", "owner", "basis")}
        | {"citing": each.answers, "named": each.named, **figure_columns(each.cited)}
        for each in found.top
    )


def search_rows(found: Searches) -> pd.DataFrame:
    return pd.DataFrame(
        {key: getattr(each, key) for key in ("query", "engines", "prompts")}
        | {"answers": len(each.run_ids)}
        for each in found.searches
    )
