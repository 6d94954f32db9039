"""What an import did, in words."""

from collections.abc import Sequence

from howoften.core.engines import engine_label
from howoften.core.markets import UNKNOWN_MARKET, market_label
from howoften.core.stats.periods import Period
from howoften.dashboard.sentences.words import count, joined, period_text, some_of
from howoften.data.importers.brand_lists import Tracked
from howoften.data.importers.importing import Outcome
from howoften.data.importers.summary import Summary


def import_sentence(outcome: Outcome, *, dry_run: bool = False) -> str:
    summaries = outcome.summaries
    if not summaries:
        return joined(*list_sentences(outcome, dry_run=dry_run).values())
    imported = sum(each.imported for each in summaries)
    duplicates = sum(each.duplicates for each in summaries)
    excluded = sum(each.excluded for each in summaries)
    projects = {each.project for each in summaries if each.project and each.imported}
    if imported:
        into = f" into {count(len(projects), 'project')}" * bool(projects)
        parts = [f"{'Would import' if dry_run else 'Imported'} {count(imported, 'answer')}{into}."]
    else:
        parts = ["Nothing new to import."]
    if duplicates:
        parts.append(f"{count(duplicates, 'answer')} had been imported before.")
    if outcome.rejected:
        parts.append(f"{count(outcome.rejected, 'row')} could not be read.")
    if excluded:
        parts.append(f"{count(excluded, 'failed or empty answer')} will stay out of the rates.")
    return " ".join(parts)


def list_sentences(outcome: Outcome, *, dry_run: bool = False) -> dict[str, str]:
    """What each list of prompts or brands did, by its file."""
    said = {
        file: brands_sentence(each, dry_run=dry_run) for file, each in outcome.brand_lists.items()
    }
    for file, (listed, stored) in outcome.prompt_lists.items():
        now = f" {count(stored, 'stored id')} {'would get' if dry_run else 'got'} its wording."
        later = " It is kept for answers imported later." * (not outcome.summaries and not dry_run)
        now = now.replace("its", "their") if stored > 1 else now * stored
        said[file] = f"Read the wording of {count(listed, 'prompt')}.{now}{later}"
    return said


def brands_sentence(done: Tracked, *, dry_run: bool = False) -> str:
    add, update = ("Would add", "Would update") if dry_run else ("Added", "Updated")
    return joined(
        f"{add} {count(len(done.added), 'brand')}." * bool(done.added),
        f"{update} {count(len(done.updated), 'brand')}." * bool(done.updated),
        f"{count(len(done.unchanged), 'brand')} needed no change." * bool(done.unchanged),
    )


def passed_over_sentence(files: Sequence[str]) -> str:
    return f"Passed over, as they hold no answers: {some_of(list(files), 5)}."


def summary_title(summary: Summary) -> str:
    into = f" → {summary.project} ({count(summary.imported, 'answer')})" if summary.project else ""
    return summary.file + into


def contents_sentence(summary: Summary) -> str:
    """The engines, markets and dates as they were read, so that a misreading shows."""
    if not summary.days:
        return "It holds no answers."
    period = Period(min(summary.days), max(summary.days))
    engines = some_of(sorted(map(engine_label, summary.engines)), 5)
    markets = some_of(sorted(map(market_label, summary.markets - {UNKNOWN_MARKET})), 5)
    return f"Answers from {engines}{f' in {markets}' if markets else ''}, {period_text(period)}."
