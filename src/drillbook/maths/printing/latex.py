"""Exact values as LaTeX."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import lcm

from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.exact import Array, Number, cells, is_matrix
from drillbook.maths.evaluation.surds import Surd, approximate
from drillbook.maths.evaluation.values import Identity, Value, magnitude

_EXPONENT = re.compile(r"e\+?(-?[0-9]+)")


def latex(value: Value | str) -> str:
    """An exact value as TeX. A vector is written as a column."""
    if type(value) is int or isinstance(value, str):
        return str(value)
    if is_matrix(value):
        rows = (" & ".join(map(_cell, row)) for row in value.reshape(len(value), -1).tolist())
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
    if isinstance(value, Surd):
        return combination(value.terms.values(), (rf"\sqrt{{{root}}}" if root > 1 else "" for root in value.terms))
    if not isinstance(value, Fraction):
        raise TypeError(f"{value!r} is not exact")
    if value.denominator == 1:
        return str(value.numerator)
    sign = "-" if value.numerator < 0 else ""
    return rf"{sign}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def plain_text(value: Value, as_decimal: bool = False) -> str:
    """Any value for a message: a matrix is its rows, parted by semicolons."""
    if is_matrix(value):
        rows = (", ".join(plain_text(cell, as_decimal) for cell in row) for row in value.reshape(len(value), -1))
        return f"[{'; '.join(rows)}]"
    if isinstance(value, Identity):
        return f"{plain_text(value.scale)} I".removeprefix("1 ")
    if isinstance(value, Surd):
        return f"{latex(value)} ≈ {float(approximate(value)):.6g}"
    if not isinstance(value, int | Fraction):
        return str(PRECISE.nstr(PRECISE.convert(value), 6)).removesuffix(".0").replace("j", "i")
    if value.denominator == 1 or magnitude(value) > 10**15:
        return str(value)
    if as_decimal:
        return decimal(value) if 10**12 % value.denominator == 0 else f"about {float(value):.6g}"
    if value.denominator > 10**4:
        return f"about {float(value):.6g}"
    return f"{value} ≈ {float(value):.6g}" if value.denominator > 20 else str(value)


def typeset(value: Value, as_decimal: bool = False) -> str:
    """Any value as TeX. One that has no short exact form is rounded to six digits."""
    if is_matrix(value):
        rows = (" & ".join(typeset(cell, as_decimal) for cell in row) for row in value.reshape(len(value), -1))
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
    if isinstance(value, Identity):
        return f"{typeset(value.scale)} I".removeprefix("1 ")
    if isinstance(value, Surd):
        return typeset(approximate(value)) if as_decimal else latex(value)
    if isinstance(value, int | Fraction):
        if value.denominator == 1 or not (as_decimal or value.denominator > 10**4):
            return latex(value)
        if 10**12 % value.denominator == 0:
            return decimal(value)
    return _EXPONENT.sub(r" \\cdot 10^{\1}", plain_text(PRECISE.convert(value)))


def _cell(value: Value | str) -> str:
    return str(value) if isinstance(value, Fraction) else latex(value)


def factor(value: Number | Array) -> str:
    """A value as a factor: in brackets where a sign would otherwise be misread."""
    if is_matrix(value) or value >= 0:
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


def decimal(value: Number) -> str:
    """A value whose decimal ends, as that decimal."""
    return f"{Decimal(value.numerator) / value.denominator:f}"


def percentage(value: Number) -> str:
    return decimal(100 * value) + r"\%"


def listed(values: Iterable[Value | str]) -> str:
    """Values in a sentence, as in `$1$, $2$ and $3$`."""
    *first, last = (f"${latex(value)}$" for value in values)
    return f"{', '.join(first)} and {last}" if first else last


def squared(value: Number) -> str:
    return f"{factor(value)}^2" if value.denominator == 1 else rf"\left({latex(value)}\right)^2"


def signed_sum(terms: Iterable[Value | str]) -> str:
    """The terms added up, with `- 2` for `+ -2`."""
    return " + ".join(map(latex, terms)).replace("+ -", "- ")


def sum_of_squares(values: Iterable[Number]) -> str:
    return " + ".join(map(squared, values))


def sum_of_products(left: Iterable[Number], right: Iterable[Number]) -> str:
    return " + ".join(rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(left, right, strict=True))


def combination(coefficients: Iterable[Number], names: Iterable[str]) -> str:
    """A linear combination, such as `2x - y + 3`, where the last name is empty."""
    terms = (
        latex(coefficient).removesuffix("1") + name if name and coefficient in (1, -1) else latex(coefficient) + name
        for coefficient, name in zip(coefficients, names, strict=True)
        if coefficient
    )
    return signed_sum(terms) or "0"


def cross_difference(matrix: Array) -> str:
    """The determinant of a 2×2 matrix, written out."""
    (a, b), (c, d) = matrix.tolist()
    return rf"{factor(a)} \cdot {factor(d)} - {factor(b)} \cdot {factor(c)}"


def points(rows: Iterable[Iterable[Value]]) -> str:
    """A list of points. Each is a formula of its own, so that the list can wrap on a phone."""
    return ", ".join(f"$({', '.join(map(latex, row))})$" for row in rows)
