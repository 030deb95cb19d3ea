"""A note as one run of text, in which a card is anchored and an answer is looked for."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from drillbook.cards.page import Page
from drillbook.model.anchor import Anchor, anchor_in, sketch
from drillbook.notes.markdown.document import Block

_LAYOUT = str.maketrans("", "", " \t\r\n>")


def squeezed(markdown: str) -> str:
    """Less white space and quote marks, which change when text is wrapped or put into a callout."""
    return markdown.translate(_LAYOUT)


class JoinedRows:
    """Rows as one text, which knows where each of them starts."""

    def __init__(self, rows: Iterable[str]) -> None:
        pieces = list(rows)
        self.text = "".join(pieces)
        self._starts = [0, *accumulate(map(len, pieces))]

    def start_of(self, row: int) -> int:
        return self._starts[min(row, len(self._starts) - 1)]

    def rows(self, start: int, end: int) -> tuple[int, int]:
        """The first row that holds this stretch of the text, and the one after the last."""
        return bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)


class NoteText:
    """It holds no comments, block ids or frontmatter."""

    def __init__(self, page: Page) -> None:
        self._blocks = page.document.blocks
        self._rows = [page.masked.markdown(line) for line in page.document.lines]
        self._sketch = JoinedRows(map(sketch, self._rows))

    @cached_property
    def squeezed(self) -> JoinedRows:
        return JoinedRows(map(squeezed, self._rows))

    @cached_property
    def callouts_by_row(self) -> dict[int, Block]:
        """The innermost."""
        callouts = (block for block in self._blocks if block.kind == "callout")
        return {row: callout for callout in callouts for row in range(callout.start, callout.end)}

    def anchor(self, start_row: int, end_row: int) -> Anchor:
        return anchor_in(self._sketch.text, self._sketch.start_of(start_row), self._sketch.start_of(end_row))
