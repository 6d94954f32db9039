"""Alerts, the digest, the monthly report and the test, as letters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta

from howoften.core.stats.periods import Periods, calendar_period
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.compose import compose
from howoften.dashboard.reports.formats import FORMATS
from howoften.dashboard.reports.sections.registry import SECTIONS
from howoften.dashboard.reports.style import saved_style, saved_template
from howoften.dashboard.sentences import clients as words
from howoften.dashboard.sentences.alerts import (
    alert_detail,
    alert_label,
    alert_sentence,
    alert_title,
)
from howoften.dashboard.sentences.delivery import GETS_WHEN, clients_text
from howoften.dashboard.sentences.words import (
    SIMULATED,
    count,
    day_text,
    evidence,
    joined,
    listed,
    percent,
    period_text,
    shorten,
    some_of,
)
from howoften.data.analysis.position import position
from howoften.data.analysis.scope import Scope
from howoften.data.monitor.clients import Client, clients
from howoften.data.monitor.delivery.letters import Attachment, Letter, Part
from howoften.data.monitor.delivery.owed import Owed, month_of, projects_of, seen_by
from howoften.data.store.alerts import all_open_alerts, open_alerts
from howoften.data.store.database import Database
from howoften.data.store.delivery_tables import Destination
from howoften.data.store.tables import Project

LONGEST_SUBJECT = 120


def write(
    db: Database, destination: Destination, due: Sequence[Owed], *, files: bool
) -> Letter | None:
    """One letter for some alerts, or for one of the other kinds."""
    db = seen_by(db, destination)
    projects = {each.id: each for each in projects_of(db, destination)}
    match due[0]:
        case Owed("alert"):
            return _alerts(db, destination, projects, {each.key for each in due})
        case Owed("digest") if destination.client_id in projects:
            return _client_digest(db, destination, projects[destination.client_id])
        case Owed("digest"):
            return _team_digest(db, destination, projects)
        case Owed("report", _, int(project_id)) if project_id in projects:
            return _report(db, destination, projects[project_id], due[0], files)
        case Owed("test"):
            return _test(destination, list(projects.values()), files)
    return None


def _alerts(
    db: Database, destination: Destination, projects: dict[int, Project], ids: set[str]
) -> Letter | None:
    found = {
        project_id: new
        for project_id, alerts in all_open_alerts(db, projects).items()
        if (new := [each for each in alerts if str(each.id) in ids])
    }
    if not found:
        return None
    order = sorted(found, key=lambda key: (found[key][0].simulated, found[key][0].urgency))
    parts = [
        Part(
            "" if destination.client_id or at else projects[key].name,
            [SIMULATED] * alert.simulated * (not at or not found[key][at - 1].simulated)
            + list(filter(None, [alert_sentence(alert), alert_detail(alert)])),
        )
        for key in order
        for at, alert in enumerate(found[key])
    ]
    first, *others = every = [alert for key in order for alert in found[key]]
    names = [projects[key].name for key in order]
    subject = alert_title(first).removesuffix(".")
    if len(order) > 1:
        subject = f"{count(len(every), 'alert')}: {some_of(names)}"
    else:
        more = f" (and {count(len(others), 'more alert')})" * bool(others)
        named = destination.client_id or subject.startswith(names[0])
        subject = subject if named else f"{names[0]}: {subject}"
        if len(subject + more) > LONGEST_SUBJECT:  # A title can quote a long prompt.
            whose = (destination.client_id and first.brand) or names[0]
            subject = f"{whose}: {alert_label(first)}"
        subject += more
    return _letter(destination, subject, parts, all(each.simulated for each in every))


def _team_digest(db: Database, destination: Destination, projects: Iterable[int]) -> Letter | None:
    rows = clients(db, projects)
    if not any(each.position.last_day or each.needs_attention for each in rows):
        return None
    opening = Part("", [joined(words.clients_sentence(rows), words.clients_detail(rows))])
    parts = [opening, *(Part(each.project.name, _team_lines(each)) for each in rows)]
    subject = f"Weekly digest: {words.clients_sentence(rows).removesuffix('.')}"
    return _letter(destination, subject, parts, all(each.position.simulated for each in rows))


def _client_digest(db: Database, destination: Destination, project: Project) -> Letter | None:
    found, alerts = position(db, project.id), open_alerts(db, project.id)
    if not found.rate:
        return None
    # Judged as on their own Overview: how many other clients there are is no concern of theirs.
    alone = Client(project, found, alerts, troubles=[], budgets=[], spent=0, fell=True)
    parts = [Part("", _standing(alone))]
    if alerts:
        parts.append(Part("Open alerts", [alert_sentence(each) for each in alerts]))
    named = f"{found.brand} is named in {percent(found.rate.value)} of AI answers"
    return _letter(destination, f"Weekly digest: {named}", parts, found.simulated)


def _standing(client: Client) -> list[str]:
    found, lines = client.position, [SIMULATED] * client.position.simulated
    if not (found.rate and found.recent):
        return [*lines, f"{words.unmeasured_text(found)}."]
    move, doubt = words.move_words(client)
    rival, standing = words.rival_words(found)
    lines.append(
        joined(
            f"{found.brand} is named in {percent(found.rate.value)} of answers over",
            _aside(period_text(found.recent), evidence(found.rate)),
            _aside(move, doubt),
            _aside(f"Leading rival: {rival}", standing) * bool(rival),
        )
    )
    return lines


def _team_lines(client: Client) -> list[str]:
    lines = _standing(client)
    news = [alert_label(each) for each in client.alerts if not each.needs_attention]
    urgent = [each for each in words.attention_labels(client) if each not in news]
    for heading, labels in ("Needs attention", urgent), ("News", news):
        if labels:
            lines.append(f"{heading}: {_all(labels)}")
    spent, of_what = words.spending_words(client)
    last = client.position.last_day
    upkeep = joined(
        f"Last answer: {day_text(last)}." if last else "",
        _aside(f"Spent {spent}", of_what) * bool(spent),
    )
    return [*lines, upkeep] if upkeep else lines


def _report(
    db: Database, destination: Destination, project: Project, due: Owed, files: bool
) -> Letter:
    month = month_of(due)
    before = calendar_period(month.first - timedelta(1), "month")
    scope = Scope(project.id, first=month.first, last=month.last)
    report = compose(Analyses(db, scope, Periods(before, month), tuple(SECTIONS)))
    summary = report.summary
    opening = [joined(report.opening, summary.lead), summary.footnote] if summary else []
    parts = [Part("", [SIMULATED] * report.simulated + (opening or [report.headline]))]
    for block in summary.blocks if summary else []:
        parts.append(Part(block.heading, [item.text for item in block.items]))
    attachment = None
    if files:
        form = next(each for each in FORMATS if each.extension == destination.report_format)
        template = saved_template(db, project.id)
        style = replace(saved_style(db, project.id), template=template and template.data)
        attachment = Attachment(
            form.file_name(report), form.as_bytes(report, style), form.media_type
        )
    where = "is attached." if files else "is on the dashboard, since this service takes no files."
    parts[0] = Part("", [*parts[0].lines, f"The full report {where}"])
    brand = report.analyses.rates.brand
    whose = brand if destination.client_id or project.name == brand else f"{project.name} ({brand})"
    subject = f"{month.first:%B %Y} report: {whose}"
    return _letter(destination, subject, parts, report.simulated)._replace(attachment=attachment)


def _test(destination: Destination, projects: Sequence[Project], files: bool) -> Letter:
    lines = [
        "This is a test from howoften, which tracks how often AI assistants name a brand.",
        f"From now on you will get {listed(GETS_WHEN[kind] for kind in destination.gets)}, "
        f"for {clients_text(destination, projects)}.",
    ]
    if "report" in destination.gets and not files:
        lines.append("This service takes no files, so the report comes as a summary.")
    return Letter("A test from howoften", [Part("", lines)])


def _letter(destination: Destination, subject: str, parts: list[Part], simulated: bool) -> Letter:
    footer = (
        "Sent by howoften, which tracks how often AI assistants name your brand. "
        "To stop these messages, tell whoever set them up."
        if destination.client_id
        else "Sent by howoften. Change or stop these messages under Settings, Delivery."
    )
    return Letter("[Simulated] " * simulated + shorten(subject, LONGEST_SUBJECT), parts, footer)


def _aside(fact: str, aside: str) -> str:
    return f"{fact} ({aside})." if aside else f"{fact}."


def _all(labels: Sequence[str]) -> str:
    return "; ".join(each.removesuffix(".") for each in labels) + "."
