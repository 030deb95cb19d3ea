"""The value of what a learner types, such as 3/sqrt(10) or 6(3x+1). `templates/cards/expression.js` is its twin.

It is no TeX: `x^10` is a tenth power. A function without brackets takes one product, as in `ln 2` and `sin 2x`.
"""

import math
import operator
import re
from collections.abc import Callable, Mapping

_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "√": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "log": math.log,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "abs": abs,
}
_CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
_SAME_AS = {"−": "-", "–": "-", "×": "*", "·": "*", "**": "^", "²": "^2", "³": "^3", ",": "."}
_NUMBER = r"[0-9]*\.[0-9]+(?:e[+-]?[0-9]+)?|[0-9]+(?:e(?:[+-][0-9])?[0-9]+)?"  # but 2e+1 is a sum
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_LONGEST = 80


def value_of(text: str, variables: Mapping[str, float]) -> float | None:
    """None if it cannot be read, or has no real value."""
    for written, plain in _SAME_AS.items():
        text = text.replace(written, plain)
    if len(text) > _LONGEST:
        return None
    names = sorted((*_FUNCTIONS, *_CONSTANTS, *variables), key=len, reverse=True)
    reader = _Reader(re.findall(rf"{_NUMBER}|{'|'.join(names)}|\S", text), {**_CONSTANTS, **variables})
    try:
        value = reader.sum()
    except (ArithmeticError, ValueError):
        return None
    return value if not reader.next and math.isfinite(value) else None


class _Reader:
    def __init__(self, tokens: list[str], names: Mapping[str, float]) -> None:
        self.waiting, self.names = tokens[::-1], names

    @property
    def next(self) -> str:
        return self.waiting[-1] if self.waiting else ""

    def take(self) -> str:
        return self.waiting.pop() if self.waiting else ""

    def sum(self) -> float:
        value = self.product()
        while self.next in ("+", "-"):
            value = _OPERATORS[self.take()](value, self.product())
        return value

    def product(self) -> float:
        value = self.power()
        while self.next in ("*", "/", "(") or self.next in self.names or self.next in _FUNCTIONS:
            value = _OPERATORS[self.take() if self.next in ("*", "/") else "*"](value, self.power())
        return value

    def power(self) -> float:
        if self.next in ("+", "-"):
            return -self.power() if self.take() == "-" else self.power()
        base = self.atom()
        if self.next != "^":
            return base
        self.take()
        return math.pow(base, self.power())

    def atom(self) -> float:
        token = self.take()
        if token == "(":
            value = self.sum()
            if self.take() != ")":
                raise ValueError(token)
            return value
        if token in _FUNCTIONS:
            return _FUNCTIONS[token](self.atom() if self.next == "(" or token == "√" else self.bare_argument())
        if token in self.names:
            return self.names[token]
        if not re.fullmatch(_NUMBER, token):
            raise ValueError(token)
        return float(token)

    def bare_argument(self) -> float:
        value = self.power()
        while self.next in self.names:
            value *= self.power()
        return value
