"""Drawing probabilities, and printing them as decimals."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from drillbook.drills.dice import Batch, Dice
from drillbook.drills.kind import Values
from drillbook.maths.evaluation.exact import array, over
from drillbook.maths.printing.latex import decimal, signed_sum


def split(dice: Dice, whole: int, count: int) -> Batch:
    """`count` positive numbers that add up to `whole`."""
    return np.diff(np.sort(dice.distinct(1, whole - 1, count - 1)), axis=1, prepend=0, append=whole)


def divided(givens: Iterable[Values], **wholes: int) -> Iterator[Values]:
    """Makes probabilities of the named givens, which were drawn as so many parts of a whole."""
    for given in givens:
        yield {name: over(value, wholes[name]) if name in wholes else value for name, value in given.items()}


def _factor(value: Fraction) -> str:
    return f"({decimal(value)})" if value < 0 else decimal(value)


def _sum(terms: Iterable[Fraction]) -> str:
    return signed_sum(map(decimal, terms))


def _product(factors: Iterable[Fraction]) -> str:
    return r" \cdot ".join(map(_factor, factors))


def _products(left: Iterable[Fraction], right: Iterable[Fraction]) -> str:
    return " + ".join(map(_product, zip(left, right, strict=True)))


def _table(rows: Iterable[Iterable[Any]], labels: Iterable[str], header: Iterable[Any]) -> str:
    """`header` starts with the corner."""
    lines = [list(map(str, header)), *([label, *map(decimal, row)] for label, row in zip(labels, rows, strict=True))]
    return r"\begin{bmatrix} " + r" \\ ".join(map(" & ".join, lines)) + r" \end{bmatrix}"


# For a `solve` to hand to its wording.
IN_DECIMALS: Values = {
    "decimals": lambda matrix: array([list(map(decimal, row)) for row in matrix]),
    "decimal_sum": _sum,
    "decimal_product": _product,
    "decimal_products": _products,
    "table": _table,
}
