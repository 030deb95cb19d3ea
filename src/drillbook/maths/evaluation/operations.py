"""What each operation does to values. A vector is a matrix of one column, and a 1×1 matrix is a number."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from drillbook.maths.evaluation import approximate as inexact
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.surds import Inexact, Surd, approximate, square_root
from drillbook.maths.syntax.tree import Function, NotUnderstood, Sign, TooLarge
from drillbook.model import limits

Value = Any  # a number of any of our kinds, an array of them, or an Identity
_EXACT = (Fraction, int, Surd)


class Mismatch(Exception):
    """The shapes do not agree."""


class Identity(NamedTuple):
    """A multiple of I, whose size is that of the matrix it meets."""

    scale: Any

    def sized(self, size: int) -> Any:
        return exact.identity(size) * self.scale


def is_exact(number: Value) -> bool:
    return type(number) is not float and isinstance(number, _EXACT)


def shape_text(value: Value) -> str:
    return "{}×{}".format(*value.shape) if is_matrix(value) else "I" if isinstance(value, Identity) else "a number"


def _bits(value: Value) -> int:
    if type(value) is Fraction:
        top, bottom = value.as_integer_ratio()
        return (abs(top) | bottom).bit_length()
    if isinstance(value, Surd):
        return max(_bits(coefficient) + radicand.bit_length() for radicand, coefficient in value.terms.items())
    if not is_exact(value):
        size = abs(inexact.require_finite(value))
        return 0 if isinstance(size, float) or not size else abs(int(inexact.PRECISE.mag(size)))
    return int(value).bit_length()


def bounded(value: Value) -> Value:
    """Every result passes through here, so no later step meets a huge number."""
    if isinstance(value, float):
        return inexact.require_finite(value)
    if is_matrix(value):
        if value.size == 1:
            return bounded(value[0, 0])
        if type(value[0, 0]) is float:
            inexact.require_finite(sum(value.flat))
        elif max(map(_bits, value.flat)) > limits.ENTRY_BITS:
            raise TooLarge("an entry of a matrix has too many digits")
    elif _bits(value.scale if isinstance(value, Identity) else value) > limits.NUMBER_BITS:
        raise TooLarge("a number has too many digits")
    return Fraction(value) if isinstance(value, int) else value


def number(value: Value) -> Value:
    if type(value) is not float and (is_matrix(value) or isinstance(value, Identity)):
        raise Mismatch(f"a number is needed, not {shape_text(value)}")
    return value


def real(value: Value) -> Value:
    """A number that can be put in order."""
    if is_exact(number(value)):
        return approximate(value)
    if value.imag:
        raise inexact.NoValue
    return value.real


def whole(value: Value) -> int:
    size = real(value)
    if size != int(size):
        raise Inexact
    return int(size)


def _square(value: Value) -> Value:
    if not is_matrix(value) or len(value) != value.shape[1]:
        raise Mismatch(f"a square matrix is needed, not {shape_text(value)}")
    return value


def _array(value: Value) -> Value:
    if not is_matrix(value):
        raise Mismatch(f"a matrix is needed, not {shape_text(value)}")
    return value


def matrix(rows: Sequence[Sequence[Value]]) -> Value:
    if any(is_matrix(cell) or isinstance(cell, Identity) for row in rows for cell in row):
        raise NotUnderstood("a matrix holds blocks")
    return exact.array(rows)


def entry(values: Value, indices: list[int]) -> Value:
    place = indices if len(indices) == 2 else [indices[0], 1] if values.shape[1] == 1 else [1, indices[0]]
    if (len(indices) == 1 and 1 not in values.shape) or place[0] > len(values) or place[1] > values.shape[1]:
        raise Mismatch(f"{shape_text(values)} has no such entry")
    return values[place[0] - 1, place[1] - 1]


def add(left: Value, right: Value) -> Value:
    if isinstance(left, float) and isinstance(right, float):
        return left + right
    if isinstance(left, Identity) and isinstance(right, Identity):
        return Identity(left.scale + right.scale)
    if isinstance(left, Identity):
        left, right = right, left
    if isinstance(right, Identity):
        right = right.sized(len(_square(left)))
    if getattr(left, "shape", ()) != getattr(right, "shape", ()):
        raise Mismatch(f"{shape_text(left)} cannot be added to {shape_text(right)}")
    return bounded(left + right)


def negative(value: Value) -> Value:
    return Identity(-value.scale) if isinstance(value, Identity) else -value


def multiply(left: Value, right: Value, sign: Sign = Sign.NONE) -> Value:
    if sign is Sign.SLASH:
        right = 1 / number(right)
    if isinstance(left, float) and isinstance(right, float):
        return left * right
    if isinstance(left, Identity) or isinstance(right, Identity):
        scaled = multiply(*(side.scale if isinstance(side, Identity) else side for side in (left, right)))
        return scaled if is_matrix(scaled) else Identity(scaled)
    if not (is_matrix(left) and is_matrix(right)):
        return bounded(right * left if is_matrix(right) else left * right)
    if sign is not Sign.NONE and left.shape == right.shape and 1 in left.shape:
        if sign is Sign.DOT:
            return bounded((left * right).sum())
        if left.size == 3:
            after, before = [1, 2, 0], [2, 0, 1]
            crossed = left.take(after) * right.take(before) - left.take(before) * right.take(after)
            return bounded(crossed.reshape(left.shape))
    if left.shape[1] != len(right):
        raise Mismatch(f"{shape_text(left)} cannot be multiplied by {shape_text(right)}")
    return bounded(left @ right)


def product(values: Sequence[Value], signs: Sequence[Sign]) -> Value:
    """From the left, except that a row and what follows it may make a number first, as in X yᵀy."""
    waiting: list[Value] = []
    result = values[0]
    for value, sign in zip(values[1:], signs, strict=True):
        if type(value) is float and type(result) is float and not waiting:
            result = result / value if sign is Sign.SLASH else result * value
            continue
        if sign is Sign.NONE and is_matrix(value) and is_matrix(result) and len(value) == 1 != result.shape[1]:
            waiting.append(result)
            result = value
            continue
        result = multiply(result, value, sign)
        if waiting and not is_matrix(result):
            result = multiply(waiting.pop(), result)
    return multiply(waiting[-1], result) if waiting else result


def _root(value: Value, degree: Value = 2) -> Value:
    value, degree = number(value), whole(degree)
    if not 0 < degree <= 100:
        raise Inexact
    if not is_exact(value):
        is_odd_root_of_negative = degree % 2 and not value.imag and value.real < 0
        base = -value if is_odd_root_of_negative else value
        result = inexact.power(base, inexact.converted(Fraction(1, degree), inexact.context_of(value)))
        return -result if is_odd_root_of_negative else result
    if degree == 2:
        return square_root(value)
    if isinstance(value, Surd) or _bits(value) > 50 or (value < 0 and degree % 2 == 0):
        raise Inexact
    result = Fraction(round(abs(value.numerator) ** (1 / degree)), round(value.denominator ** (1 / degree)))
    if result**degree != abs(value):
        raise Inexact
    return result if value > 0 else -result


def power(base: Value, exponent: Value) -> Value:
    if type(base) is float and type(exponent) is float:
        return inexact.power(base, exponent)
    if isinstance(number(exponent), Surd) or isinstance(base, Identity):
        raise Inexact
    if not is_exact(exponent):
        if not is_matrix(base):
            return inexact.power(base, exponent)
        exponent = Fraction(whole(exponent))
    if not is_matrix(base) and (not (base or exponent) or (exponent.denominator > 1 and approximate(base) < 0)):
        raise Inexact
    if exponent.denominator > 1:
        base = _root(base, exponent.denominator)
    if exponent.numerator < 0:
        base = bounded(exact.inverse(_square(base)) if is_matrix(base) else 1 / base)
    if abs(exponent.numerator) > (limits.ENTRY_BITS if is_matrix(base) else limits.NUMBER_BITS):
        raise TooLarge("an exponent is too large")
    result = _square(base) if is_matrix(base) else base
    if not exponent:
        return exact.identity(len(base)) if is_matrix(base) else Fraction(1)
    for digit in f"{abs(exponent.numerator):b}"[1:]:
        result = multiply(result, result)
        result = multiply(result, base) if digit == "1" else result
    return result


def _count(value: Value) -> int:
    if whole(value) > 1000:
        raise TooLarge("a factorial is too large")
    if whole(value) < 0:
        raise Inexact
    return whole(value)


def _factorial(value: Value) -> Value:
    return math.factorial(_count(value)) if is_exact(number(value)) else inexact.function(Function.FACTORIAL, value)


def _binomial(top: Value, bottom: Value) -> Value:
    if is_exact(number(top)):
        return math.comb(_count(top), _count(bottom))
    return math.prod(((top - step) / (step + 1) for step in range(_count(bottom))), start=top**0)


def _absolute(value: Value) -> Value:
    if is_matrix(value):
        return _norm(value) if 1 in value.shape else exact.det(_square(value))
    return abs(value) if not is_exact(number(value)) else -value if approximate(value) < 0 else value


def _norm(value: Value) -> Value:
    if is_matrix(value) and 1 not in value.shape:
        raise NotUnderstood("a matrix has several norms")
    return (
        _root(bounded(sum(_absolute(c) * _absolute(c) for c in value.flat))) if is_matrix(value) else _absolute(value)
    )


def _rank(value: Value) -> int:
    if not all(map(is_exact, _array(value).flat)):
        raise inexact.NoValue  # rounding would make it full
    return exact.rank(value)


def _eigenvalues(value: Value) -> Value:
    """A column, the largest first. They must be real."""
    if len(_square(value)) == 2:
        trace = bounded(value.trace())
        gap = _root(bounded(trace * trace - 4 * exact.det(value)))
        return matrix([[(trace + gap) / 2], [(trace - gap) / 2]])
    if is_exact(value[0, 0]):
        raise Inexact
    return matrix([[each] for each in inexact.eigenvalues(value.tolist())])


def transpose(value: Value) -> Value:
    """That of a number is itself."""
    return value.T if is_matrix(value) else value


_FUNCTIONS: dict[Function, Callable[..., Value]] = {
    Function.ROOT: _root,
    Function.ABS: _absolute,
    Function.NORM: _norm,
    Function.FLOOR: lambda value: math.floor(real(value)),
    Function.CEIL: lambda value: math.ceil(real(value)),
    Function.FACTORIAL: _factorial,
    Function.BINOMIAL: _binomial,
    Function.DET: lambda value: exact.det(_square(value)),
    Function.TRACE: lambda value: _square(value).trace(),
    Function.RANK: _rank,
    Function.GCD: lambda value: math.gcd(*(whole(bounded(cell)) for cell in _array(value).flat)),
    Function.MEAN: lambda value: bounded(_array(value).sum()) / value.size,
    Function.EIGENVALUES: _eigenvalues,
    Function.MIN: lambda value: min(_array(value).flat, key=real),
    Function.MAX: lambda value: max(_array(value).flat, key=real),
    Function.REAL_PART: lambda value: value if is_exact(number(value)) else value.real,
    Function.IMAGINARY_PART: lambda value: 0 if is_exact(number(value)) else value.imag,
}


def call(function: Function, *values: Value) -> Value:
    """Raises Inexact where exact numbers give none."""
    if function in _FUNCTIONS:
        return _FUNCTIONS[function](*values)
    if is_exact(number(values[0])):
        raise Inexact
    return inexact.function(function, values[0])


def paired(left: Value, right: Value) -> list[tuple[Value, Value]]:
    """Entry with entry. `0` and `I` take the other side's shape, and a row may stand for a column."""
    if isinstance(left, Identity) and isinstance(right, Identity):
        return [(left.scale, right.scale)]
    if is_matrix(right) and not is_matrix(left):
        return [(one, other) for other, one in paired(right, left)]
    if isinstance(right, Identity):
        right = right.sized(len(_square(left)))
    elif is_matrix(left) and not is_matrix(right) and right == 0:
        right = left * 0
    elif is_matrix(left) and is_matrix(right) and 1 in left.shape and left.shape == right.shape[::-1]:
        right = right.T
    if isinstance(left, Identity) or getattr(left, "shape", ()) != getattr(right, "shape", ()):
        raise Mismatch(f"{shape_text(left)} cannot equal {shape_text(right)}")
    return list(zip(exact.cells(left), exact.cells(right), strict=True))


def differences(left: Value, right: Value) -> list[Value]:
    return [one + -other for one, other in paired(left, right)]
