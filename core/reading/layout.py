"""An answer's layout: its headings, list items, table rows and paragraphs, and what holds what."""

import re
from functools import lru_cache, partial
from typing import Literal, NamedTuple

Kind = Literal["heading", "item", "header", "row", "paragraph", "reference"]
Span = tuple[int, int]

# Some engines break the line on both sides of each cited phrase, in the middle of a sentence.
_SAME_BLOCK = r"""(?:
    (?<=[^ \n|][ ])\n(?![ \t]*+(?:[-*+•#|]|\d{1,3}[.)])[ #]|\n|\*\*)
  | \n(?=[,.;)]|[ ](?![-*+•][ ]|\d{1,3}[.)][ ]|[ |#]|\n\n))
  | (?<=\n[ ])\n(?=\w)
  | (?<![|\r])\n(?=[ ]\|)
)"""
_REST = rf"[^\n]*+(?:{_SAME_BLOCK}[^\n]*+)*+"
_BLOCK = re.compile(
    rf"""^[ \t>]*+(?:
        (?P<rule>(?:[-*_=][ ]?){{3,}}+\r?$)
      | [-*+•◦▪●–][ \t]++(?P<bullet>{_REST})
      | \d{{1,3}}[.)][ \t]++(?P<numbered>{_REST})
      | \#{{1,6}}[ \t]++(?P<hashes>[^\n]*+)
      | (?P<header>\|[^\n]*+)\n[ \t]*+\|?[ :]*+-[-|: ]*+\r?$
      | (?P<row>\|{_REST})
      | (?P<bold>(?:[^\w\s*]{{1,3}}[ ])?\*\*[^*\n]{{1,120}}+\*\*(?:[ ]\([^()\n]{{1,60}}\))?:?)
        (?:[ ]{{2,}}+)?\r?$
      | (?P<note>\[\^?\d{{1,3}}\]:?[ ][^\n]*+)
      | (?P<code>```(?s:.*?)(?:```|\Z))
      | (?P<text>\S{_REST})
    )""",
    re.MULTILINE | re.VERBOSE,
)
_LIST_FOLLOWS = re.compile(r"\s{1,4}(?:[-*+•◦▪●–][ \t]|\d{1,3}[.)] |\||\[\d|https?:)")
_REFERENCES = re.compile(
    r"(?i)\W{0,6}(?:sources?|references|citations|further reading|quellen|fuentes|fonti|fontes"
    r"|bronnen|kilder|k[aä]llor|r[eé]f[eé]rences|referencias|[zź]r[oó]d[lł]a|источники|参考资料|出典)"
    r"\W{0,6}"
)
_SIDE = re.compile(
    r"(?i)\W{0,6}(?:(?:key|main|the) )?(?:pros|cons|strengths|weaknesses|(?:dis)?advantages"
    r"|downsides|drawbacks|limitations|features)\W{0,6}"
)
_LABEL = re.compile(
    r"[^\w\s*\[]{0,3} ?(?:\*\*(?P<bold>[^*\n]{1,100}?)(?:[:：]\*\*|\*\*[:：])"
    r"|[*_]?(?P<plain>[^\W\d][^:：.!?*_|\n]{0,48}+)[*_]?[:：][*_]?(?!\S))"
)
_LEAD = re.compile(
    r"[^\w\s*\[]{0,3} ?(?:\*\*(?:\d{1,3}[.)] )?(?P<bold>[^*\n]{1,100}?):?\*\*"
    r"|(?:\d{1,3}[.)] )?(?P<plain>[^:：(—–|\n]{1,60}?)(?= ?[:：(—–]| - |\.? *+\r?$))"
)
_CELL = re.compile(r"\|\s*+((?:[^|\\]++|\\.?)*+)")
_TITLE_LENGTH = 80

# A block holds those after it that rank higher. `#` to `######` rank 1 to 6.
_BOLD, _TITLE, _PARAGRAPH, _NUMBERED, _SIDE_TITLE, _BULLET = 7, 8, 9, 10, 11, 12
_INDENT = 3


class Block(NamedTuple):
    """A line of the answer, or several where one sentence was broken across them."""

    kind: Kind
    """A `header` is a table's first row, and a `reference` is an entry in a list of sources."""
    line: int
    """Where its line starts."""
    start: int
    """Where its words start, after any indent, bullet, number or `#`."""
    end: int
    depth: int
    """A heading has 1 to 6 for its `#`s, 7 if bold and 8 if plain. An item has its indent."""
    numbered: bool
    parent: int
    """The position of the block that it stands under, or -1. A row stands under its header."""


_block = partial(tuple.__new__, Block)  # Twice as fast as `Block(...)`, and every import runs it.


class Layout:
    """The blocks of one text, in order, at its offsets. Code and ruled lines are left out.

    >>> layout = layout_of("## Norvik\\n- **Cons:** slow\\n\\nSources:\\n1. guide.example")
    >>> [(block.kind, block.parent) for block in layout.blocks]
    [('heading', -1), ('item', 0), ('heading', -1), ('reference', 2)]
    >>> layout.label(layout.blocks[1])
    'Cons'
    """

    __slots__ = ("blocks", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks = _blocks(text)

    def words(self, block: Block) -> str:
        return self.text[block.start : block.end].strip()

    def label(self, block: Block) -> str:
        """The words before a colon that opens the block, such as "Cons", or a heading's words."""
        if found := _LABEL.match(self.text, block.start, block.end):
            return (found["bold"] or found["plain"]).strip()
        return self.words(block).strip("*_:# ") if block.kind == "heading" else ""

    def lead(self, block: Block) -> Span | None:
        """What the block opens with: its bold words, or those before a colon, dash or bracket."""
        found = _LEAD.match(self.text, block.start, block.end)
        return found.span(found.lastindex or 0) if found else None

    def cells(self, row: Block) -> list[Span]:
        """The cells of a row or header, from the left. A column is a position in this list."""
        spans = [cell.span(1) for cell in _CELL.finditer(self.text, row.start, row.end)]
        if spans and spans[-1][0] == spans[-1][1]:
            spans.pop()
        return [(start, start + len(self.text[start:end].rstrip())) for start, end in spans]

    def references(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "reference"]


@lru_cache(maxsize=2)  # Several readers ask about the text in hand.
def layout_of(text: str) -> Layout:
    return Layout(text)


def _blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    ranks, holders = [0], [-1]
    sources = -2
    kind: Kind
    for found in _BLOCK.finditer(text):
        form = found.lastgroup or ""
        line = found.start()
        start, end = found.span(form)
        depth, numbered = 0, False
        if form == "bullet" or form == "numbered":
            kind, numbered = "item", form == "numbered"
            if text[line] in " \t":
                marks = text[line:start].expandtabs(4)
                depth = len(marks) - len(marks.lstrip())
            rank = (_NUMBERED if numbered else _BULLET) + depth // 2 * _INDENT
        elif form == "text" and (
            end - start >= _TITLE_LENGTH or text[end - 1] == "." or not _is_title(text, start, end)
        ):
            kind, rank = "paragraph", _PARAGRAPH
            if ranks[-1] > _PARAGRAPH:
                rank = _rank_after_list(text, blocks[-1], line, start, ranks[-1])
        elif form == "row" or form == "header":
            kind, rank = ("row", _BULLET + 1) if form == "row" else ("header", _BULLET)
        elif form == "note":
            kind, rank = "reference", _BULLET
        elif form == "rule":
            del ranks[1:], holders[1:]
            continue
        elif form == "code":
            continue
        else:
            kind = "heading"
            depth = {"bold": _BOLD, "text": _TITLE}.get(form) or text.count("#", line, start)
            rank = depth
            numbered = text[start : start + 6].lstrip("*")[:1].isdigit()
            if _REFERENCES.fullmatch(text, start, end):
                rank, sources = min(rank, ranks[1] if ranks[1:] else rank), len(blocks)
            elif form != "hashes":
                rank = _rank_of_title(text, line, start, end, depth)
        while ranks[-1] >= rank:
            del ranks[-1], holders[-1]
        if holders[-1] == sources and (kind == "item" or "http" in text[start:end]):
            kind = "reference"
        ranks.append(rank)
        blocks.append(_block((kind, line, start, end, depth, numbered, holders[-1])))
        holders.append(len(blocks) - 1)
    return blocks


def _is_title(text: str, start: int, end: int) -> bool:
    """A short plain line, without a full stop, that a list follows."""
    words = text[start:end].rstrip()
    if words.endswith((".", ")", "]", "。", "!")):
        return False
    if _SIDE.fullmatch(words) or _REFERENCES.fullmatch(words):
        return True
    return ". " not in words and bool(_LIST_FOLLOWS.match(text, end))


def _rank_of_title(text: str, line: int, start: int, end: int, depth: int) -> int:
    """A title such as "Cons" is part of the option above it, and so is any that is indented."""
    if start - line >= 2:
        return _SIDE_TITLE + (start - line) // 2 * _INDENT
    if _SIDE.fullmatch(text, start, end):
        return _SIDE_TITLE
    return _TITLE if text.endswith((":", ":**"), start, end) else depth


def _rank_after_list(text: str, last: Block, line: int, start: int, last_rank: int) -> int:
    """Text goes on with an item if it is indented, follows at once, or the item is a bare title."""
    if start - line >= 2:
        return _NUMBERED + (start - line) // 2 * _INDENT
    follows = text.count("\n", last.end, line) == 1
    if last.kind == "paragraph":
        return last_rank if follows else _PARAGRAPH
    bare = last.numbered and last.end - last.start < _TITLE_LENGTH and text[last.end - 1] == "*"
    if last.kind == "heading" or bare or (follows and last.kind == "item"):
        return last_rank + 1
    return _PARAGRAPH
