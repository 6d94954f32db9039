"""Lists of prompts: those for a study, and those that word the ids in files of answers."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from howoften.core.errors import HowoftenError
from howoften.core.formula_guard import from_text
from howoften.core.records import no_progress
from howoften.data.importers.fields import USUAL_NAMES, name_key
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.decoding import DAMAGED, detect_encoding, is_damaged
from howoften.data.importers.formats.json_rows import NoRows, read_document
from howoften.data.importers.formats.opening import blaming, open_table
from howoften.data.importers.formats.table import InputFile, RowError, Table, too_long
from howoften.data.importers.mapping import values
from howoften.data.importers.mapping.by_content.contents import Column, is_question
from howoften.data.importers.mapping.by_content.field_map import map_fields
from howoften.data.importers.mapping.columns import FieldMap
from howoften.data.importers.reading import Choices
from howoften.data.store.prompts import ListedPrompt, Wording, merged, tidy

_SAID = ("answer", "brands", "brand", "named")
_HEADINGS = (*USUAL_NAMES["prompt"], "prompts", "questions", "text")
_TOPICS = (*USUAL_NAMES["topic"], "topics", "group")
_STAGES = ("stage", "buyingstage", "buyerstage", "funnelstage", "journeystage", "funnel", "phase")
_ACTIVE = ("active", "isactive", "enabled", "status")
_RETIRED = ("retired", "inactive", "archived", "paused", "disabled")
_Line = tuple[int, ListedPrompt | RowError]


def read_prompt_list(file: InputFile) -> list[ListedPrompt]:
    """A text file's lines, or a CSV, Excel or JSON table's prompt, topic, stage and active."""
    with blaming(file):
        limits.check_list(file.size, "prompts")
        prompts = []
        for number, prompt in _lines(file) if file.name.lower().endswith(".txt") else _cells(file):
            if isinstance(prompt, RowError):
                raise HowoftenError(f"row {number} cannot be read, as {prompt}.")
            prompts.append(prompt)
        return merged(prompts)


def read_pasted(text: str) -> list[ListedPrompt]:
    """A prompt a line. Cells from a spreadsheet are its prompt, topic and stage, or as headed."""
    lines = [line for line in text.splitlines() if line.strip()]
    if not any("\t" in line.strip() for line in lines):
        headed = bool(lines) and name_key(lines[0]) in (
            "prompt",
            "prompts",
            "question",
            "questions",
        )
        return merged(map(ListedPrompt, lines[headed:]))
    if any(_header_score(line.split("\t")) for line in lines[:3]):
        return read_prompt_list(InputFile.holding("pasted.tsv", text.encode(errors="replace")))
    rows = [line.split("\t") for line in lines]
    # Without headings, the prompts are the wordiest column, and one of numbers is no topic.
    columns = [
        each for each in zip_longest(*rows, fillvalue="") if re.search(r"[^\W\d]", "".join(each))
    ]
    if not columns:
        return []
    prompts = max(columns, key=lambda column: len("".join(column)))
    others = [column for column in columns if column is not prompts][:2]
    return merged(map(ListedPrompt, prompts, *others))


def wording_in(file: InputFile, table: Table, fields: FieldMap, choices: Choices) -> Wording | None:
    """The wording of each prompt id, if that is all that the table holds."""
    texts = fields.column("prompt")
    said = any(name in fields.columns for name in _SAID)
    said |= any(choices.chosen.get(name) in table.columns for name in _SAID)
    of_runs = ("engine" in fields) + ("collected_at" in fields)
    if not texts or said or of_runs == 2 or file.size > limits.LIST_BYTES:
        return None
    if not (ids := fields.column("prompt_id") or fields.column("run_id") or _ids(table, texts)):
        return None
    if of_runs and len((codes := Column.of(table, ids)).distinct) < len(codes.cells):
        return None  # Answers, in a column that was not recognised.
    prompts: dict[str, str] = {}
    topics: dict[str, str] = {}
    with blaming(file):
        for number, row in table.read(no_progress):
            if isinstance(row, RowError):
                raise HowoftenError(f"row {number} cannot be read, as {row}.")
            code, text = values.code(row.get(ids)), tidy(values.text(row.get(texts)))
            if len(text) > limits.PROMPT_CHARACTERS:
                raise too_long(f"prompt in row {number}", text, limits.PROMPT_CHARACTERS)
            if not code or not text:
                continue
            if prompts.setdefault(code, text) != text:
                raise HowoftenError(f"row {number} gives “{code[:60]}” a second wording.")
            if topic := tidy(values.text(fields.value(row, "topic"))):
                topics[code] = topic
    return Wording(prompts, topics) if prompts else None


def _ids(table: Table, texts: str) -> str | None:
    """The first column that gives each row a code of its own."""
    for column in (Column.of(table, name) for name in table.columns if name != texts):
        looks = (
            column.called("id code key slug no nr number")
            or column.share(lambda cell: re.fullmatch(r"[A-Za-z]+[_-]?\d+", str(cell))) == 1
        )
        if looks and column.codes and len(column.distinct) == len(column.cells):
            return column.name
    return None


def _lines(file: InputFile) -> Iterator[_Line]:
    with detect_encoding(file).open(file) as lines:
        for number, line in enumerate(lines, 1):
            yield number, DAMAGED if is_damaged(line) else ListedPrompt(line)


def _cells(file: InputFile) -> Iterator[_Line]:
    try:
        table = open_table(file, _header_score)
    except NoRows:
        yield from enumerate(
            map(ListedPrompt, _texts_in(read_document(file, detect_encoding(file)))), 1
        )
        return
    columns = {name_key(column): column for column in table.columns}
    named, topics, stages, actives = (
        next((columns[name] for name in names if name in columns), None)
        for names in (_HEADINGS, _TOPICS, _STAGES, _ACTIVE)
    )
    column = map_fields(table, {}, {}).column("prompt") or named
    if column is None:
        raise HowoftenError('it has no column called "prompt". Add one, or use a .txt file.')
    if named is None and is_question(column):  # It has no header.
        if len(table.columns) > 1 and not all(table.sampled(each) for each in table.columns):
            yield from _lines(file)
            return
        yield 1, ListedPrompt(column)
    for number, row in table.read(no_progress):
        if isinstance(row, RowError):
            yield number, row
            continue
        topic, stage = (name and from_text(values.text(row.get(name))) for name in (topics, stages))
        active = not (actives and _says_retired(row.get(actives)))
        cell = row.get(column)
        for text in _texts_in(cell) if isinstance(cell, list) else [values.text(cell)]:
            yield number, ListedPrompt(from_text(text), topic, stage, active)


def _says_retired(cell: object) -> bool:
    if values.reads(values.boolean, cell):
        return values.boolean(cell) is False
    return values.text(cell).casefold() in _RETIRED


def _texts_in(value: object) -> Iterator[str]:
    """JSON that is a list of texts, or an object of such lists or of texts by id."""
    if isinstance(value, dict):
        named = [item for key, item in value.items() if name_key(key) in _HEADINGS]
        lists = [item for item in value.values() if isinstance(item, list | dict)]
        value = named or lists or list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _texts_in(item)
    elif isinstance(value, str):
        yield value


def _header_score(cells: Iterable[object]) -> int:
    return 2 * any(name_key(str(cell)) in _HEADINGS for cell in cells)
