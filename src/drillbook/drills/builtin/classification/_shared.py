"""What several classifiers' drills share."""

from collections.abc import Iterable
from typing import Any

from drillbook.maths.printing.latex import decimal


def decimals(vector: Iterable[Any]) -> str:
    return f"({', '.join(map(decimal, vector))})"


def written_score(w: Iterable[Any], x: Iterable[Any], b: Any) -> str:
    """The sum w·x + b with its numbers, as decimals."""

    def factor(value: Any) -> str:
        return f"({decimal(value)})" if value < 0 else decimal(value)

    terms = [rf"{decimal(weight)} \cdot {factor(feature)}" for weight, feature in zip(w, x, strict=True)]
    return " + ".join([*terms, decimal(b)]).replace("+ -", "- ")
