"""What several classifiers' drills share."""

from collections.abc import Iterable

from drillbook.drills.builtin.printing import decimal_factor
from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.exact import Number
from drillbook.maths.printing.latex import decimal

TINY = PRECISE.mpf(10) ** -20  # the step of a difference quotient


def decimals(vector: Iterable[Number]) -> str:
    """A vector as a row of decimals in brackets."""
    return f"({', '.join(map(decimal, vector))})"


def written_score(w: Iterable[Number], x: Iterable[Number], b: Number) -> str:
    """The sum w·x + b with its numbers, as decimals."""
    terms = [rf"{decimal(weight)} \cdot {decimal_factor(feature)}" for weight, feature in zip(w, x, strict=True)]
    return " + ".join([*terms, decimal(b)]).replace("+ -", "- ")
