"""The part of a note that `#Heading` or `#^block` names."""

import re

from drillbook.syntax.document import Block, Document
from drillbook.syntax.plain import plain
from drillbook.syntax.spans import OPEN, dedent


def excerpt(document: Document, anchor: str) -> str | None:
    if not anchor:
        return document.masked.markdown(document.text_of(0, len(document.lines)))
    if anchor.startswith("^"):
        block = _block(document, anchor[1:])
        if block is None:
            return None
        text = document.text_of(block.start, block.end, block.level)
        return document.masked.markdown("\n".join(dedent(text.split("\n"))))
    start, end = 0, len(document.lines)
    for title in filter(None, map(_comparable, anchor.split("#"))):
        inside = (heading for heading in document.headings if start <= heading.start < end)
        forms = ((h, (plain(document.masked, h.text), document.masked.markdown(h.text))) for h in inside)
        heading = next((heading for heading, texts in forms if title in map(_comparable, texts)), None)
        if heading is None:
            return None
        start, end = heading.start, document.section_end(heading)
    return document.masked.markdown(document.text_of(start, end))


def _comparable(title: str) -> str:
    """Obsidian leaves a heading's punctuation out of links to it."""
    return re.sub(r"[\W_]+", "", title.casefold())


def _block(document: Document, block_id: str) -> Block | None:
    def holds_id(line: str) -> bool:
        return OPEN in line and any(span.text == block_id for span in document.masked.spans_in(line, "block_id"))

    row = next((row for row, line in enumerate(document.lines) if holds_id(line)), None)
    if row is None:
        return None
    if document.masked.sole_span(document.lines[row]):  # alone on its line, it names the block above
        above = [block for block in document.root.children if block.start < row]
        return above[-1] if above else None
    around = [block for block in document.blocks if block.start <= row < block.end]
    items = [block for block in around if block.kind == "item"]
    return items[-1] if items and around[0].kind == "list" else next(iter(around), None)
