"""Figures with intervals as the columns of a table, and back."""

from dataclasses import astuple
from typing import Any

import numpy as np
import pandas as pd

from howoften.core.estimates import Estimate
from howoften.core.intervals import Rate


def figure_columns(
    name: str, figure: Rate | Estimate | None, prefix: str | None = None
) -> dict[str, Any]:
    """`name`, and `low`, `high` and `n` after a prefix that is `name_` by default.

    What is not measured is NaN, so that the columns stay numeric.
    """
    values = astuple(figure) if figure else (None, None, None, 0)
    numbers = (np.nan if value is None else value for value in values)
    return dict(zip(_keys(name, prefix), numbers, strict=True))


def estimate_in(row: Any, name: str, prefix: str | None = None) -> Estimate | None:
    value, low, high, n = (None if pd.isna(row[key]) else row[key] for key in _keys(name, prefix))
    return None if value is None else Estimate(value, low, high, int(n or 0))


def _keys(name: str, prefix: str | None) -> list[str]:
    prefix = f"{name}_" if prefix is None else prefix
    return [name, *(prefix + part for part in ("low", "high", "n"))]
