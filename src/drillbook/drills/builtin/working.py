"""Steps that the working of several kinds has in common, each as one line."""

from itertools import combinations

import numpy as np

from drillbook.drills.builtin.printing import cross_difference, factor
from drillbook.maths.evaluation.exact import Array, adjugate, array, det, primitive, solve
from drillbook.maths.printing.latex import latex


def solving(matrix: Array, right: Array, name: str) -> str:
    """A system of two equations, by the adjugate."""
    determinant, product = det(matrix), f"{latex(adjugate(matrix))} {latex(right)}"
    return (
        f"The determinant is ${cross_difference(matrix)} = {latex(determinant)}$. "
        "For the inverse, swap the diagonal, negate the other two entries, and divide by the determinant: "
        rf"$${name} = \frac{{1}}{{{latex(determinant)}}} {product} = {latex(solve(matrix, right))}$$"
    )


def _minors(two_rows: Array) -> list[Array]:
    return [np.delete(two_rows, column, axis=1) for column in range(3)]


def expanding(matrix: Array) -> str:
    """The determinant of a 3×3 matrix A, along its first row."""
    minors = _minors(matrix[1:])
    listed = ", then ".join(f"${cross_difference(minor)} = {latex(det(minor))}$" for minor in minors)
    a, b, c = (rf"{factor(entry)} \cdot {factor(det(minor))}" for entry, minor in zip(matrix[0], minors, strict=True))
    return (
        f"The minors of the first row are {listed}. "
        rf"Expand with the signs $+, -, +$: $$\det A = {a} - {b} + {c} = {latex(det(matrix))}$$"
    )


def finding_a_null_vector(matrix: Array) -> str:
    """Of a 2×2 or a 3×3 matrix whose rank is one short."""
    if len(matrix) == 2:
        row = next(row for row in matrix if any(row))
        vector = array([row[1], -row[0]])
        method = f"Swap the entries of the row $({latex(row[0])}, {latex(row[1])})$ and change one sign"
    else:
        pairs = ((rows, _minors(matrix[list(rows)])) for rows in reversed(list(combinations(range(3), 2))))
        rows, minors = next((rows, minors) for rows, minors in pairs if any(map(det, minors)))
        vector = array([sign * det(minor) for sign, minor in zip((1, -1, 1), minors, strict=True)])
        listed = ", ".join(f"${cross_difference(minor)}$" for minor in minors)
        method = (
            f"Take the cross product of rows {rows[0] + 1} and {rows[1] + 1}, "
            f"which is their minors {listed} with the middle one negated"
        )
    is_simplest = (primitive(vector) == vector).all()
    ending = (
        f"$v = {latex(vector)}$"
        if is_simplest
        else f"${latex(vector)}$, a multiple of $v = {latex(primitive(vector))}$"
    )
    return f"{method}. That gives {ending}."
