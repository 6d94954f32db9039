"""The themes: a chart of them all, and one of them in detail with a form to change it."""

import streamlit as st

from howoften.core.reading.themes import Theme
from howoften.dashboard.address import change_view
from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.palette import BRAND, QUIET
from howoften.dashboard.sentences import said as words
from howoften.dashboard.sentences.words import dotted, joined, percent, rate_text
from howoften.dashboard.tables.said import THEMES, theme_rows
from howoften.dashboard.views.what_they_say.quotes import read_button, show_quote
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.forms import form, saved
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import download
from howoften.dashboard.widgets.text import refusals, section
from howoften.data.analysis.answers import Which
from howoften.data.analysis.said.sample import run_ids
from howoften.data.analysis.said.summary import Said
from howoften.data.analysis.said.themes import ThemeShare
from howoften.data.store import notes

KEYWORDS_HELP = (
    "Separate them with commas. Plurals, -ed and -ing are found too. End one with \\* for any "
    "ending, or start a phrase with - to rule it out."
)


def reasons_tab(context: Context, found: Said) -> None:
    kept = [each for each in found.themes if not each.suggested]
    if kept:
        _chart(context, found, kept)
    with st.container(horizontal=True, vertical_alignment="center"):
        if context.may_edit:
            _new_theme(context)
            _bring_back(context, found)
        rows = THEMES.keyed(theme_rows(found))
        download(rows, "themes", THEMES, simulated=found.simulated)
    if found.themes:
        section("A closer look")
        _detail(context, found, [*kept, *(each for each in found.themes if each.suggested)])
    suggested = [each for each in found.themes if each.suggested]
    keeping = "Keep those that matter to you." * bool(suggested and context.may_edit)
    section("Suggested themes", joined(words.suggestions_sentence(found), keeping))
    with st.container(gap="xsmall"):
        for share in suggested:
            _suggestion(context, share)


def _bring_back(context: Context, found: Said) -> None:
    hidden = found.theme_list.hidden or found.theme_list.declined
    if hidden and st.button("Bring back hidden themes", type="tertiary"):
        notes.unhide_themes(context.db, context.scope.project_id)
        saved("The hidden themes and suggestions are back.")


def _chart(context: Context, found: Said, shares: list[ThemeShare]) -> None:
    def open_theme(row: int) -> None:
        share = shares[row]
        which = Which(run_ids=run_ids(share.quotes), named=True)
        open_answers(context, _title(found, share), which)

    bars = [
        Bar(
            each.theme.name,
            each.rate,
            BRAND,
            words.rivals_text(each),
            words.STANDING_WORDS[each.standing],
        )
        for each in shares
    ]
    plot(interval_bars(bars), "themes", alt="How often each theme comes up", on_pick=open_theme)


def _detail(context: Context, found: Said, shares: list[ThemeShare]) -> None:
    titles = {each.theme.name: each.theme.name + " (suggested)" * each.suggested for each in shares}
    name = inputs.pick("Theme", "reason", titles, label_visibility="collapsed", width=360)
    share = next(each for each in shares if each.theme.name == name)
    if share.rivals:
        bars = [Bar(found.brand, share.rate, note=words.STANDING_WORDS[share.standing])]
        bars += [Bar(rival, rate, QUIET) for rival, rate in share.rivals.items()]
        plot(interval_bars(bars), "theme_rivals", alt="How often it comes up for each brand")
    with st.container(gap="xxsmall"):
        for quote in share.examples:
            show_quote(quote, words.quote_origin(quote))
        if share.quotes:
            read_button(context, _title(found, share), share.quotes, "theme")
    if context.may_edit:
        others = [each.name for each in found.theme_list.themes if each.name != name]
        with st.expander("Change, merge or hide this theme", icon=":material/edit:"):
            _edit(context, share, others)


def _edit(context: Context, share: ThemeShare, others: list[str]) -> None:
    db, project_id = context.db, context.scope.project_id
    with form(context, f"theme_{share.theme.name}", (share.theme, others)) as edit:
        theme, others = edit.stored
        name, keywords = _fields(theme)
        into = st.selectbox("Merge it into", others, None, placeholder="No other theme")
        if edit.submitted("Keep it" if share.suggested else "Save", type="primary"):
            if into:
                notes.merge_theme(db, project_id, theme.name, keywords, into=into)
            else:
                notes.save_theme(db, project_id, name, keywords, replacing=theme.name)
            change_view(reason=into or " ".join(name.split()))
            saved(f"Merged into “{into}”." if into else f"Saved “{name}”.")
    if st.button("Hide this theme", type="tertiary", icon=":material/visibility_off:"):
        _hide(context, share.theme)


def _new_theme(context: Context) -> None:
    with st.popover("Add a theme", icon=":material/add:"), form(context, "new_theme", None) as new:
        name, keywords = _fields(Theme("", ()))
        if new.submitted("Add it", type="primary"):
            notes.save_theme(context.db, context.scope.project_id, name, keywords or [name])
            change_view(reason=" ".join(name.split()))
            saved(f"Added “{name}”.")


def _fields(theme: Theme) -> tuple[str, list[str]]:
    name = st.text_input("Name", theme.name)
    typed = st.text_area("Keywords", ", ".join(theme.keywords), help=KEYWORDS_HELP)
    return name, notes.split_keywords(typed) if typed.strip() else []


def _suggestion(context: Context, share: ThemeShare) -> None:
    theme, rate, rivals = share.theme, share.rate, share.of_rivals
    with st.container(border=True, gap="xxsmall"):
        row = st.container(horizontal=True, vertical_alignment="center")
        row.markdown(f"**{md(theme.name)}**", width="stretch")
        keep = context.may_edit and row.button("Keep", key=f"keep_{theme.name}", size="small")
        hide = context.may_edit and row.button(
            "Hide", key=f"hide_{theme.name}", size="small", type="tertiary"
        )
        figures = dotted(rate_text(rate), f"rivals {percent(rivals.value)}" if rivals else None)
        for quote in share.examples[:1]:
            show_quote(quote, figures)
        with refusals():
            if keep:
                notes.save_theme(context.db, context.scope.project_id, *theme)
                saved(f"“{theme.name}” is now one of your themes.")
    if hide:
        _hide(context, theme)


def _hide(context: Context, theme: Theme) -> None:
    notes.hide_theme(context.db, context.scope.project_id, theme)
    saved(f"“{theme.name}” is hidden.")


def _title(found: Said, share: ThemeShare) -> str:
    return f"Answers that raise “{share.theme.name}” for {found.brand}"
