"""The tables of brands, plans and studies. Their keys are released as JSON."""

from typing import Any

from howoften.core.engines import engine_label
from howoften.core.money import dollars
from howoften.dashboard.sentences.collection import STANDINGS, failure_text
from howoften.dashboard.sentences.plans import money, unit_price
from howoften.dashboard.tables.columns import Column, Phrase, table_of


def _minute(moment: Any) -> str:
    return f"{moment:%Y-%m-%d %H:%M}"


def _spent(row: Any) -> str:
    when = " this month" if row["monthly"] else ""
    return f"{dollars(row['cap_spent'])} of {dollars(row['cap'])}{when}"


_ENGINE = Column("engine", "Engine", words=engine_label)
_RUNS = Column("runs", "Answers", "count")

SUGGESTIONS = table_of(
    Column("name", "Name"),
    _RUNS,
    Column("domain", "Site"),
    Column("products", "Also as", words=", ".join),
    Column("merge_into", "May be the same as"),
    brief=("name", "runs", "domain", "merge_into"),
)
ENGINE_COSTS = table_of(
    _ENGINE,
    _RUNS,
    Column("price", "Price of one", words=unit_price, missing="unknown"),
    Column("price_dated", "Priced on"),
    Column("cost", "Cost", words=money, missing="unknown"),
    brief=("engine", "runs", "price", "price_dated", "cost"),
)
STUDIES = table_of(
    Column("name", "Study"),
    *(
        Column(key, key.replace("_", " ").capitalize())
        for key in (
            *("state", "design", "engines", "markets", "total_runs", "collected", "failed"),
            *("pending", "skipped", "spent", "possibly_billed", "reserved", "cap"),
            *("monthly", "cap_spent"),
        )
    ),
    Column("next_run", "Next due (UTC)", words=_minute),
    Column("problems", "Problems", words=" ".join),
    Column("troubles", "Trouble", words=lambda found: ", ".join(each["kind"] for each in found)),
    brief=(
        "name",
        Phrase("State", lambda row: " ".join([STANDINGS[row["state"]], *row["problems"]])),
        Phrase("Collected", lambda row: f"{row['collected']:,} of {row['total_runs']:,}"),
        "failed",
        Phrase("Spent", _spent),
        "next_run",
    ),
)
PROMPT_LIST = table_of(
    Column("prompt", "Prompt", "long"),
    Column("topic", "Topic"),
    Column("stage", "Stage"),
    Column("active", "Active"),
    Column("studies", "Asked by", words=", ".join),
    brief=("prompt", "topic", "stage", "active", "studies"),
)
STUDY_CHANGES = table_of(
    *(
        Column(key, key.replace("_", " ").capitalize())
        for key in ("name", "cost_before", "cost", "monthly_cost", "planned", "withdrawn")
    )
)
CAUSE = Phrase("Cause", lambda row: failure_text(row["cause"], row["unknown"]))
FAILURES = table_of(
    Column("study", "Study"),
    _ENGINE,
    Column("cause", "Cause", "long"),
    _RUNS,
    Column("unknown", "Possibly billed"),
    brief=("study", "engine", "runs", CAUSE),
)
