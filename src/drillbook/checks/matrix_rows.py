"""Matrices whose rows are damaged: a row that is short, or a row break that has lost a backslash."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from drillbook.checks.fault import Fault
from drillbook.maths.syntax import tex
from drillbook.model.problems import shorten

_UNNESTED = r"(?:[^\\]++|\\(?!begin|end))*+"
_MATRIX = re.compile(rf"\\begin\{{([bpvBV]?matrix)\}}({_UNNESTED})\\end\{{\1\}}")
_HEADLESS = rf"{_UNNESTED}\\end\{{(\w*matrix)\}}"
_LONE_BREAK = re.compile(r"\\(?<!\\\\)(?:\s+|(?=[-0-9]))")
_PLAIN_ENTRY = r"\s*(?:-?[\d./]+|\\[vc]?dots|\\?[A-Za-z]+_(?:\w|\{\w+\})|-?\\frac\{\d+\}\{\d+\})\s*"


class WrittenMatrix(NamedTuple):
    """A matrix as it is typed: all of it, what stands inside its environment, and its cells."""

    text: str
    body: str
    rows: list[list[str]]

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)


def damaged_matrices(formula: str) -> Iterator[Fault]:
    """At most one fault for each matrix of a formula."""
    if formula.count(r"\end") > formula.count(r"\begin") and (headless := re.match(_HEADLESS, formula)):
        formula = rf"\begin{{{headless[1]}}}{formula}"
    for found in _MATRIX.finditer(formula):
        body = found[2]
        is_even = len({row.count("&") for row in body.split("\\\\")}) == 1
        if is_even and r"\cr" not in body and not _LONE_BREAK.search(body):
            continue  # as nearly all are, so their cells need not be cut
        matrix = WrittenMatrix(found[0], body, _cells(body))
        if fault := _lost_break(matrix) or _short_row(matrix):
            yield fault


def _cells(body: str) -> list[list[str]]:
    return [tex.split_at(row, ("&",), brackets=False)[::2] for row in tex.rows_of(body)]


def _lost_break(matrix: WrittenMatrix) -> Fault | None:
    """With each lone backslash doubled, the matrix has more rows, and all equally long."""
    rows, mended = matrix.rows, _cells(_LONE_BREAK.sub(r"\\\\ ", matrix.body))
    if len(mended) <= len(rows) or len({len(row) for row in mended}) != 1:
        return None
    # Where rows do end with \\, and all hold as many of these spaces, the spaces stand for &.
    are_columns = len(rows) > 1 and len({len(_LONE_BREAK.findall("&".join(row).strip())) for row in rows}) == 1
    halves = (half for row in rows for cell in row if _LONE_BREAK.search(cell) for half in _LONE_BREAK.split(cell))
    if are_columns or not (matrix.width > 2 or all(re.fullmatch(_PLAIN_ENTRY, half) for half in halves)):
        return None
    message = r"A row of this matrix ends with \ where \\ is meant."
    mended_text = matrix.text.replace(matrix.body, _LONE_BREAK.sub(r"\\\\ ", matrix.body), 1)
    return Fault("row-break", message, r"Write \\.", shorten(matrix.text, 160), piece=matrix.text, mended=mended_text)


def _short_row(matrix: WrittenMatrix) -> Fault | None:
    for number, row in enumerate(matrix.rows, 1):
        if len(row) < matrix.width and not any(reason(matrix, row) for reason in REASONS_FOR_A_SHORT_ROW):
            message = f"Row {number} of this matrix is short: it has {len(row)} of {matrix.width} entries."
            fault = Fault("short-row", message, "Add the missing entry.", shorten(matrix.text, 160), piece=matrix.text)
            # MathJax typesets a short row, and in letters one entry may be a block that stands for several.
            cells = (cell for each in matrix.rows for cell in each)
            is_in_numbers = all(re.fullmatch(r"(?:[-\d./{}\s]|\\[dt]?frac|\\sqrt)+", cell) for cell in cells)
            return fault if is_in_numbers else fault._replace(severity="warning")
    return None


def has_no_brackets(matrix: WrittenMatrix, row: list[str]) -> bool:
    """It is a table or a diagram."""
    return matrix.text.startswith(r"\begin{matrix}")


def is_sparse(matrix: WrittenMatrix, row: list[str]) -> bool:
    """Some cells are left empty, or a line parts it into blocks."""
    return "hline" in matrix.body or any(not cell.strip() for each in matrix.rows for cell in each)


def is_triangular(matrix: WrittenMatrix, row: list[str]) -> bool:
    """Its zeros are left out."""
    height = len(matrix.rows)
    return height > 2 and sorted(map(len, matrix.rows)) == list(range(1, height + 1))


def trails_off(matrix: WrittenMatrix, row: list[str]) -> bool:
    """Dots stand for the rest of the row. But a row of several dots and nothing else is meant to be full."""
    dots = sum(re.search(r"dots|\.\.|[…⋮⋯⋱⫶]", cell) is not None for cell in row)
    return 0 < dots < len(row) or dots == len(row) == 1


REASONS_FOR_A_SHORT_ROW: list[Callable[[WrittenMatrix, list[str]], bool]] = [
    has_no_brackets,
    is_sparse,
    is_triangular,
    trails_off,
]
