"""The line and the column in the file of a place in a formula."""

from functools import cached_property

from drillbook.notes.markdown.spans import Span
from drillbook.notes.vault.note import Note

_SOUGHT = 12  # characters by which a place is found again where macros were expanded


class Places:
    """Finds places in one note's file."""

    def __init__(self, note: Note) -> None:
        self._note = note

    @cached_property
    def _lines(self) -> list[str]:
        return self._note.text.split("\n")

    @cached_property
    def _starts(self) -> dict[int, int]:
        """Where each formula opens in its line. One line may hold the same formula twice."""
        starts, line, position = {}, 0, 0
        for span in self._note.document.masked.spans:
            if span.kind in ("maths", "display") and span.line <= len(self._lines):
                first_row, position = span.text.partition("\n")[0], position if span.line == line else 0
                found, line = self._lines[span.line - 1].find(first_row, position), span.line
                starts[id(span)], position = max(0, found), found + len(first_row) if found >= 0 else position
        return starts

    def of(self, span: Span, tex: str, at: int) -> tuple[int, int]:
        """The line and the column of place `at` in `tex`, which is the span's text with its macros expanded."""
        if tex != span.text:
            at = max(0, span.text.find(tex[at : at + _SOUGHT]))
        *rows_above, before = span.text[:at].split("\n")
        line = span.line + len(rows_above)
        row = span.text[at - len(before) :].partition("\n")[0]
        # In a quote, each row of the file has marks before it.
        start = self._lines[line - 1].find(row) if rows_above and line <= len(self._lines) else -1
        if rows_above and start >= 0:
            return line, start + len(before) + 1
        return span.line, self._starts.get(id(span), 0) + (0 if rows_above else at) + 1
