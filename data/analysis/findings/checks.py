"""What became of the actions marked as done."""

from dataclasses import dataclass
from datetime import timedelta

from howoften.core.findings.proof import BASELINE_DAYS, LOOKS, Proof, prove
from howoften.core.findings.results import Behind, Row
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.work import Done, work_done

MOST_CHECKED = 20


@dataclass(frozen=True)
class Checked:
    done: Done
    proof: Proof
    rows: tuple[Row, ...]
    """Its prompts and the others, before and since. Empty until the first look."""


def checked_work(db: Database, scope: Scope) -> list[Checked]:
    """The latest first. Filters do not apply: an action is checked as it was marked."""
    with reading(db, scope) as reader:
        return checks(reader)


def checks(reader: Reader) -> list[Checked]:
    session, project, scope = reader.session, reader.project, reader.scope
    work = work_done(session, project.id, reader.brand.name)
    if not (work := work[:MOST_CHECKED]):
        return []
    whole = Scope(project.id, scope.brand)
    span = Reader(session, project, whole).span()
    first, last = work[-1].day - timedelta(BASELINE_DAYS), work[0].day + timedelta(LOOKS[-1])
    wide = Reader(session, project, whole.during(first, last))
    unbranded = ~wide.branded()
    cells, counts = wide.cells[unbranded], wide.counts().of_cells(unbranded)

    found = []
    for done in work:
        aimed = cells["prompt"].isin(done.prompts)
        for column, names in (("engine", done.engines), ("market", done.markets)):
            aimed &= cells[column].isin(names) if names else True
        targeted, latest = aimed.to_numpy(bool), span.last if span else done.day
        proof = prove(
            counts, targeted, done.day, done.picked_on, latest, confidence=reader.confidence
        )
        rows = []
        if proof.lift and proof.periods:
            for whose, change, members in (
                ("Its prompts", proof.lift.targeted, targeted),
                ("The others", proof.lift.untouched, ~targeted),
            ):
                ids = tuple(cells.loc[members, "cell_id"].tolist())
                rows += [
                    Row(f"{whose}, {when}", rate, Behind(period, ids), members is targeted)
                    for when, rate, period in (
                        ("before", change.before, proof.periods.before),
                        ("since", change.after, proof.periods.after),
                    )
                    if rate
                ]
        found.append(Checked(done, proof, tuple(rows)))
    return found
