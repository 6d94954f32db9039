"""The answers behind a number."""

from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from howoften.core.reading.scoring import ScoredMention
from howoften.core.records import Correction, LabelSource, RunRecord
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.runs import StoredRun, load_runs


@dataclass(frozen=True)
class Which:
    """Narrows a scope to the runs behind one number. `None` does not narrow."""

    cell_ids: tuple[int, ...] | None = None
    run_ids: tuple[int, ...] | None = None
    named: bool | None = None
    """Whether the scope's brand is named."""
    excluded: bool = False
    """The runs that rates leave out, instead of the usable ones."""


@dataclass(frozen=True)
class ScoredAnswer:
    id: int
    when: datetime | date
    """In the project's time zone."""
    run: RunRecord
    brand: str
    mention: ScoredMention | None
    """Of the scope's brand."""
    own_spans: list[tuple[int, int]]
    """Where the text names the scope's brand."""
    other_spans: list[tuple[int, int]]
    """Where it names other tracked brands."""
    abstained: bool | None
    abstained_source: LabelSource | None

    @property
    def review(self) -> Correction:
        """The review of the scope's brand, which is blank until someone makes one."""
        mine = (each for each in self.run.corrections if each.brand == self.brand)
        return next(mine, Correction(self.brand))


def find_answers(db: Database, scope: Scope, which: Which) -> list[int]:
    """Run ids, newest first."""
    with reading(db, scope) as reader:
        runs = reader.runs("status", usable=False)
        kept = (runs["status"] != "ok") == which.excluded
        if which.cell_ids is not None:
            kept &= runs["cell_id"].isin(which.cell_ids)
        if which.run_ids is not None:
            kept &= runs["run_id"].isin(which.run_ids)
        if which.named is not None:
            naming = reader.mentions("run_id", brand=reader.brand)["run_id"]
            kept &= runs["run_id"].isin(naming) == which.named
        return runs[kept].sort_values(["day", "run_id"], ascending=False)["run_id"].tolist()


def read_answers(db: Database, scope: Scope, ids: tuple[int, ...]) -> list[ScoredAnswer]:
    with reading(db, scope) as reader:
        return [_scored(reader, run) for run in load_runs(reader.session, ids)]


def _scored(reader: Reader, stored: StoredRun) -> ScoredAnswer:
    run, own = stored.record, reader.own
    score = reader.scorer.score(run)
    matches = reader.scorer.matcher.find(run.answer or "", run.prompt)
    when = run.collected_at
    if isinstance(when, datetime):
        when = when.astimezone(ZoneInfo(reader.project.timezone))
    return ScoredAnswer(
        stored.id,
        when,
        run,
        reader.brand.name,
        next((each for each in score.mentions if each.brand == own), None),
        [(each.start, each.end) for each in matches if each.brand == own],
        [(each.start, each.end) for each in matches if each.brand != own],
        score.abstained,
        score.abstained_source,
    )
