"""The part of a note that `#Heading` or `#^block` names."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from operator import attrgetter

from drillbook.notes.markdown.block import Block
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.plain import plain
from drillbook.notes.markdown.spans import dedent

_START = attrgetter("start")


class Excerpts:
    """A note's headings and block ids are listed once, however many embeds ask for them."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def markdown(self, anchor: str) -> str | None:
        """The part that an anchor names, or the whole note for an empty one. None if the note has no such part."""
        text = self.masked(anchor)
        return None if text is None else self._document.masked.markdown(text)

    def masked(self, anchor: str) -> str | None:
        """The same as masked text."""
        document = self._document
        if anchor.startswith("^"):
            block = self._block(anchor[1:])
            if block is None:
                return None
            text = document.text_of(block.start, block.end, block.level)
            return "\n".join(dedent(text.split("\n")))
        start, end = 0, len(document.lines)
        for title in filter(None, map(_comparable, anchor.split("#"))):
            named = self._headings.get(title, [])
            first = bisect_left(named, start, key=_START)
            if first == len(named) or named[first].start >= end:
                return None
            start, end = named[first].start, document.section_end(named[first])
        return document.text_of(start, end)

    @cached_property
    def _headings(self) -> dict[str, list[Block]]:
        by_title, masked = defaultdict(list), self._document.masked
        for heading in self._document.headings:
            for title in {_comparable(plain(masked, heading.text)), _comparable(masked.markdown(heading.text))}:
                by_title[title].append(heading)
        return by_title

    @cached_property
    def _rows(self) -> dict[str, int]:
        """Of each block id, the first row that holds it."""
        rows: dict[str, int] = {}
        for row, line in enumerate(self._document.lines):
            for span in self._document.masked.spans_in(line, "block_id"):
                rows.setdefault(span.text, row)
        return rows

    def _block(self, block_id: str) -> Block | None:
        document, row = self._document, self._rows.get(block_id)
        if row is None:
            return None
        if document.masked.sole_span(document.lines[row]):  # alone on its line, it names the block above
            return _last_to_start_before(document.root, row)
        around = blocks_around(document.root, row)
        items = [block for block in around if block.kind == "item"]
        return items[-1] if items and around[0].kind == "list" else next(iter(around), None)


def blocks_around(parent: Block, row: int) -> list[Block]:
    """The blocks inside `parent` that hold a row, the outermost first."""
    around = []
    while (child := _last_to_start_before(parent, row + 1)) and row < child.end:
        around.append(parent := child)
    return around


def _last_to_start_before(parent: Block, row: int) -> Block | None:
    count = bisect_left(parent.children, row, key=_START)
    return parent.children[count - 1] if count else None


def _comparable(title: str) -> str:
    """Obsidian leaves a heading's punctuation out of links to it."""
    return re.sub(r"[\W_]+", "", title.casefold())
