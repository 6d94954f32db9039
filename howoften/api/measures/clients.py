"""Every client side by side."""

from typing import Annotated

from howoften.api.flags import Busy
from howoften.api.result import Result, Rows
from howoften.core.records import Progress
from howoften.dashboard.sentences import clients as words
from howoften.dashboard.sentences.words import joined
from howoften.dashboard.tables.clients import CLIENTS, client_records
from howoften.data.monitor import clients as monitor
from howoften.data.monitor.checks import check_changed
from howoften.data.store.database import database_to_read
from howoften.data.store.projects import no_database


def clients(*, progress: Annotated[Progress | None, Busy("Updating")] = None) -> Result:
    """Each project's rate, move, alerts and spending, those that need attention first."""
    db = database_to_read()
    check_changed(db)
    found = monitor.clients(db, progress=progress)
    reasons = (
        f"{words.client_name(each)}: {words.attention_text(each)}"
        for each in found
        if each.needs_attention
    )
    return Result(
        no_database(db) or joined(words.clients_sentence(found), words.clients_detail(found)),
        *reasons,
        simulated=bool(found) and all(each.position.simulated for each in found),
        projects=Rows(CLIENTS, client_records(found)),
    )
