"""A note's structure: its masked lines, and the tree of blocks that markdown-it finds in them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property

from markdown_it.token import Token
from markdown_it.utils import EnvType

from drillbook.model import limits
from drillbook.model.problems import Refused
from drillbook.notes.markdown.admonition import with_callouts
from drillbook.notes.markdown.block import Block
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.logseq import without_properties
from drillbook.notes.markdown.markdown import parser
from drillbook.notes.markdown.outline import Outline
from drillbook.notes.markdown.spans import BOOKKEEPING, Masked, unquote

_KINDS = {
    "paragraph_open": "paragraph",
    "heading_open": "heading",
    "blockquote_open": "quote",
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "list_item_open": "item",
    "table_open": "table",
    "span": "fence",
    "code_block": "code",
    "html_block": "html",
    "hr": "rule",
    "footnote_definition": "footnote",
}


class Document:
    """A "row" is an index into `lines`, where a formula or a fence of many lines is one mask."""

    def __init__(self, text: str, numbers: Sequence[int] | None = None) -> None:
        self.masked = without_properties(mask(*with_callouts(text, numbers)))
        self.lines = self.masked.lines
        self.has_bookkeeping = any(span.kind in BOOKKEEPING for span in self.masked.spans)
        env: EnvType = {"spans": self.masked.spans}
        tokens: list[Token] = []
        parser().block.parse("\n".join(self.lines) + "\n", parser(), env, tokens)
        self.references: dict[str, object] = env.get("references", {})
        self.root = _tree(tokens, self.masked)
        self.blocks = list(self.root.walk())
        self.headings = [block for block in self.root.children if block.kind == "heading"]
        self._heading_starts = [heading.start for heading in self.headings]
        self._outline = Outline(self.headings)

    def headings_above(self, row: int) -> tuple[Block, ...]:
        """The headings of the sections that hold this row, the outermost first."""
        return self._outline.above(row)

    def section_end(self, heading: Block) -> int:
        """The row after the last of a heading's section."""
        places = range(bisect_right(self._heading_starts, heading.start), len(self.headings))
        later = map(self.headings.__getitem__, places)
        return next((other.start for other in later if other.level <= heading.level), len(self.lines))

    def number(self, row: int) -> int:
        """The line of the file on which a row begins."""
        return self.masked.numbers[min(row, len(self.lines) - 1)] if self.lines else 1

    def row_at(self, line: int) -> int:
        """The row that holds this line of the file or, if the line is in a comment, the row above."""
        return max(0, bisect_right(self.masked.numbers, line) - 1)

    def rows_of(self, first_line: int, last_line: int) -> range:
        """The rows that begin on these lines of the file. A comment has none."""
        return range(bisect_left(self.masked.numbers, first_line), bisect_right(self.masked.numbers, last_line))

    def row_marked_by(self, line: int) -> int:
        """The row that a comment on this line of the file is about: its own or, if it stands alone, the next."""
        row = self.row_at(line)
        row += bool(self.lines) and self.masked.numbers[row] < line
        return next((later for later in range(row, len(self.lines)) if self.lines[later].strip("> \t")), row)

    def text_of(self, start: int, end: int, quotes: int = 0) -> str:
        """The masked lines from `start` up to `end`, less `quotes` levels of quote marks."""
        return "\n".join(unquote(line, quotes) for line in self.lines[start:end]).strip("\n")

    def visible(self, text: str) -> str:
        """`text` less its block ids and schedule comments, still masked."""
        return self.masked.without(text, *BOOKKEEPING) if self.has_bookkeeping else text

    def body_of(self, callout: Block) -> str:
        """The masked text of a callout, less its title and its quote marks."""
        return self.text_of(callout.start + 1, callout.end, callout.level + 1)

    @cached_property
    def formulas(self) -> list[str]:
        """The TeX of every formula, in order."""
        return [span.text for span in self.masked.spans if span.kind in ("maths", "display")]

    @cached_property
    def footnotes(self) -> dict[str, str]:
        """The Markdown of each footnote, by its label."""
        return {block.info: self.masked.markdown(block.text) for block in self.blocks if block.kind == "footnote"}


def _tree(tokens: list[Token], masked: Masked) -> Block:
    root = Block("root", 0, len(masked.lines))
    open_blocks: list[Block | None] = [root]
    parent, quotes, depth = root, 0, 0
    for token in tokens:
        if token.type == "inline":
            if parent.kind != "table":
                parent.text = token.content
        elif token.nesting < 0:
            if (closed := open_blocks.pop()) is not None:
                quotes -= closed.kind in ("quote", "callout")
                depth -= closed.kind in ("quote", "callout", "list")
                parent = next(block for block in reversed(open_blocks) if block is not None)
        elif (kind := _KINDS.get(token.type)) is None or token.map is None:
            open_blocks += [None] * token.nesting
        else:
            level = int(token.tag[1]) if kind == "heading" else quotes
            kind = "callout" if kind == "quote" and token.info else kind
            block = Block(kind, token.map[0], token.map[1], token.content, token.info, level)
            parent.children.append(block)
            if token.nesting:
                open_blocks.append(parent := block)
                quotes += kind in ("quote", "callout")
                depth += kind in ("quote", "callout", "list")
            if depth > limits.NESTING:
                message = f"Quotes or lists are nested more than {limits.NESTING} deep, so this note was skipped."
                raise Refused("too-deep", message, "Flatten them.", masked.numbers[block.start])
    return root
