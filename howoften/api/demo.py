"""The simulated demo."""

from typing import Annotated

from howoften.api.flags import Busy, Flag
from howoften.api.result import Result
from howoften.core.records import Progress
from howoften.core.simulated.demo import BRAND
from howoften.data.analysis.scope import Scope, reading
from howoften.data.demo import load_demo, load_demos
from howoften.data.store.database import open_database


def demo(
    *,
    project: Annotated[
        str | None, Flag("--project NAME", "Make only the large client, here. Default: demo.")
    ] = None,
    progress: Annotated[Progress | None, Busy("Simulating")] = None,
) -> Result:
    """Make a large and a small client, with simulated answers about invented brands."""
    db = open_database()
    made, *small = [load_demo(db, project, progress)] if project else load_demos(db, progress)
    with reading(db, Scope(made.id)) as reader:
        runs = reader.run_count
    return Result(
        f'The project "{made.name}" holds {runs:,} answers about the invented brand {BRAND}. '
        + "".join(f'"{each.name}" is a small local firm. ' for each in small)
        + "Run howoften to see it.",
        project=made.name,
        projects=[each.name for each in (made, *small)],
        brand=BRAND,
        runs=runs,
        simulated=True,
    )
