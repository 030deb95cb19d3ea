"""Arithmetic on numbers and small matrices, in doubles.

A matrix is a list of rows. A product with one entry is a number, so a matrix of one entry is free to stand for that
multiple of I, whatever its size.
"""

import math

from drillbook.drills.marking.formula import applied

Rows = list[list[float]]
Quantity = float | Rows
_SINGULAR = 1e-9  # a pivot, as a share of the largest entry
_HIGHEST_POWER = 12


class Misfit(Exception):
    """The shapes do not allow an operation."""


def cells_of(value: Quantity) -> list[float]:
    """Its numbers, row by row."""
    return [cell for row in value for cell in row] if isinstance(value, list) else [value]


def _shape(rows: Rows) -> tuple[int, int]:
    return len(rows), len(rows[0])


def _scaled(rows: Rows, factor: float) -> Rows:
    return [[cell * factor for cell in row] for row in rows]


def _identity(size: int) -> Rows:
    return [[float(row == column) for column in range(size)] for row in range(size)]


def _square(rows: Rows) -> Rows:
    if len(rows) != len(rows[0]):
        raise Misfit
    return rows


def _transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def _plus(left: Quantity, right: Quantity) -> Quantity:
    if not (isinstance(left, list) and isinstance(right, list)):
        raise Misfit
    one, other = sorted((left, right), key=lambda rows: len(cells_of(rows)))
    if _shape(one) == (1, 1):
        one = _scaled(_identity(len(_square(other))), one[0][0])
    if _shape(one) != _shape(other):
        raise Misfit
    return [[a + b for a, b in zip(*rows, strict=True)] for rows in zip(one, other, strict=True)]


def _times(left: Quantity, right: Quantity) -> Quantity:
    if not isinstance(left, list):
        return _scaled(right, left) if isinstance(right, list) else left * right
    if not isinstance(right, list):
        return _scaled(left, right)
    if (1, 1) in (_shape(left), _shape(right)):
        return _scaled(right, left[0][0]) if _shape(left) == (1, 1) else _scaled(left, right[0][0])
    if len(left[0]) != len(right):
        raise Misfit
    rows = [[sum(a * b for a, b in zip(row, each, strict=True)) for each in _transposed(right)] for row in left]
    return rows[0][0] if _shape(rows) == (1, 1) else rows


def _eliminated(rows: Rows) -> tuple[float, Rows | None]:
    """The determinant, and the inverse if there is one."""
    size, determinant, least = len(_square(rows)), 1.0, _SINGULAR * max(map(abs, cells_of(rows)))
    table = [row + unit for row, unit in zip(rows, _identity(size), strict=True)]
    for at in range(size):
        best = max(range(at, size), key=[abs(row[at]) for row in table].__getitem__)
        table[at], table[best] = table[best], table[at]
        if abs(pivot := table[at][at]) <= least:
            return 0.0, None
        determinant *= pivot if best == at else -pivot
        lead = [cell / pivot for cell in table[at]]
        table = [[cell - row[at] * each for cell, each in zip(row, lead, strict=True)] for row in table]
        table[at] = lead
    return determinant, [row[size:] for row in table]


def _power(rows: Rows, exponent: Quantity) -> Quantity:
    if isinstance(exponent, list) or not exponent.is_integer() or abs(exponent) > _HIGHEST_POWER:
        return math.nan
    if (base := _eliminated(rows)[1] if exponent < 0 else _square(rows)) is None:
        raise Misfit
    result: Quantity = [[1.0]]
    for _ in range(int(abs(exponent))):
        result = _times(result, base)
    return result


def _of_numbers(kind: str, values: list[float]) -> float:
    if kind in ("transpose", "det", "tr"):
        return values[0]
    if kind in ("max", "min"):
        return math.nan if any(map(math.isnan, values)) else max(values) if kind == "max" else min(values)
    if kind == "inv":
        return applied("/", [1.0, *values])
    return applied({"·": "*", "norm": "abs"}.get(kind, kind), values)


def operated(kind: str, values: list[Quantity]) -> Quantity:
    """The result of one operation. NaN where there is none that we can work out. Raises Misfit."""
    numbers = [value for value in values if not isinstance(value, list)]
    if len(numbers) == len(values):
        return _of_numbers(kind, numbers)
    if any(map(math.isnan, numbers)):
        return math.nan
    first, last = values[0], values[-1]
    if kind in ("+", "-"):
        return _plus(first, last if kind == "+" else _times(last, -1.0))
    if kind == "·" and not numbers and isinstance(first, list) and isinstance(last, list):
        are_vectors = _shape(first) == _shape(last) and min(_shape(first)) == 1 < max(_shape(first))
        return _times([cells_of(first)], _transposed([cells_of(last)])) if are_vectors else _times(first, last)
    if kind in ("*", "·"):
        return _times(first, last)
    if kind == "/":
        if isinstance(last, list):
            raise Misfit
        return _times(first, applied("/", [1.0, last]))
    return _of_a_matrix(kind, first, last) if isinstance(first, list) else math.nan


def _of_a_matrix(kind: str, rows: Rows, last: Quantity) -> Quantity:
    if kind in ("()", "negative", "transpose"):
        return _transposed(rows) if kind == "transpose" else _scaled(rows, 1 if kind == "()" else -1)
    if kind in ("^", "inv"):
        return _power(rows, last if kind == "^" else -1.0)
    if _shape(rows) == (1, 1):
        return math.nan  # it would depend on the size of I
    if kind == "norm" or (kind == "abs" and 1 in _shape(rows)):
        return math.hypot(*cells_of(rows))
    if kind in ("det", "abs"):
        return _eliminated(rows)[0]
    return sum(row[at] for at, row in enumerate(_square(rows))) if kind == "tr" else math.nan
