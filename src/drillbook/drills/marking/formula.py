"""The tree of what was typed, and its value."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple

_PRECISION = 1e-14  # of one step in doubles, generously


class TypedTerm(NamedTuple):
    """A "number", a "name", a "list", a "()", or one of the OPERATIONS on its operands."""

    kind: str
    operands: tuple["TypedTerm", ...] = ()
    text: str = ""  # a number as in "6.63e-19", a name, or the sign of a product that was typed with one


class Estimate(NamedTuple):
    """A value, and how far from it the true one may be."""

    value: float
    error: float


def number(text: str) -> TypedTerm:
    """The term for these digits."""
    return TypedTerm("number", text=text)


def _power(base: float, exponent: float) -> float:
    """A negative number has a real third or fifth root."""
    if base < 0 and not exponent.is_integer():
        for root in (3, 5):
            if abs(exponent * root - round(exponent * root)) < 1e-9:
                return math.pow(-math.pow(-base, 1 / root), round(exponent * root))
    return math.pow(base, exponent)


def _factorial(n: float) -> float:
    return math.gamma(n + 1) if n.is_integer() else math.nan


CONSTANTS = {"pi": math.pi, "e": math.e}
OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "negative": operator.neg,
    "mixed": operator.add,
    "()": operator.pos,
    "%": lambda x: x / 100,
    "°": math.radians,
    "!": _factorial,
    "binom": lambda n, k: _factorial(n) / _factorial(k) / _factorial(n - k),
    "abs": abs,
    "ln": math.log,
    "log": math.log,  # of a number, to a base
    "cot": lambda x: 1 / math.tan(x),
    "sec": lambda x: 1 / math.cos(x),
    "csc": lambda x: 1 / math.sin(x),
    **{f"arc{name}": getattr(math, f"a{name}") for name in ("sin", "cos", "tan")},
    **{name: getattr(math, name) for name in ("sqrt", "cbrt", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
}


def applied(kind: str, values: list[float]) -> float:
    """NaN where there is no real value, or none that a double can hold."""
    try:
        value = OPERATIONS[kind](*values) if all(map(math.isfinite, values)) else math.nan
    except (ArithmeticError, ValueError):
        return math.nan
    return value if math.isfinite(value) else math.nan


def estimate(term: TypedTerm, point: Mapping[str, float], takes_decimals_as_rounded: bool = False) -> Estimate:
    """Carries the error of each operand through each step, so that a difference of large numbers is judged fairly."""
    error = 0.0
    if term.kind == "name":
        value = point[term.text] if term.text in point else CONSTANTS[term.text]
    elif term.kind == "number":
        value = float(term.text)
        # In a calculation, 0.5 is a half, but 1.41 may be a rounded root.
        figures = term.text.partition("e")[0].replace(".", "").lstrip("0")
        if takes_decimals_as_rounded and "." in term.text and len(figures) > 1:
            error = last_place(term) / 2
    else:
        operands = [estimate(operand, point, takes_decimals_as_rounded) for operand in term.operands]
        values = [operand.value for operand in operands]
        value = applied(term.kind, values)
        for at, operand in enumerate(operands):
            moved = applied(term.kind, [*values[:at], operand.value + operand.error, *values[at + 1 :]])
            error += 0 if math.isnan(moved) else abs(moved - value)
    return Estimate(value, error + _PRECISION * abs(value))


def last_place(term: TypedTerm) -> float:
    """One unit of the last digit of a lone number, such as -0.25, 25% or 2.5*10^-1. For a calculation it is 0."""
    if term.kind == "number":
        digits, _, exponent = term.text.partition("e")
        return float(f"1e{int(exponent or 0) - len(digits.partition('.')[2])}")
    if term.kind in ("negative", "()", "%"):
        return last_place(term.operands[0]) / (100 if term.kind == "%" else 1)
    if term.kind == "*" and (power := term.operands[1]).kind == "^" and power.operands[0] == number("10"):
        return last_place(term.operands[0]) * estimate(power, {}).value if last_place(power.operands[1]) == 1 else 0
    return 0


def written(term: TypedTerm) -> str:
    """On one line, with every sign spelt out. The card typesets it instead."""
    operands = [written(operand) for operand in term.operands]
    match term.kind:
        case "number" | "name":
            return term.text
        case "+" | "-" | "*" | "mixed":
            return {"*": " × ", "mixed": " "}.get(term.kind, f" {term.kind} ").join(operands)
        case "/" | "^":
            return term.kind.join(operands)
        case "%" | "°" | "!":
            return operands[0] + term.kind
        case "negative":
            return f"-{operands[0]}"
        case "log":
            return f"log_{operands[1]}({operands[0]})"
        case _:
            return f"{term.kind.strip('()')}({', '.join(operands)})"
