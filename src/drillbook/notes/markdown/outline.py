"""Which headings stand above a row."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from drillbook.notes.markdown.block import Block


class Outline:
    """Says which headings stand above a row."""

    def __init__(self, headings: Sequence[Block]) -> None:
        self._headings = headings
        self._starts = [heading.start for heading in headings]
        self._hidden: set[int] = set()
        self._trails: list[tuple[Block, ...]] = [()]  # after no heading, after the first, and so on, as far as asked

    def above(self, row: int) -> tuple[Block, ...]:
        """Those whose sections hold the row. A heading is in its parent's section, and ends its sibling's."""
        count = bisect_right(self._starts, row)
        for place in range(len(self._trails) - 1, count):
            trail, heading = self._trails[-1], self._headings[place]
            if place not in self._hidden:
                trail = (*(above for above in trail if above.level < heading.level), heading)
            self._trails.append(trail)
        trail = self._trails[count]
        return trail[:-1] if trail and trail[-1].start == row else trail

    def hide(self, start: int, end: int, below_level: int = 0) -> None:
        """The headings that begin in these rows open no section. With `below_level`, only those of a lower rank."""
        first, last = bisect_left(self._starts, start), bisect_left(self._starts, end)
        if first < last:
            self._hidden.update(place for place in range(first, last) if self._headings[place].level > below_level)
            del self._trails[first + 1 :]

    def hide_underlined(self, start: int, end: int) -> None:
        """The same for those that a line of `-` or `=` has made of the text in these rows."""
        for heading in self._headings[max(0, bisect_right(self._starts, start) - 1) : bisect_left(self._starts, end)]:
            if heading.end > max(start, heading.start + 1):
                self.hide(heading.start, heading.start + 1)
