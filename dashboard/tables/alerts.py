"""Alerts as rows. Their keys are released as JSON."""

from collections.abc import Iterable
from typing import Any

from howoften.core.alerts.results import Alert
from howoften.core.engines import engine_label
from howoften.dashboard.sentences.alerts import KIND_WORDS, alert_detail, alert_sentence
from howoften.dashboard.tables.columns import Column, table_of

ALERTS = table_of(
    Column("id", "Id"),
    Column("raised", "Raised", "date"),
    Column("kind", "Kind", words=KIND_WORDS.get),
    Column("brand", "Brand"),
    Column("engine", "Engine", words=engine_label),
    Column("sentence", "Alert", "long"),
    Column("detail", "Detail", "long"),
    Column("ended", "Ended", "date"),
)


def alert_rows(alerts: Iterable[Alert]) -> list[dict[str, Any]]:
    return [
        {
            "id": alert.id,
            "raised": alert.raised,
            "kind": alert.kind,
            "brand": alert.brand,
            "engine": alert.engine,
            "sentence": alert_sentence(alert),
            "detail": alert_detail(alert),
            "ended": alert.ended,
        }
        for alert in alerts
    ]
