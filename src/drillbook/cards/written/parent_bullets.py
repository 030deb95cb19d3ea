"""The bullets and callouts that a card stands in. "Yields" asks nothing without the "Mitosis" above it."""

from typing import NamedTuple

from drillbook.cards.written.flashcard_rows import Rows
from drillbook.cards.written.separators import ITEM
from drillbook.model.problems import shorten
from drillbook.notes.markdown.callout import HEADER
from drillbook.notes.markdown.line_content import line_content
from drillbook.notes.markdown.spans import QUOTES, leading, quote_depth

_LONGEST_TITLE = 200  # characters


class _Place(NamedTuple):
    row: int
    quotes: int
    indent: int  # after its quote marks
    is_a_callout: bool

    def holds(self, other: "_Place", line: str) -> bool:
        if self.is_a_callout:
            return other.quotes > self.quotes or (other.quotes == self.quotes and not other.is_a_callout)
        return (
            other.indent > self.indent if other.quotes == self.quotes else other.quotes > self.quotes and line[0] != ">"
        )


class Parents:
    """For each row, the bullets and callouts that it stands in."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._parent_of: dict[int, int] = {}
        around: list[_Place] = []
        for row, line in enumerate(rows.lines):
            text, quotes = line[len(leading(QUOTES, line)) :].expandtabs(4), quote_depth(line)
            if not text.strip():  # which ends a callout, but no list
                around = [place for place in around if place.quotes <= quotes]
            elif not rows.is_bookkeeping(row):
                is_a_callout = quotes > 0 and HEADER.match(text.lstrip()) is not None
                place = _Place(row, quotes, len(text) - len(text.lstrip()), is_a_callout)
                while around and not around[-1].holds(place, line):
                    around.pop()
                if around:
                    self._parent_of[row] = around[-1].row
                if is_a_callout or ITEM.match(line):
                    around.append(place)

    def titles(self, row: int) -> tuple[str, ...]:
        """The outermost first."""
        titles: list[str] = []
        while row in self._parent_of:
            row = self._parent_of[row]
            titles.insert(0, self._title(row))
        return tuple(filter(None, titles))

    def _title(self, row: int) -> str:
        page, line = self._rows.page, self._rows.lines[row]
        split = self._rows.split(row)  # of a card, only the question
        title = shorten(page.plain(split.front if split else line_content(line)).rstrip(":："), _LONGEST_TITLE)
        return title if ITEM.match(line) or page.language.telling_words(title) else ""
