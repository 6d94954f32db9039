"""The table of clients. Its keys are released as JSON, so none may go."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from howoften.core.money import dollars
from howoften.dashboard.sentences.change import VERDICT_WORDS
from howoften.dashboard.sentences.words import likely, percent, points
from howoften.dashboard.tables.columns import Column, Phrase, Ranged, table_of
from howoften.data.analysis.figures import figure_columns, figure_in
from howoften.data.monitor.clients import Client


def _name(row: Any) -> str:
    return str(row["name"]) + " (simulated)" * bool(row["simulated"])


def _named(row: Any) -> str:
    rate = figure_in(row)
    return f"{percent(rate.value)} ({likely(rate.low, rate.high)})" if rate else ""


def _move(row: Any) -> str:
    size = f" {points(row['difference'])}" if row["verdict"] in ("up", "down") else ""
    return VERDICT_WORDS[row["verdict"]] + size


def _spent(row: Any) -> str:
    if pd.isna(row["cap"]):
        return dollars(row["spent"]) * bool(row["spent"])
    return f"{dollars(row['cap_spent'])} of {dollars(row['cap'])}"


CLIENTS = table_of(
    Column("name", "Client"),
    Column("brand", "Brand"),
    Column("simulated", "Simulated", "count"),
    Column("attention", "Needs attention", "count"),
    Ranged("rate", "Named"),
    Column("verdict", "Verdict", words=VERDICT_WORDS.get),
    Column("difference", "Change (points)", "points"),
    Column("difference_low", "Change: likely from", "points"),
    Column("difference_high", "Change: likely to", "points"),
    Column("rival", "Leading rival"),
    Column("rival_rate", "Rival named", "share"),
    Column("alerts", "Alerts", "count"),
    Column("last_run", "Last answer", "date"),
    Column("spent", "Spent in all ($)", "number"),
    Column("cap_spent", "Spent against the cap ($)", "number"),
    Column("cap", "Cap ($)", "number"),
    brief=(
        Phrase("Client", _name),
        Phrase("Named (likely)", _named),
        Phrase("Move", _move),
        "rival",
        "alerts",
        "last_run",
        Phrase("Spent", _spent),
    ),
)


def client_records(clients: Sequence[Client]) -> list[dict[str, Any]]:
    return list(map(_row, clients))


def _row(client: Client) -> dict[str, Any]:
    position = client.position
    change, rival = position.change, position.rival
    return {
        "name": client.project.name,
        "brand": position.brand,
        "simulated": position.simulated,
        "attention": client.needs_attention,
        **figure_columns(position.rate),
        "verdict": change.verdict if change else "insufficient",
        "difference": change and change.difference,
        "difference_low": change and change.low,
        "difference_high": change and change.high,
        "rival": rival and rival.name,
        "rival_rate": rival and rival.named.value,
        "alerts": len(client.alerts),
        "last_run": position.last_day,
        "spent": client.spent,
        "cap_spent": client.cap_spent,
        "cap": client.cap,
    }
