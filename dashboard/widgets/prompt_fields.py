"""Choosing from the project's prompts, and giving new ones."""

from collections.abc import Collection, Sequence

import pandas as pd
import streamlit as st

from howoften.core.errors import HowoftenError
from howoften.dashboard.context import Context
from howoften.dashboard.widgets.text import refusals
from howoften.data.collect.prompt_list import add_prompts
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.prompt_lists import read_pasted, read_prompt_list
from howoften.data.store.prompts import ListedPrompt
from howoften.data.store.tables import Prompt

ROW_PIXELS = 35


def tick_prompts(
    prompts: Sequence[Prompt],
    key: str,
    ticked: Collection[str] = (),
    *,
    rows_shown: int = 6,
    asked_in: Sequence[str | None] = (),
) -> list[Prompt]:
    """A table with a box on each row, and one in its corner for all. Empty columns are left out."""
    described = {"Topic": [x.topic for x in prompts], "Stage": [x.stage for x in prompts]}
    frame = pd.DataFrame(
        {"Prompt": [each.text for each in prompts]}
        | {
            title: cells
            for title, cells in {**described, "Asked in": asked_in}.items()
            if any(cells)
        }
    )
    first = [row for row, each in enumerate(prompts) if each.text in ticked]
    # Ticks are kept by row, so another list must be another table.
    shown = hash((tuple(each.id for each in prompts), tuple(first)))
    event = st.dataframe(
        frame,
        key=f"{key}_{shown}",
        height=(min(len(frame), rows_shown) + 1) * ROW_PIXELS + 3,
        hide_index=True,
        placeholder="–",
        on_select="rerun",
        selection_mode="multi-row",
        selection_default={"selection": {"rows": first}},
        alt="Prompts, each with a box to tick",
    )
    return [prompts[row] for row in sorted(event.selection.rows)]


def type_prompts(label: str, key: str, height: int) -> list[ListedPrompt]:
    typed = st.text_area(
        label,
        placeholder="What a buyer would ask, without naming a brand:\n"
        "What is the best invoicing tool for freelancers?",
        help="You can paste from a spreadsheet, with a topic and a stage beside each prompt.",
        height=height,
        key=key,
    )
    with refusals():
        return read_pasted(typed)
    return []


def upload_prompts(key: str) -> list[ListedPrompt]:
    file = st.file_uploader(
        "A text file, or a table with a Prompt column and perhaps Topic, Stage and Active",
        type=["txt", "csv", "tsv", "xlsx", "json", "jsonl"],
        key=key,
    )
    with refusals():
        if file:
            if found := read_prompt_list(InputFile.holding(file.name, file.getvalue())):
                return found
            raise HowoftenError(f"{file.name} holds no prompts.")
    return []


def keep_topics(
    context: Context, project_id: int, given: Sequence[ListedPrompt], asked: Sequence[str]
) -> None:
    """A study lists its new prompts by their text alone, so store what else came with them."""
    texts = set(asked)
    if described := [each for each in given if (each.topic or each.stage) and each.text in texts]:
        add_prompts(context.db, project_id, described)
