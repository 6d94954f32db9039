"""Mentions counted by their labels."""

import pandas as pd
from sqlalchemy import func, select
from sqlmodel import col

from howoften.data.analysis.scope import UNTRACKED, Reader
from howoften.data.store.tables import Brand, Mention


def mention_tally(reader: Reader, *columns: str, brand: Brand | None = None) -> pd.DataFrame:
    """Like `Reader.mentions`, but a row may stand for several `runs`."""
    if UNTRACKED in reader.scorer.ids:
        return reader.mentions(*columns, brand=brand).assign(runs=1)
    keys = [getattr(Mention, name) for name in columns]
    whose = col(Mention.brand_id).in_([brand.id] if brand else reader.scorer.ids)
    query = select(*keys, func.count().label("runs")).group_by(*keys)
    return reader.frame(query.where(whose, *reader.where(Mention)))


def commonest(tally: pd.DataFrame, column: str) -> dict[str, int]:
    """The runs with each value, most first."""
    runs = tally.groupby(column)["runs"].sum().sort_values(ascending=False, kind="stable")
    return {str(value): int(count) for value, count in runs.items()}
