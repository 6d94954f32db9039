"""What needs attention now, and what would have in the past."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from howoften.api.flags import BrandName, Flag, ProjectName
from howoften.api.result import Result, Rows
from howoften.api.selection import select
from howoften.core.alerts.results import Alert
from howoften.core.errors import HowoftenError
from howoften.dashboard.sentences import alerts as words
from howoften.dashboard.tables.alerts import ALERTS, alert_rows
from howoften.data.analysis import alerts as analysis
from howoften.data.monitor.checks import alerts_are_on, current_alerts
from howoften.data.store.alerts import dismiss_alerts, switch_alerts


def alerts(
    brand: BrandName = None,
    *,
    replay: Annotated[
        bool, Flag("--replay", "List what would have been raised, day by day. Saves nothing.")
    ] = False,
    dismiss: Annotated[
        Sequence[int] | int | None, Flag("--dismiss ID", "Close this alert first.")
    ] = None,
    on: Annotated[bool | None, Flag("--on/--off", "Turn the project's alerts on or off.")] = None,
    project: ProjectName = None,
) -> Result:
    """Check for alerts, and list those that are open."""
    db, scope = select(project, brand)
    ids = _ids(dismiss)
    if replay and (ids or on is not None):
        raise HowoftenError("A replay saves nothing, so dismiss or switch alerts without it.")
    if ids:
        dismiss_alerts(db, scope.project_id, ids)
    if on is not None:
        switch_alerts(db, scope.project_id, on=on)
    on = alerts_are_on(db, scope.project_id)
    if replay:
        past = analysis.replay(db, scope)
        return _result(words.replay_sentence(past), past.alerts, past.simulated, on)
    found = current_alerts(db, scope) if on else []
    summary = words.alerts_sentence(found, dismissed=len(ids)) if on else words.ARE_OFF
    return _result(summary, found, any(alert.simulated for alert in found), on)


def _ids(given: Sequence[int | str] | int | str | None) -> set[int]:
    typed = [given] if isinstance(given, int | str) else given or []
    try:
        return {int(str(each).removeprefix("#")) for each in typed}
    except ValueError:
        raise HowoftenError("Name an alert by its number in the list, such as 12.") from None


def _result(summary: str, found: Sequence[Alert], simulated: bool, on: bool) -> Result:
    rows = Rows(ALERTS, alert_rows(found))
    return Result(summary, *_lines(found), simulated=simulated, on=on, alerts=rows)


def _lines(found: Sequence[Alert]) -> Iterator[str]:
    for alert in found:
        number = f"#{alert.id} " if alert.id else ""
        yield from ("", f"{number}{words.KIND_WORDS[alert.kind]}. {words.dates_text(alert)}.")
        texts = words.alert_sentence(alert), words.alert_detail(alert)
        yield from (f"  {text}" for text in texts if text)
