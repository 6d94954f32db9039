"""Commands that are not simply one function of the API."""

from typing import Annotated

import howoften
from howoften.api.flags import AsJson, Flag, ProjectName, StudyName
from howoften.api.result import Result
from howoften.core.errors import HowoftenError


def imports(
    *,
    undo: Annotated[int | None, Flag("--undo ID", "Remove the runs that it added.")] = None,
    project: ProjectName = None,
) -> Result:
    """List past imports, or undo one."""
    if undo is None:
        return howoften.imports(project=project)
    return howoften.undo_import(undo, project=project)


def pause_study(name: StudyName, *, project: ProjectName = None) -> Result:
    """Send nothing new. Answers already paid for are still fetched."""
    return howoften.control_study(name, "pause", project=project)


def resume_study(
    name: StudyName,
    *,
    cap: Annotated[float | None, Flag("--cap USD", "A new cap.")] = None,
    project: ProjectName = None,
) -> Result:
    """Go on after a pause, a run of failures or, with --cap, the old cap."""
    return howoften.control_study(name, "resume", cap=cap, project=project)


def cancel_study(name: StudyName, *, project: ProjectName = None) -> Result:
    """Drop the runs that have not been sent. Collected answers stay."""
    return howoften.control_study(name, "cancel", project=project)


def retry_study(
    name: StudyName,
    *,
    unknown: Annotated[
        bool, Flag("--unknown", "Also lost replies, which may be paid twice.")
    ] = False,
    project: ProjectName = None,
) -> Result:
    """Plan failed runs again."""
    return howoften.control_study(name, "retry", unknown=unknown, project=project)


def collect(
    *,
    due: Annotated[bool, Flag("--due", "Collect what is due, then stop.")] = False,
    wait: Annotated[bool, Flag("--wait", "Stop only when every due run has ended.")] = False,
    forever: Annotated[bool, Flag("--forever", "Keep collecting until stopped.")] = False,
    project: Annotated[str | None, Flag("--project NAME", "Default: every project.")] = None,
    as_json: AsJson = False,
) -> Result | None:
    """Send due runs and store their answers. Safe beside a dashboard or other collectors."""
    if due == forever or (forever and (wait or as_json)):
        raise HowoftenError("Give --due to collect what is due now, or --forever on its own.")
    if due:
        return howoften.collect(wait=wait, project=project)
    from howoften.api.collection import collect_forever

    collect_forever(project)
    return None
