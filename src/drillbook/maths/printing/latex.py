"""Exact values as LaTeX."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.exact import Number, is_matrix
from drillbook.maths.evaluation.surds import Surd, approximate
from drillbook.maths.evaluation.values import Identity, Value, magnitude

_EXPONENT = re.compile(r"e\+?(-?[0-9]+)")


def latex(value: Value | str) -> str:
    """An exact value as TeX. A vector is written as a column."""
    # Types are compared by identity, since a pool of drills prints thousands of values.
    if type(value) is int or type(value) is str:
        return str(value)
    if type(value) is Fraction:
        top, bottom = value.as_integer_ratio()
        if bottom == 1:
            return str(top)
        return rf"-\frac{{{-top}}}{{{bottom}}}" if top < 0 else rf"\frac{{{top}}}{{{bottom}}}"
    if is_matrix(value):
        if value.ndim == 1:
            rows = list(map(_cell, value.tolist()))
        else:
            rows = [" & ".join(map(_cell, row)) for row in value.tolist()]
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
    if isinstance(value, Surd):
        return combination(value.terms.values(), (rf"\sqrt{{{root}}}" if root > 1 else "" for root in value.terms))
    raise TypeError(f"{value!r} is not exact")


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
    return str(value) if type(value) is int or type(value) is Fraction else latex(value)


def decimal(value: Number) -> str:
    """A value whose decimal ends, as that decimal."""
    top, bottom = value.as_integer_ratio()
    return str(top) if bottom == 1 else f"{Decimal(top) / bottom:f}"


def signed_sum(terms: Iterable[Value | str]) -> str:
    """The terms added up, with `- 2` for `+ -2`."""
    return " + ".join(map(latex, terms)).replace("+ -", "- ")


def combination(coefficients: Iterable[Number], names: Iterable[str]) -> str:
    """A linear combination, such as `2x - y + 3`, where the last name is empty."""
    terms = (
        latex(coefficient).removesuffix("1") + name if name and coefficient in (1, -1) else latex(coefficient) + name
        for coefficient, name in zip(coefficients, names, strict=True)
        if coefficient
    )
    return signed_sum(terms) or "0"
