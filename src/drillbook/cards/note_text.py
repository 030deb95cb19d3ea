"""A note as one run of text, in which a card is anchored and an answer is looked for."""

from functools import cached_property

from drillbook.cards.page import Page
from drillbook.model.anchor import Anchor, anchor_in, sketch
from drillbook.notes.markdown.block import Block
from drillbook.notes.squeezed import JoinedRows, squeezed


def bullets_alike(text: str) -> str:
    """A card writes each list with "-" or "1.", whatever the note has. No character changes its place."""
    return text.replace("*", "-").replace("+", "-").replace(")", ".")


class NoteText:
    """The rows of a note as Markdown, with no comments, block ids or frontmatter."""

    def __init__(self, page: Page) -> None:
        self._document, self._sketches = page.document, dict[int, str]()

    @cached_property
    def squeezed(self) -> JoinedRows:
        """The note without its layout."""
        return JoinedRows(squeezed(self._document.masked.markdown(line)) for line in self._document.lines)

    @cached_property
    def with_bullets_alike(self) -> str:
        """That text, in which an answer is looked for."""
        return bullets_alike(self.squeezed.text)

    @cached_property
    def callouts_by_row(self) -> dict[int, Block]:
        """The innermost."""
        callouts = (block for block in self._document.blocks if block.kind == "callout")
        return {row: callout for callout in callouts for row in range(callout.start, callout.end)}

    def anchor(self, start_row: int, end_row: int) -> Anchor:
        """The anchor of the text in these rows."""
        return anchor_in(self._sketch_of, len(self._document.lines), start_row, end_row)

    def _sketch_of(self, row: int) -> str:
        if row not in self._sketches:
            line = self._document.lines[row]
            self._sketches[row] = line and sketch(self._document.masked.markdown(line))
        return self._sketches[row]
