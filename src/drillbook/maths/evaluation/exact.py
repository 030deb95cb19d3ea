"""Exact linear algebra on NumPy arrays of Python integers and fractions. It makes no float of them."""

from fractions import Fraction
from math import gcd, isqrt, lcm
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

    Array = np.typing.NDArray[np.object_]
else:
    Array = Any
Number = int | Fraction


def array(rows: Any) -> Array:
    import numpy as np  # which takes a fifth of a rebuild, and most notes hold no matrix

    return np.array(rows, dtype=object)


def is_matrix(value: Any) -> bool:
    return hasattr(value, "shape") and value.shape != ()


def _quotient(top: Any, bottom: Any) -> Any:
    if not (isinstance(top, int | Fraction) and isinstance(bottom, int | Fraction)):
        return top / bottom
    whole, remainder = divmod(top, bottom)
    return Fraction(top, bottom) if remainder else whole


def over(top: Any, bottom: Any) -> Any:
    """Division that stays exact, as `/` on two integers would not."""
    if not is_matrix(top):
        return _quotient(top, bottom)
    import numpy as np

    return np.frompyfunc(_quotient, 2, 1)(top, bottom)


def identity(size: int) -> Array:
    return array([[int(row == column) for column in range(size)] for row in range(size)])


def root(square: Number) -> Number:
    """The exact square root. Raises ValueError where there is none."""
    result: Number = _quotient(isqrt(square.numerator), isqrt(square.denominator))
    if result * result != square:
        raise ValueError(f"{square} is not a square")
    return result


def unit(vector: Array) -> Any:
    """For a vector whose length is a fraction."""
    return over(vector, root(vector @ vector))


def design_matrix(features: Array) -> Array:
    return array([[1, *cells(row)] for row in features])


def eigenvalues(matrix: Array) -> tuple[Number, Number]:
    """Of a 2×2 matrix where they are fractions; the larger first."""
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


def det(matrix: Array) -> Any:
    if len(matrix) == 2:
        return matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]
    _, pivots, product = echelon(matrix)
    return _quotient(product, 1) if len(pivots) == len(matrix) else 0


def adjugate(matrix: Array) -> Array:
    """Of a 2×2 matrix."""
    (a, b), (c, d) = matrix.tolist()
    return array([[d, -b], [-c, a]])


def inverse(matrix: Array) -> Array:
    """Raises ZeroDivisionError for a singular matrix."""
    size = len(matrix)
    reduced, pivots, _ = echelon(array([[*row, *unit] for row, unit in zip(matrix, identity(size), strict=True)]))
    if pivots != list(range(size)):
        raise ZeroDivisionError("the matrix is singular")
    return reduced[:, size:]


def solve(matrix: Array, right: Array) -> Any:
    return over(adjugate(matrix) @ right, det(matrix)) if len(matrix) == 2 else inverse(matrix) @ right


def primitive(vector: Array) -> Array:
    """The multiple with the smallest whole entries, the first of them positive."""
    multiple = lcm(*(cell.denominator for cell in vector))
    whole = [int(cell * multiple) for cell in vector]
    divisor = gcd(*whole) * (1 if next((cell for cell in whole if cell), 1) > 0 else -1) or 1
    return array([cell // divisor for cell in whole])


def null_vector(matrix: Array) -> Array | None:
    reduced, pivots, _ = echelon(matrix)
    free = next((column for column in range(matrix.shape[1]) if column not in pivots), None)
    if free is None:
        return None
    vector = array([int(column == free) for column in range(matrix.shape[1])])
    vector[pivots] = -reduced[: len(pivots), free]
    return primitive(vector)


def cells(value: Any) -> list[Any]:
    return value.ravel().tolist() if is_matrix(value) else [value]
