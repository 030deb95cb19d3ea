"""Text without its layout, in which a piece of a note is looked for."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate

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
        """Where a row begins in the text."""
        return self._starts[min(row, len(self._starts) - 1)]

    def rows(self, start: int, end: int) -> tuple[int, int]:
        """The first row that holds this stretch of the text, and the one after the last."""
        return bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)


def letters_of(text: str) -> str:
    """Its letters and digits alone, in lower case, by which a quote is found whatever its markup."""
    return "".join(filter(str.isalnum, text)).casefold()
