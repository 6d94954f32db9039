"""The tables of results. Their keys are released as JSON, so none may go."""

from typing import Any

from howoften.core.engines import engine_label
from howoften.core.markets import market_label
from howoften.core.stats.volatility.metrics import METRICS, Metric, Pooled, is_share
from howoften.dashboard.sentences.change import VERDICT_WORDS, still_text
from howoften.dashboard.sentences.competitors import STANDING_WORDS, lead_text, rank_text
from howoften.dashboard.sentences.rates import class_text
from howoften.dashboard.sentences.sources import OWNER_WORDS
from howoften.dashboard.sentences.volatility import METRIC_WORDS, figure_text
from howoften.dashboard.sentences.words import place
from howoften.dashboard.tables.columns import Column, Phrase, Ranged, ResultTable, table_of
from howoften.data.analysis.figures import figure_in
from howoften.data.analysis.sources import Sources


def _names(key: str, heading: str) -> Column:
    return Column(key, heading, "text", ", ".join)


def _difference(prefix: str = "") -> tuple[Column, ...]:
    return (
        Column("difference", "Change (points)", "points"),
        Column(f"{prefix}low", "Change: likely from", "points"),
        Column(f"{prefix}high", "Change: likely to", "points"),
    )


def _verdict(row: Any) -> str:
    if row["verdict"] == "noise" and (still := still_text(row["before_rate"], row["after_rate"])):
        return still
    return "Worth watching" if row["watch"] else VERDICT_WORDS[row["verdict"]]


def _pooled(row: Any) -> str:
    found = figure_in(row | {"n": row["pairs"]}, "value")
    figure = Pooled(**vars(found), runs=row["runs"], sampled=row["sampled"]) if found else None
    return figure_text(row["metric"], figure)


_PLACE = (
    Column("prompt", "Prompt", "long"),
    Column("market", "Market", words=market_label),
    Column("engine", "Engine", words=engine_label),
)
_BRANDED = Column("branded", "Prompt names the brand", "count")
_CELL = (*_PLACE, Column("topic", "Topic"), _BRANDED)
_WHERE = Phrase("Where", lambda row: place(row) + " · names the brand" * bool(row["branded"]))
_NAMED = Ranged("rate", "Named")
_VERDICT = Column("verdict", "Verdict", words=VERDICT_WORDS.get)
_MOVE = (*_difference(), _VERDICT, Column("watch", "Worth watching", "count"))
_SIDES = (
    Ranged("before_rate", "Before", prefix="before_"),
    Ranged("after_rate", "After", prefix="after_"),
)
_OWNER = Column("owner", "Whose", words=OWNER_WORDS.get)
_PAIRED = (Column("pairs", "Pairs", "count"), Column("runs", "Answers", "count"))

CELLS = table_of(
    *_CELL,
    _NAMED,
    Column("mentions", "Answers naming the brand", "count"),
    Column("excluded", "Answers left out", "count"),
    Column("class", "Class", words=str.capitalize),
    Column("probable_class", "Probably", words=str.capitalize),
    Column("probable_chance", "How sure", "share"),
    Column("leans", "Leans", words=str.capitalize),
    Column("more_runs", "More answers to settle", "count"),
    Column("more_days", "More days to settle", "count"),
    brief=("prompt", _WHERE, "rate", Phrase("Class", class_text)),
)
WORKINGS = (
    Column("effective_n", "Effective answers", "number"),
    Column("standard_error", "Standard error (points)", "points"),
    Column("plain_margin", "Plain margin (points)", "points"),
)
CHANGES = table_of(
    *_CELL,
    Column("measured_in", "Measured in"),
    *_MOVE,
    Column("class_before", "Class before", words=str.capitalize),
    Column("class_after", "Class after", words=str.capitalize),
    *(
        column
        for side in ("before", "after")
        for column in (
            Column(f"probable_class_{side}", f"Probably, {side}", words=str.capitalize),
            Column(f"probable_chance_{side}", f"How sure, {side}", "share"),
        )
    ),
    *_SIDES,
    brief=("prompt", _WHERE, "before_rate", "after_rate", Phrase("Verdict", _verdict)),
)
GROUPS = table_of(Column("by", "By"), Column("name", "Name"), _NAMED._replace(prefix="rate_"))
GROUP_CHANGES = GROUPS.plus(*_MOVE, *_SIDES)
TREND = table_of(
    Column("first", "From", "date"),
    Column("last", "To", "date"),
    _NAMED,
    Column("unfinished", "Unfinished", "count"),
    Column("adjusted", "Adjusted for missing answers", "count"),
    Column("new_cells", "All prompts new", "count"),
    Column("events", "Model changes and events", "long"),
)
LEADERBOARD = table_of(
    Column("name", "Brand"),
    _NAMED,
    Ranged("share_of_voice", "Share of voice", prefix="share_of_voice_"),
    Ranged("first_place", "First place", prefix="first_place_"),
    Ranged("mean_rank", "Mean rank", "number", "mean_rank_", rank_text),
    Column("standing", "Our standing", words=lambda name: STANDING_WORDS[name].capitalize()),
    Ranged("lead", "Our lead (points)", "points", "lead_", lead_text),
    Ranged("positive_share", "Positive sentiment", prefix="positive_share_"),
    brief=("name", "rate", "share_of_voice", "first_place", "mean_rank", "standing"),
)
SHORTLISTS = table_of(
    *_PLACE,
    _BRANDED,
    Ranged("consistency", "Overlap"),
    _names("core", "Always listed"),
    _names("tail", "Listed once"),
    brief=("prompt", _WHERE, "consistency", "core", "tail"),
)
OPENINGS = table_of(
    *_PLACE,
    Column("listed", "List you", "count"),
    Column("n", "Answers", "count"),
    _names("loose", "Now held by"),
    Column("loose_places", "Loose places", "number"),
)
MOST_NAMED = table_of(
    Column("name", "Brand"),
    Column("runs", "Answers that list it", "count"),
    Column("n", "Out of", "count"),
    Column("prompts", "Prompts", "count"),
    Column("engines", "Engines", "count"),
)
VOLATILITY = table_of(
    Column("design", "Design"),
    Column("metric", "Metric", "long", lambda key: ": ".join(METRIC_WORDS[key][:2])),
    *Ranged("value", "Value", "number").columns[:3],
    *_PAIRED,
    Column("sampled", "Pairs are a sample", "count"),
    brief=(
        Phrase("Metric", lambda row: METRIC_WORDS[row["metric"]].name),
        "design",
        Phrase("Value", _pooled),
    ),
)
RUNS = table_of(
    Column("day", "Date", "date"),
    Column("time", "Time", "time"),
    *_CELL,
    Column("model", "Model"),
    Column("status", "Status"),
    Column("named", "Named", "count"),
    Column("rank", "Rank", "count"),
    Column("named_source", "Named according to"),
    Column("recommendation", "Recommendation"),
    Column("sentiment", "Sentiment"),
    Column("brands", "Imported brand list", "long"),
    Column("citations", "Citations", "long"),
    Column("answer", "Answer", "long"),
)


def volatility_cells(metrics: tuple[Metric, ...] = METRICS) -> ResultTable:
    names = {metric: METRIC_WORDS[metric].name for metric in metrics}
    return table_of(
        *_PLACE,
        _BRANDED,
        Column("design", "Design"),
        *_PAIRED,
        *(Column(key, name, "share" if is_share(key) else "number") for key, name in names.items()),
        *(Column(f"{key}_pairs", f"{name}: pairs", "count") for key, name in names.items()),
    )


def cited_sources(found: Sources) -> ResultTable:
    return table_of(
        Column("name", found.level.capitalize()),
        _OWNER,
        Column("brand", "Brand"),
        Column("citing", "Answers citing it", "count"),
        Ranged("rate", "Cited in"),
        Column("citing_searched", "Citing it, of those that searched", "count"),
        Column("searched", "Answers that searched", "count"),
        _VERDICT,
        *_difference("difference_"),
        brief=("name", "owner", "rate", "verdict"),
    )


def sites_to_go_after(found: Sources) -> ResultTable:
    return table_of(
        Column("site", "Site"),
        _OWNER,
        Column("gaps", f"Cited when only competitors are named (of {found.gaps or 0:,})", "count"),
        Column("with_us", f"Cited when the brand is named (of {found.named:,})", "count"),
        Column("linked", "More than chance explains", "count"),
        _names("competitors", "Competitors named"),
        Column("prompts", "Prompts", "count"),
        brief=("site", "gaps", "with_us", "linked"),
    )
