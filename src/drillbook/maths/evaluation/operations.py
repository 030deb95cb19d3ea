"""What each operation does to values."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from drillbook.maths.evaluation import approximate as inexact
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import Array, is_matrix
from drillbook.maths.evaluation.surds import Inexact, Scalar, Surd, square_root
from drillbook.maths.evaluation.values import (
    Identity,
    Mismatch,
    Value,
    bits,
    bounded,
    is_exact,
    number,
    real,
    scaled,
    shape_text,
    whole,
)
from drillbook.maths.syntax.tree import Function, NotUnderstood, Sign, TooLarge
from drillbook.model import limits


def _square(value: Value) -> Array:
    if not is_matrix(value) or len(value) != value.shape[1]:
        raise Mismatch(f"a square matrix is needed, not {shape_text(value)}")
    return value


def _entries(value: Value) -> list[Scalar]:
    if not is_matrix(value):
        raise Mismatch(f"a matrix is needed, not {shape_text(value)}")
    return exact.cells(value)


def matrix(rows: Sequence[Sequence[Value]]) -> Array:
    """The matrix with those entries, which must be numbers."""
    if any(is_matrix(cell) or isinstance(cell, Identity) for row in rows for cell in row):
        raise NotUnderstood("a matrix holds blocks")
    return exact.array(rows)


def entry(values: Array, indices: list[int]) -> Scalar:
    """One entry of a matrix, or of a vector if there is one index. They count from 1."""
    place = indices if len(indices) == 2 else [indices[0], 1] if values.shape[1] == 1 else [1, indices[0]]
    if (len(indices) == 1 and 1 not in values.shape) or place[0] > len(values) or place[1] > values.shape[1]:
        raise Mismatch(f"{shape_text(values)} has no such entry")
    return number(values[place[0] - 1, place[1] - 1])


def add(left: Value, right: Value) -> Value:
    if type(left) is float and type(right) is float:
        return left + right
    if isinstance(left, Identity):
        return Identity(left.scale + right.scale) if isinstance(right, Identity) else add(right, left)
    if isinstance(right, Identity):
        right = right.sized(len(_square(left)))
    if not is_matrix(left) and not is_matrix(right):
        return bounded(left + right)
    if is_matrix(left) and is_matrix(right) and left.shape == right.shape:
        return bounded(left + right)
    raise Mismatch(f"{shape_text(left)} cannot be added to {shape_text(right)}")


def negative(value: Value) -> Value:
    return Identity(-value.scale) if isinstance(value, Identity) else -value


def multiply(left: Value, right: Value, sign: Sign = Sign.NONE) -> Value:
    """The product, or the quotient. Between two vectors, the sign tells the dot product from the cross product."""
    if sign is Sign.SLASH:
        right = 1 / number(right)
    if type(left) is float and type(right) is float:
        return left * right
    if isinstance(left, Identity) or isinstance(right, Identity):
        one, other = (side.scale if isinstance(side, Identity) else side for side in (left, right))
        multiple = multiply(one, other)
        return multiple if is_matrix(multiple) else Identity(number(multiple))
    if not is_matrix(left):
        return bounded(scaled(right, left) if is_matrix(right) else left * right)
    if not is_matrix(right):
        return bounded(scaled(left, right))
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
    """The product from the left, except that a row and what follows it may make a number first, as in X yᵀy."""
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


def _root(radicand: Value, order: Value = 2) -> Scalar:
    value, degree = number(radicand), whole(order)
    if not 0 < degree <= 100:
        raise Inexact
    if not is_exact(value):
        is_odd_root_of_negative = degree % 2 and not value.imag and value.real < 0
        base = -value if is_odd_root_of_negative else value
        result = inexact.power(base, inexact.converted(Fraction(1, degree), inexact.context_of(value)))
        return -result if is_odd_root_of_negative else result
    if degree == 2:
        return square_root(value)
    if isinstance(value, Surd) or bits(value) > 50 or (value < 0 and degree % 2 == 0):
        raise Inexact
    root = Fraction(round(abs(value.numerator) ** (1 / degree)), round(value.denominator ** (1 / degree)))
    if root**degree != abs(value):
        raise Inexact
    return root if value > 0 else -root


def power(base: Value, exponent: Value) -> Value:
    """A power of a number or of a square matrix. Raises Inexact where exact numbers give none."""
    if type(base) is float and type(exponent) is float:
        return inexact.power(base, exponent)
    if isinstance(exponent := number(exponent), Surd) or isinstance(base, Identity):
        raise Inexact
    if is_matrix(base):
        return _by_squaring(base, exponent if is_exact(exponent) else whole(exponent))
    if not is_exact(exponent):
        return inexact.power(inexact.converted(base, inexact.context_of(exponent)), exponent)
    if not (base or exponent) or (exponent.denominator > 1 and real(base) < 0):
        raise Inexact
    return _by_squaring(base, exponent)


def _by_squaring(base: Value, exponent: Fraction | int) -> Value:
    times = exponent.numerator
    if exponent.denominator > 1:
        base = _root(base, exponent.denominator)
    if times < 0:
        base = bounded(exact.inverse(_square(base)) if is_matrix(base) else 1 / number(base))
    if abs(times) > (limits.ENTRY_BITS if is_matrix(base) else limits.NUMBER_BITS):
        raise TooLarge("an exponent is too large")
    result = _square(base) if is_matrix(base) else base
    if not times:
        return exact.identity(len(base)) if is_matrix(base) else Fraction(1)
    for digit in f"{abs(times):b}"[1:]:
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
    scalar = number(value)
    return math.factorial(_count(scalar)) if is_exact(scalar) else inexact.function(Function.FACTORIAL, scalar)


def _binomial(top: Value, bottom: Value) -> Value:
    if is_exact(scalar := number(top)):
        return math.comb(_count(scalar), _count(bottom))
    return math.prod(((scalar - step) / (step + 1) for step in range(_count(bottom))), start=scalar**0)


def _absolute(value: Value) -> Value:
    if is_matrix(value):
        return _norm(value) if 1 in value.shape else exact.det(_square(value))
    return abs(number(value))


def _norm(value: Value) -> Value:
    if not is_matrix(value):
        return abs(number(value))
    if 1 not in value.shape:
        raise NotUnderstood("a matrix has several norms")
    return _root(bounded(sum(abs(cell) * abs(cell) for cell in exact.cells(value))))


def _rank(value: Value) -> int:
    if not all(map(is_exact, _entries(value))) or not is_matrix(value):
        raise inexact.NoValue  # rounding would make it full
    return exact.rank(value)


def _mean(value: Value) -> Scalar:
    entries = _entries(value)
    return number(bounded(sum(entries[1:], start=entries[0]))) / len(entries)


def _eigenvalues(value: Value) -> Value:
    """A column, the largest first. They must be real."""
    if len(square := _square(value)) == 2:
        trace = number(bounded(square.trace()))
        gap = _root(bounded(trace * trace - 4 * exact.det(square)))
        return matrix([[(trace + gap) / 2], [(trace - gap) / 2]])
    if is_exact(square[0, 0]):
        raise Inexact
    return matrix([[each] for each in inexact.eigenvalues(square.tolist())])


def _real_part(value: Value) -> Scalar:
    return scalar if is_exact(scalar := number(value)) else scalar.real


def transpose(value: Value) -> Value:
    """The transpose. That of a number is the number."""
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
    Function.GCD: lambda value: math.gcd(*map(whole, _entries(value))),
    Function.MEAN: _mean,
    Function.EIGENVALUES: _eigenvalues,
    Function.MIN: lambda value: min(_entries(value), key=real),
    Function.MAX: lambda value: max(_entries(value), key=real),
    Function.REAL_PART: _real_part,
    Function.IMAGINARY_PART: lambda value: number(value).imag,
}


def call(function: Function, *values: Value) -> Value:
    """The value of a function that we know. Raises Inexact where exact numbers give none."""
    if function in _FUNCTIONS:
        return _FUNCTIONS[function](*values)
    if is_exact(argument := number(values[0])):
        raise Inexact
    return inexact.function(function, argument)


def paired(left: Value, right: Value) -> list[tuple[Scalar, Scalar]]:
    """The entries of two values, each with its fellow. Raises Mismatch.

    `0` and `I` take the other side's shape, and a row may stand for a column.
    """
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


def differences(left: Value, right: Value) -> list[Scalar]:
    """How far each entry of one value is from its fellow in the other. Raises Mismatch."""
    return [one + -other for one, other in paired(left, right)]
