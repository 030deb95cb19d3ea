"""What each operation does to exact values. A vector is a matrix of one column, and a 1×1 matrix is a number."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from drillbook import limits
from drillbook.maths import exact
from drillbook.maths.expression import NotUnderstood, TooLarge
from drillbook.maths.surds import Inexact, Real, Surd, approximate, square_root


class Mismatch(Exception):
    """The shapes do not agree."""


class Identity(NamedTuple):
    """A multiple of I, whose size is that of the matrix it meets."""

    scale: Any

    def sized(self, size: int) -> Any:
        return exact.identity(size) * self.scale


def is_matrix(value: Any) -> bool:
    return isinstance(value, np.ndarray)


def shape_text(value: Any) -> str:
    return "{}×{}".format(*value.shape) if is_matrix(value) else "I" if isinstance(value, Identity) else "a number"


def _bits(value: Any) -> int:
    if isinstance(value, Surd):
        return max(_bits(coefficient) + radicand.bit_length() for radicand, coefficient in value.terms.items())
    return int(max(value.numerator.bit_length(), value.denominator.bit_length()))


def bounded(value: Any) -> Any:
    """Every result passes through here, so no later step meets a huge number."""
    if is_matrix(value) and value.size == 1:
        value = value[0, 0]
    if is_matrix(value):
        if max(map(_bits, value.flat)) > limits.ENTRY_BITS:
            raise TooLarge("an entry of a matrix has too many digits")
    elif _bits(value.scale if isinstance(value, Identity) else value) > limits.NUMBER_BITS:
        raise TooLarge("a number has too many digits")
    return Fraction(value) if isinstance(value, int) else value


def _number(value: Any) -> Real:
    if not isinstance(value, Fraction | Surd):
        raise Mismatch(f"a number is needed, not {shape_text(value)}")
    return value


def _whole(value: Any) -> int:
    if not isinstance(value := _number(value), Fraction) or value.denominator != 1:
        raise Inexact
    return value.numerator


def _square(value: Any) -> Any:
    if not is_matrix(value) or len(value) != value.shape[1]:
        raise Mismatch(f"a square matrix is needed, not {shape_text(value)}")
    return value


def _array(value: Any) -> Any:
    if not is_matrix(value):
        raise Mismatch(f"a matrix is needed, not {shape_text(value)}")
    return value


def matrix(rows: Sequence[Sequence[Any]]) -> Any:
    if not all(isinstance(cell, Fraction | Surd) for row in rows for cell in row):
        raise NotUnderstood("a matrix holds blocks")
    return exact.array(rows)


def entry(whole: Any, indices: list[int]) -> Any:
    place = indices if len(indices) == 2 else [indices[0], 1] if whole.shape[1] == 1 else [1, indices[0]]
    if (len(indices) == 1 and 1 not in whole.shape) or place[0] > len(whole) or place[1] > whole.shape[1]:
        raise Mismatch(f"{shape_text(whole)} has no such entry")
    return whole[place[0] - 1, place[1] - 1]


def _add(left: Any, right: Any) -> Any:
    if isinstance(left, Identity) and isinstance(right, Identity):
        return Identity(left.scale + right.scale)
    if isinstance(left, Identity):
        left, right = right, left
    if isinstance(right, Identity):
        right = right.sized(len(_square(left)))
    if np.shape(left) != np.shape(right):
        raise Mismatch(f"{shape_text(left)} cannot be added to {shape_text(right)}")
    return bounded(left + right)


def _multiply(left: Any, right: Any, sign: str = " ") -> Any:
    if sign == "/":
        right = 1 / _number(right)
    if isinstance(left, Identity) or isinstance(right, Identity):
        scaled = _multiply(*(side.scale if isinstance(side, Identity) else side for side in (left, right)))
        return scaled if is_matrix(scaled) else Identity(scaled)
    if not (is_matrix(left) and is_matrix(right)):
        return bounded(right * left if is_matrix(right) else left * right)
    if sign != " " and left.shape == right.shape and 1 in left.shape:
        if sign == "·":
            return bounded((left * right).sum())
        if left.size == 3:
            return bounded(np.roll(left, -1) * np.roll(right, 1) - np.roll(left, 1) * np.roll(right, -1))
    if left.shape[1] != len(right):
        raise Mismatch(f"{shape_text(left)} cannot be multiplied by {shape_text(right)}")
    return bounded(left @ right)


def product(values: Sequence[Any], signs: str) -> Any:
    result = values[0]
    for value, sign in zip(values[1:], signs, strict=True):
        result = _multiply(result, value, sign)
    return result


def _root(value: Any, degree: Any) -> Real:
    value, degree = _number(value), _whole(degree)
    if degree == 2:
        return square_root(value)
    if isinstance(value, Surd) or not 0 < degree <= 100 or _bits(value) > 50 or (value < 0 and degree % 2 == 0):
        raise Inexact
    result = Fraction(round(abs(value.numerator) ** (1 / degree)), round(value.denominator ** (1 / degree)))
    if result**degree != abs(value):
        raise Inexact
    return result if value > 0 else -result


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent := _number(exponent), Surd) or isinstance(base, Identity):
        raise Inexact
    if not is_matrix(base) and (base == 0 == exponent or (exponent.denominator > 1 and approximate(base) < 0)):
        raise Inexact
    if exponent.denominator > 1:
        base = _root(base, Fraction(exponent.denominator))
    if exponent < 0:
        base = bounded(exact.inverse(_square(base)) if is_matrix(base) else 1 / base)
    if abs(exponent.numerator) > limits.NUMBER_BITS:
        raise TooLarge("an exponent is too large")
    result = exact.identity(len(_square(base))) if is_matrix(base) else Fraction(1)
    for digit in f"{abs(exponent.numerator):b}":
        result = _multiply(result, result)
        result = _multiply(result, base) if digit == "1" else result
    return result


def _count(value: Any) -> int:
    if _whole(value) > 1000:
        raise TooLarge("a factorial is too large")
    if value < 0:
        raise Inexact
    return _whole(value)


def _absolute(value: Any) -> Any:
    if is_matrix(value):
        return _norm(value) if 1 in value.shape else exact.det(_square(value))
    return -value if approximate(_number(value)) < 0 else value


def _norm(value: Any) -> Any:
    if is_matrix(value) and 1 not in value.shape:
        raise NotUnderstood("a matrix has several norms")
    return square_root(bounded((value * value).sum())) if is_matrix(value) else _absolute(value)


def _transpose(value: Any) -> Any:
    if not is_matrix(value):
        raise NotUnderstood("^T follows a number")
    return value.T


BY_NAME: dict[str, Any] = {
    "group": lambda value: value,
    "list": lambda *values: matrix([[value] for value in values]),
    "sum": lambda *values: reduce(_add, values),
    "negative": lambda value: _multiply(Fraction(-1), value),
    "fraction": lambda top, bottom: _multiply(top, bottom, "/"),
    "percent": lambda value: _number(value) / 100,
    "power": _power,
    "root": _root,
    "transpose": _transpose,
    "abs": _absolute,
    "norm": _norm,
    "floor": lambda value: math.floor(approximate(_number(value))),
    "ceil": lambda value: math.ceil(approximate(_number(value))),
    "factorial": lambda value: math.factorial(_count(value)),
    "binomial": lambda top, bottom: math.comb(_count(top), _count(bottom)),
    "det": lambda value: exact.det(_square(value)),
    "trace": lambda value: _square(value).trace(),
    "rank": lambda value: exact.rank(_array(value)),
    "gcd": lambda value: math.gcd(*(_whole(bounded(cell)) for cell in _array(value).flat)),
    "min": lambda value: min(_array(value).flat, key=approximate),
    "max": lambda value: max(_array(value).flat, key=approximate),
}


def differences(left: Any, right: Any) -> list[Any]:
    """Entry by entry. `0` and `I` take the other side's shape, and a row may stand for a column."""
    if isinstance(left, Identity) and isinstance(right, Identity):
        return [left.scale - right.scale]
    if is_matrix(left) != is_matrix(right) and (right if is_matrix(left) else left) == 0:
        return exact.cells(left if is_matrix(left) else -right)
    if is_matrix(left) and is_matrix(right) and 1 in left.shape and left.shape == right.shape[::-1]:
        right = right.T
    return exact.cells(_add(left, _multiply(Fraction(-1), right)))
