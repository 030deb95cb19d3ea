"""A note as one run of text, in which a card is anchored and an answer is looked for."""

from functools import cached_property

from drillbook.cards.page import Page
from drillbook.model.anchor import Anchor, anchor_in, sketch
from drillbook.notes.markdown.document import Block
from drillbook.notes.squeezed import JoinedRows, squeezed


class NoteText:
    """It holds no comments, block ids or frontmatter."""

    def __init__(self, page: Page) -> None:
        self._blocks = page.document.blocks
        self._rows = [page.masked.markdown(line) for line in page.document.lines]
        self._sketch = JoinedRows(map(sketch, self._rows))

    @cached_property
    def squeezed(self) -> JoinedRows:
        """The note without its layout."""
        return JoinedRows(map(squeezed, self._rows))

    @cached_property
    def callouts_by_row(self) -> dict[int, Block]:
        """The innermost."""
        callouts = (block for block in self._blocks if block.kind == "callout")
        return {row: callout for callout in callouts for row in range(callout.start, callout.end)}

    def anchor(self, start_row: int, end_row: int) -> Anchor:
        """The anchor of the text in these rows."""
        return anchor_in(self._sketch.text, self._sketch.start_of(start_row), self._sketch.start_of(end_row))
