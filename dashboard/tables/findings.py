"""Findings, actions, finished work, sites and searches as rows."""

from typing import Any

from howoften.core.findings.moves import Move
from howoften.core.findings.results import Finding
from howoften.dashboard.sentences.actions import (
    action_evidence,
    action_title,
    proof_detail,
    proof_text,
)
from howoften.dashboard.sentences.findings import finding_detail, finding_sentence, why_sentences
from howoften.dashboard.tables.columns import Column, table_of
from howoften.data.analysis.figures import figure_columns
from howoften.data.analysis.findings.sites import Searches, Sites
from howoften.data.analysis.findings.summary import Findings

_PROMPTS = Column("prompts", "Prompts", "long", "; ".join)

FINDINGS = table_of(
    Column("kind", "Kind"),
    Column("subject", "Subject"),
    Column("sentence", "Finding", "long"),
    Column("detail", "Figures", "long"),
    Column("tone", "Win or risk"),
    Column("stake", "Points at stake", "points"),
    Column("why", "What went with it", "long", " ".join),
)
ACTIONS = table_of(
    Column("kind", "Kind"),
    Column("title", "Action", "long"),
    Column("target", "Page or site"),
    _PROMPTS,
    Column("evidence", "Evidence", "long"),
    Column("gain", "Points that it could add", "points"),
)
DONE = table_of(
    Column("title", "Action", "long"),
    Column("day", "Done on", "date"),
    _PROMPTS,
    Column("state", "State"),
    Column("result", "Result", "long"),
    Column("detail", "Figures", "long"),
    Column("days_left", "Days left", "count"),
    Column("effect", "Effect", "points"),
    Column("low", "Likely from", "points"),
    Column("high", "Likely to", "points"),
)


def finding_rows(found: Findings) -> list[dict[str, Any]]:
    """`FINDINGS`, and each chart's `rows` besides."""
    return [
        {
            "kind": each.kind,
            "subject": each.subject,
            "sentence": finding_sentence(each),
            "detail": finding_detail(each),
            "tone": each.tone,
            "stake": each.stake,
            "why": _why(each),
            "rows": [{"label": row.label, **figure_columns(row.rate)} for row in each.rows],
        }
        for each in found.findings
    ]


def _why(finding: Finding) -> list[str]:
    return why_sentences(finding) if isinstance(finding, Move) else []


def action_rows(found: Findings) -> list[dict[str, Any]]:
    return [
        {
            "kind": each.kind,
            "title": action_title(each),
            "target": each.target,
            "prompts": list(each.prompts),
            "evidence": action_evidence(each),
            "gain": each.gain,
        }
        for each in found.actions
    ]


def done_rows(found: Findings) -> list[dict[str, Any]]:
    return [
        {
            "title": each.done.title,
            "day": each.done.day,
            "prompts": list(each.done.prompts),
            "result": proof_text(each.proof),
            "detail": proof_detail(each),
            **{
                key: getattr(each.proof, key)
                for key in ("state", "days_left", "effect", "low", "high")
            },
        }
        for each in found.done
    ]


def site_rows(found: Sites) -> list[dict[str, Any]]:
    return [
        {
            "name": each.site.name,
            "type": each.site.kind,
            "owner": each.site.owner,
            "suggested": each.site.basis != "user",
            "open": each.site.open,
            **figure_columns(each.cited),
        }
        for each in found.top
    ]


def search_rows(found: Searches, top: int) -> list[dict[str, Any]]:
    return [
        {"query": each.query, "answers": len(each.run_ids), "engines": each.engines}
        for each in found.searches[:top]
    ]
