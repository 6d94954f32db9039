"""What an import did, in words."""

from collections.abc import Sequence

from howoften.core.engines import engine_label
from howoften.core.markets import UNKNOWN_MARKET, market_label
from howoften.core.stats.periods import Period
from howoften.dashboard.sentences.words import count, period_text, some_of
from howoften.data.importers.summary import Summary


def import_sentence(summaries: Sequence[Summary], *, dry_run: bool = False) -> str:
    imported = sum(each.imported for each in summaries)
    duplicates = sum(each.duplicates for each in summaries)
    rejected = sum(each.rejected for each in summaries)
    excluded = sum(each.excluded for each in summaries)
    if imported:
        parts = [f"{'Would import' if dry_run else 'Imported'} {count(imported, 'run')}."]
    else:
        parts = ["Nothing new to import."]
    if duplicates:
        parts.append(f"{count(duplicates, 'run')} had been imported before.")
    if rejected:
        parts.append(f"{count(rejected, 'row')} could not be read.")
    if excluded:
        parts.append(f"{count(excluded, 'failed or empty run')} will stay out of the rates.")
    return " ".join(parts)


def contents_sentence(summary: Summary) -> str:
    """The engines, markets and dates as they were read, so that a misreading shows."""
    if not summary.days:
        return "It holds no runs."
    period = Period(min(summary.days), max(summary.days))
    engines = some_of(sorted(map(engine_label, summary.engines)), 5)
    markets = some_of(sorted(map(market_label, summary.markets - {UNKNOWN_MARKET})), 5)
    return f"Answers from {engines}{f' in {markets}' if markets else ''}, {period_text(period)}."


def undo_sentence(removed: int) -> str:
    return f"Removed {count(removed, 'run')}."
