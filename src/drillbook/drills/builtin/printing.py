"""Sums, products, lists and tables of exact values as TeX, for the wording of the built-in kinds."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

from drillbook.maths.evaluation.exact import Array, Number, array, cells, is_matrix
from drillbook.maths.evaluation.values import Value
from drillbook.maths.printing.latex import decimal, latex, signed_sum


def factor(value: Number | Array) -> str:
    """A value as a factor: in brackets where a sign would otherwise be misread."""
    if is_matrix(value) or value.numerator >= 0:
        return latex(value)
    return f"({latex(value)})" if value.denominator == 1 else rf"\left({latex(value)}\right)"


def factored(matrix: Array) -> str:
    """A matrix with the common denominator in front."""
    bottom = lcm(*(cell.denominator for cell in cells(matrix)))
    return latex(matrix) if bottom == 1 else rf"\frac{{1}}{{{bottom}}} {latex(matrix * bottom)}"


def quotient(top: Number, bottom: Number) -> str:
    """The fraction as it arises, and in lowest terms if that is another."""
    raw, reduced = rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}", latex(Fraction(top, bottom))
    return reduced if reduced.replace(r"-\frac{", r"\frac{-") == raw else f"{raw} = {reduced}"


def percentage(value: Number) -> str:
    return decimal(100 * value) + r"\%"


def listed(values: Iterable[Value | str]) -> str:
    """Values in a sentence, as in `$1$, $2$ and $3$`."""
    *first, last = (f"${latex(value)}$" for value in values)
    return f"{', '.join(first)} and {last}" if first else last


def squared(value: Number) -> str:
    return f"{factor(value)}^2" if value.denominator == 1 else rf"\left({latex(value)}\right)^2"


def sum_of_squares(values: Iterable[Number]) -> str:
    return " + ".join(map(squared, values))


def sum_of_products(left: Iterable[Number], right: Iterable[Number]) -> str:
    return " + ".join(rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(left, right, strict=True))


def cross_difference(matrix: Array) -> str:
    """The determinant of a 2×2 matrix, written out."""
    (a, b), (c, d) = matrix.tolist()
    return rf"{factor(a)} \cdot {factor(d)} - {factor(b)} \cdot {factor(c)}"


def points(rows: Iterable[Iterable[Value]]) -> str:
    """A list of points. Each is a formula of its own, so that the list can wrap on a phone."""
    return ", ".join(f"$({', '.join(map(latex, row))})$" for row in rows)


def in_decimals(matrix: Array) -> Array:
    """The matrix with each entry written as a decimal."""
    return array([list(map(decimal, row)) for row in matrix])


def decimal_factor(value: Number) -> str:
    """A decimal, in brackets if it is negative."""
    return f"({decimal(value)})" if value.numerator < 0 else decimal(value)


def decimal_sum(terms: Iterable[Number]) -> str:
    return signed_sum(map(decimal, terms))


def decimal_product(factors: Iterable[Number]) -> str:
    return r" \cdot ".join(map(decimal_factor, factors))


def decimal_products(left: Iterable[Number], right: Iterable[Number]) -> str:
    """The sum of the products of the pairs, in decimals."""
    return " + ".join(map(decimal_product, zip(left, right, strict=True)))


def table(rows: Iterable[Iterable[Number]], labels: Iterable[str], header: Iterable[str | int]) -> str:
    """A table of decimals with a label for each row. `header` starts with the corner."""
    lines = [list(map(str, header)), *([label, *map(decimal, row)] for label, row in zip(labels, rows, strict=True))]
    return r"\begin{bmatrix} " + r" \\ ".join(map(" & ".join, lines)) + r" \end{bmatrix}"
