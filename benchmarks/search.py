"""How long a search of the last 30 days takes, against only reading their text.

    python -m benchmarks.search DATABASE

DATABASE is one that `benchmarks.speed` built, or the URL that it was moved to.
"""

import sys
import timeit
from datetime import timedelta

from sqlalchemy import select
from sqlmodel import col

from howoften.data.analysis.outline import outline
from howoften.data.analysis.scope import Scope, reading
from howoften.data.analysis.search import hits, search
from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project
from howoften.data.store.tables import Answer, Run

SEARCHES = ("the", "nowhere", "easy support price", "größe")


def main(target: str) -> None:
    db = open_database(target)
    everything = Scope(require_project(db).id)
    span = outline(db, everything).span
    assert span is not None
    month = everything.during(span.last - timedelta(29), span.last)

    def only_read() -> None:
        with reading(db, month) as reader:
            reader.frame(select(col(Answer.text)).join(Run).where(*reader.where(Run)))

    bare = min(timeit.repeat(only_read, number=1, repeat=3))
    print("| Search | Answers found | Seconds | Against reading |\n|---|---|---|---|")
    for typed in SEARCHES:

        def first_page(typed: str = typed) -> int:
            found = search(db, month, typed).run_ids
            hits(db, month, typed, found[:10])
            return len(found)

        seconds = min(timeit.repeat(first_page, number=1, repeat=3))
        print(f"| {typed} | {first_page():,} | {seconds:.2f} | {seconds / bare:.1f}× |")


if __name__ == "__main__":
    main(sys.argv[1])
