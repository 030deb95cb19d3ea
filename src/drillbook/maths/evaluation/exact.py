"""Exact linear algebra on NumPy arrays of Python integers and fractions. It makes no float of them."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import gcd, isqrt, lcm
from typing import TYPE_CHECKING, Any, cast, overload

if TYPE_CHECKING:
    import numpy as np
    from typing_extensions import TypeIs

    Array = np.typing.NDArray[np.object_]
else:
    Array = object  # NumPy takes a fifth of a rebuild to load, and most notes hold no matrix
Number = int | Fraction


def array(rows: object) -> Array:
    """A vector from a sequence, or a matrix from a sequence of rows. It holds the entries as they are."""
    import numpy as np

    return np.array(rows, dtype=object)


def is_matrix(value: object) -> "TypeIs[Array]":
    """Whether a value is a matrix or a vector."""
    return getattr(value, "shape", ()) != ()


def _quotient(top: Number, bottom: Number) -> Number:
    """A whole result is an int. The evaluator's matrices may hold other numbers too, which are simply divided."""
    if type(top) is int and type(bottom) is int:
        return Fraction(top, bottom) if top % bottom else top // bottom
    ratio = cast(Fraction, top / bottom)
    return ratio.numerator if type(ratio) is Fraction and ratio.denominator == 1 else ratio


@overload
def over(top: Array, bottom: Number | Array) -> Array: ...
@overload
def over(top: Number, bottom: Number) -> Number: ...
def over(top: Number | Array, bottom: Number | Array) -> Number | Array:
    """Division that stays exact, as `/` on two integers would not."""
    if is_matrix(top) or is_matrix(bottom):
        return _entrywise_quotient()(top, bottom)
    return _quotient(top, bottom)


@cache
def _entrywise_quotient() -> Callable[..., Array]:
    import numpy as np

    return cast(Callable[..., Array], np.frompyfunc(_quotient, 2, 1))


def identity(size: int) -> Array:
    return array([[int(row == column) for column in range(size)] for row in range(size)])


def root(square: Number) -> Number:
    """The exact square root. Raises ValueError where there is none."""
    result: Number = _quotient(isqrt(square.numerator), isqrt(square.denominator))
    if result * result != square:
        raise ValueError(f"{square} is not a square")
    return result


def unit(vector: Array) -> Array:
    """The unit vector along one whose length is a fraction."""
    return over(vector, root(sum(vector * vector)))


def design_matrix(features: Array) -> Array:
    """The features, with a column of ones before them."""
    return array([[1, *cells(row)] for row in features])


def eigenvalues(matrix: Array) -> tuple[Number, Number]:
    """The eigenvalues of a 2×2 matrix, where they are fractions; the larger first."""
    trace = matrix.trace()
    gap = root(trace * trace - 4 * det(matrix))
    return over(trace + gap, 2), over(trace - gap, 2)


def echelon(matrix: Array) -> tuple[Array, list[int], Number]:
    """The reduced row echelon form, its pivot columns, and the signed product of the pivots."""
    rows: list[list[Number]] = matrix.tolist()
    pivots: list[int] = []
    product: Number = 1
    for column in range(matrix.shape[1]):
        top = len(pivots)
        found = next((row for row in range(top, len(rows)) if rows[row][column]), None)
        if found is None:
            continue
        rows[top], rows[found] = rows[found], rows[top]
        pivot = rows[top][column]
        product *= pivot if found == top else -pivot
        rows[top] = [_quotient(cell, pivot) for cell in rows[top]]
        for index, row in enumerate(rows):
            if index != top and row[column]:
                rows[index] = [cell - row[column] * above for cell, above in zip(row, rows[top], strict=True)]
        pivots.append(column)
    return array(rows), pivots, product


def rank(matrix: Array) -> int:
    return len(echelon(matrix)[1])


def det(matrix: Array) -> Number:
    if len(matrix) == 2:
        rows: list[list[Number]] = matrix.tolist()
        return rows[0][0] * rows[1][1] - rows[0][1] * rows[1][0]
    _, pivots, product = echelon(matrix)
    return _quotient(product, 1) if len(pivots) == len(matrix) else 0


def adjugate(matrix: Array) -> Array:
    """The adjugate of a 2×2 matrix."""
    (a, b), (c, d) = matrix.tolist()
    return array([[d, -b], [-c, a]])


def inverse(matrix: Array) -> Array:
    """Raises ZeroDivisionError for a singular matrix."""
    size = len(matrix)
    reduced, pivots, _ = echelon(array([[*row, *unit] for row, unit in zip(matrix, identity(size), strict=True)]))
    if pivots != list(range(size)):
        raise ZeroDivisionError("the matrix is singular")
    return reduced[:, size:]


def solve(matrix: Array, right: Array) -> Array:
    """The x for which `matrix @ x` is `right`."""
    solution: Array = over(adjugate(matrix) @ right, det(matrix)) if len(matrix) == 2 else inverse(matrix) @ right
    return solution


def primitive(vector: Array) -> Array:
    """The multiple with the smallest whole entries, the first of them positive."""
    ratios = [cell.as_integer_ratio() for cell in vector.tolist()]
    multiple = lcm(*[bottom for _, bottom in ratios])
    whole = [top * multiple // bottom for top, bottom in ratios]
    divisor = gcd(*whole) * (1 if next((cell for cell in whole if cell), 1) > 0 else -1) or 1
    return array([cell // divisor for cell in whole])


def null_vector(matrix: Array) -> Array | None:
    """A vector in small whole numbers that the matrix sends to 0; None if there is none."""
    reduced, pivots, _ = echelon(matrix)
    free = next((column for column in range(matrix.shape[1]) if column not in pivots), None)
    if free is None:
        return None
    vector = array([int(column == free) for column in range(matrix.shape[1])])
    vector[pivots] = -reduced[: len(pivots), free]
    return primitive(vector)


def null_direction(matrix: Array) -> Array:
    """As `null_vector`, of a matrix that is known to have one."""
    vector = null_vector(matrix)
    assert vector is not None
    return vector


def cells(value: object) -> list[Any]:
    """The entries of a matrix, row by row. Any other value is its own only entry."""
    return value.ravel().tolist() if is_matrix(value) else [value]
