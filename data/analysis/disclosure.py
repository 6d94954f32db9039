"""How a scope's answers were collected and labelled, for a report's method section."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sqlalchemy import func, select
from sqlmodel import col

from howoften.core.engines import NOT_FORCED, UNFORCED
from howoften.core.stats.periods import Period
from howoften.data.analysis.queries.mention_tally import commonest, mention_tally
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.analysis.timeline import models_by_day
from howoften.data.store.database import Database
from howoften.data.store.tables import Answer, Review, Run


@dataclass(frozen=True)
class EngineUse:
    models: list[str]
    """Its model labels, in order of first use."""
    conditions: dict[str, list[str]]
    """The values recorded for `surface`, `search` and so on."""


@dataclass(frozen=True)
class Disclosure:
    engines: dict[str, EngineUse]
    markets: list[str]
    span: Period | None
    days: int
    """Days with usable runs."""
    runs_a_day: tuple[int, int]
    """The fewest and most usable runs of one cell on a day when it had any."""
    designs: list[str]
    """Those that the runs state."""
    with_text: int
    without_text: int
    label_sources: dict[str, list[str]]
    """Where the brand's `named`, `recommendation` and `sentiment` came from, commonest first."""
    reviewed: int
    """Usable runs in which the brand has a review."""
    aliases: list[str]
    timezone: str


def disclosure(db: Database, scope: Scope) -> Disclosure:
    with reading(db, scope) as reader:
        usable = *reader.where(Run), col(Run.status) == "ok"
        cells = reader.cells.iloc[pd.unique(np.concatenate([reader.usable[0], reader.unusable[0]]))]
        counts, models = reader.counts_of(*reader.usable), models_by_day(reader)
        daily = counts.runs[counts.runs > 0].tolist()
        keys = col(Run.design), col(Run.has_text)
        kinds = reader.session.execute(select(*keys, func.count()).where(*usable).group_by(*keys))
        designs, by_text = set(), [0, 0]
        for design, has_text, runs in kinds:
            designs.add(design)
            by_text[has_text] += runs
        columns = "named_source", "recommendation_source", "sentiment_source"
        labels = mention_tally(reader.thinned, *columns, brand=reader.brand)
        reviews = select(func.count()).select_from(Review).join(Run)
        mine = col(Review.brand) == reader.brand.name
        conditions = _conditions(reader.thinned)
        return Disclosure(
            engines={
                engine: EngineUse(
                    list(dict.fromkeys(model for its, _, model, _ in models if its == engine)),
                    conditions[engine],
                )
                for engine in sorted(cells["engine"].unique())
            },
            markets=sorted(cells["market"].unique()),
            span=reader.span(),
            days=len(counts.days),
            runs_a_day=(min(daily, default=0), max(daily, default=0)),
            designs=sorted(filter(None, designs)),
            with_text=by_text[True],
            without_text=by_text[False],
            label_sources={
                column.removesuffix("_source"): list(commonest(labels, column))
                for column in columns
            },
            reviewed=reader.session.scalar(reviews.where(mine, *usable)) or 0,
            aliases=list(reader.brand.aliases),
            timezone=reader.project.timezone,
        )


def _conditions(reader: Reader) -> defaultdict[str, dict[str, list[str]]]:
    """Read from one run for each cell and set of conditions."""
    examples = (
        select(func.min(Run.id))
        .where(*reader.where(Run), col(Run.conditions_hash).is_not(None))
        .group_by(col(Run.cell_id), col(Run.conditions_hash))
    )
    query = select(col(Run.cell_id), col(Answer.conditions)).join(Answer)
    engines = dict(zip(reader.cells["cell_id"], reader.cells["engine"], strict=True))
    found = defaultdict[str, dict[str, list[str]]](dict)
    for cell_id, conditions in reader.session.execute(
        query.where(col(Run.id).in_(examples.correlate(None))).order_by(col(Run.id))
    ):
        for name, value in (conditions or {}).items():
            values = found[engines[cell_id]].setdefault(name, [])
            if (engines[cell_id], name, value) == (UNFORCED, "search", False):
                value = NOT_FORCED
            text = ("on" if value else "off") if isinstance(value, bool) else str(value)
            if value is not None and text not in values:
                values.append(text)
    return found
