"""Thresholds that the latest answers have passed."""

from collections.abc import Sequence

import streamlit as st

from howoften.core.alerts.results import Alert, Breach
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.thresholds import STATE_WORDS, check_sentence, follow_up
from howoften.data.analysis.scope import Scope
from howoften.data.analysis.thresholds import Check, check_thresholds


def show_breaches(context: Context, alerts: Sequence[Alert] = ()) -> None:
    """Those that none of `alerts` tells of. Without thresholds, it reads no runs."""
    told = [alert.facts for alert in alerts if isinstance(alert.facts, Breach)]
    passed = [
        check
        for check in load_checks(context)
        if check.state in ("breached", "maybe") and _limit(check) not in map(_limit, told)
    ]
    for check in passed:
        show_check(check)
    if passed:
        context.link("volatility", "See what keeps moving")


def _limit(each: Check | Breach) -> tuple[str, ...]:
    return each.brand, each.metric, each.design, each.direction


def load_checks(context: Context) -> list[Check]:
    """None for a viewer: a threshold's owner and consequence are the team's own business."""
    if not context.may_edit:
        return []
    return context.load(check_thresholds, scope=Scope(context.scope.project_id))


def show_check(check: Check) -> None:
    alert, icon = {
        "breached": (st.warning, "notification_important"),
        "maybe": (st.info, "help"),
        "within": (st.success, "check"),
        "not_measured": (st.info, "hourglass_empty"),
    }[check.state]
    alert(
        f"**{STATE_WORDS[check.state]}.** {md(check_sentence(check))}  \n{md(follow_up(check))}",
        icon=f":material/{icon}:",
    )
