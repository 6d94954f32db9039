"""Chat logs: messages with a role and a content, paired into prompts and answers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from howoften.core.records import Progress
from howoften.data.importers.fields import field_of, name_key
from howoften.data.importers.formats.table import Row, RowError, Rows, Table, first_rows, is_blank

_ROLE_KEYS = ("role", "from", "sender", "author", "speaker", "type")
_CONTENT_KEYS = ("content", "text", "parts", "value", "message")
_ASKING = {"user", "human"}
_ANSWERING = {"assistant", "model", "ai", "bot", "gpt"}
_ANOTHER_ANSWER = ("engine", "model", "repeat")
"""Where one of these changes, a message answers the question again, and does not go on."""
_ROLES = _ASKING | _ANSWERING | {"system", "developer", "tool"}


def is_message(item: Any) -> bool:
    return isinstance(item, dict) and _message(item) is not None


def is_conversation(items: Iterable[Any]) -> bool:
    roles = {found[0] for item in items if isinstance(item, dict) and (found := _message(item))}
    return bool(roles & _ASKING and roles & _ANSWERING)


def turns(messages: Iterable[Any]) -> list[Row]:
    """A row for each question with its answer."""
    rows = ((0, each) for each in messages if isinstance(each, dict))
    return [row for _, row in _paired(rows) if isinstance(row, dict)]


def messages_as_turns(table: Table) -> Table:
    """A table with a row for each message as one with a row for each answer; others as they are."""
    if not is_conversation(table.sample[:20]):
        return table

    def read(progress: Progress) -> Rows:
        return _paired(table.read(progress))

    sample = first_rows(read)
    columns = list(dict.fromkeys(name for row in sample for name in row))
    return replace(
        table, columns=columns, read=read, sample=sample, rectangular=False, reshaped=True
    )


def text_of(content: Any) -> str:
    """The text of a message, which providers split into blocks."""
    if isinstance(content, dict):
        if content.get("thought") or "tool" in str(content.get("type")):
            return ""
        return text_of(next((content[key] for key in _CONTENT_KEYS if key in content), None))
    if isinstance(content, list):
        return "".join(map(text_of, content))
    return content if isinstance(content, str) else ""


def links_of(content: Any) -> list[Any]:
    """The citations attached to a message's blocks."""
    blocks = (
        [each for each in content if isinstance(each, dict)] if isinstance(content, list) else []
    )
    notes = (block.get("annotations") or block.get("citations") for block in blocks)
    return [link for links in notes if isinstance(links, list) for link in links]


def _message(row: Row) -> tuple[str, Any, Row] | None:
    """The role, the content and the other values."""
    names = {name_key(name): name for name in row}
    content = next((names[key] for key in _CONTENT_KEYS if key in names), None)
    for key in (names[key] for key in _ROLE_KEYS if content and key in names):
        role = row[key].get("role") if isinstance(row[key], dict) else row[key]
        if isinstance(role, str) and (role := role.strip().lower()) in _ROLES:
            others = {name: value for name, value in row.items() if name not in (key, content)}
            return role, row[content or ""], others
    return None


def _paired(rows: Iterable[tuple[int, Row | RowError]]) -> Iterator[tuple[int, Row | RowError]]:
    asked: Row = {}
    turn: Row = {}
    at = 0
    for number, row in rows:
        if isinstance(row, RowError):
            # It may have been a question, whose answer must not go to the one before.
            yield from [(at, turn)] * bool(turn.get("answer"))
            asked, turn = {}, {}
            yield number, row
            continue
        role, content, others = _message(row) or ("", None, {})
        text = text_of(content)
        if role in _ASKING and text:
            yield from [(at, turn)] * bool(turn)
            asked, at = others | {"prompt": text}, number
            turn = dict(asked)
        elif role in _ANSWERING:
            if turn.get("answer") and any(
                field_of(name) in _ANOTHER_ANSWER and turn.get(name) != value
                for name, value in others.items()
            ):
                yield at, turn
                turn = dict(asked)
            turn |= {name: value for name, value in others.items() if not is_blank(value)}
            turn["answer"], at = "\n\n".join(filter(None, (turn.get("answer"), text))), number
            if links := links_of(content):
                turn["annotations"] = links
    yield from [(at, turn)] * bool(turn)
