"""What a value is: a number, a matrix or a multiple of I. A vector is a matrix of one column; a 1×1 matrix a number."""

from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from drillbook.maths.evaluation import approximate as inexact
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import Array, is_matrix
from drillbook.maths.evaluation.surds import Inexact, Scalar, Surd, approximate
from drillbook.maths.syntax.tree import TooLarge
from drillbook.model import limits

if TYPE_CHECKING:
    from typing_extensions import TypeIs

# Types are compared by identity where it counts: `isinstance` is slow for Fraction, which has an abstract base.
_EXACT = frozenset((Fraction, int, bool, Surd))


class Mismatch(Exception):
    """The shapes of two values do not agree."""


class Identity(NamedTuple):
    """A multiple of I, whose size is that of the matrix it meets."""

    scale: Scalar

    def sized(self, size: int) -> Array:
        """The multiple as a matrix of that size."""
        return scaled(exact.identity(size), self.scale)


Value = Scalar | Array | Identity


def is_exact(number: Value) -> "TypeIs[Fraction | int | Surd]":
    """Whether a value is a number that holds no rounding."""
    return type(number) in _EXACT


def shape_text(value: Value) -> str:
    """A value's shape, for a message."""
    return "{}×{}".format(*value.shape) if is_matrix(value) else "I" if isinstance(value, Identity) else "a number"


def bits(value: Scalar) -> int:
    """How long a number is. A double counts for nothing."""
    if type(value) is Fraction or isinstance(value, int):
        top, bottom = value.as_integer_ratio()
        return (abs(top) | bottom).bit_length()
    if isinstance(value, Surd):
        return max(bits(coefficient) + radicand.bit_length() for radicand, coefficient in value.terms.items())
    if isinstance(value, (float, complex)) or not value:
        inexact.require_finite(value)
        return 0
    if not isinstance(size := inexact.PRECISE.mag(value), int):
        raise inexact.NoValue  # it is infinite, or not a number
    return abs(size)


def bounded(value: Value) -> Value:
    """The value, unless it is huge. Every result passes through here, so no later step meets a huge number."""
    if type(value) is float:
        inexact.require_finite(value)
    elif type(value) is not Fraction and is_matrix(value):
        if value.size == 1:
            return bounded(value[0, 0])
        if type(value[0, 0]) is float:
            inexact.require_finite(sum(exact.cells(value)))
        elif max(map(bits, exact.cells(value))) > limits.ENTRY_BITS:
            raise TooLarge("an entry of a matrix has too many digits")
    elif bits(value.scale if isinstance(value, Identity) else value) > limits.NUMBER_BITS:
        raise TooLarge("a number has too many digits")
    return Fraction(value) if isinstance(value, int) else value


def number(value: Value) -> Scalar:
    """The value, which must be a number. Raises Mismatch."""
    if is_matrix(value) or isinstance(value, Identity):
        raise Mismatch(f"a number is needed, not {shape_text(value)}")
    return value


def real(value: Value) -> Fraction | float:
    """The value as a number that can be put in order. Raises Mismatch or NoValue."""
    if is_exact(scalar := number(value)):
        return approximate(scalar)
    if scalar.imag:
        raise inexact.NoValue
    return scalar.real


def magnitude(value: Scalar) -> Fraction | float:
    """The absolute value, as a number that can be put in order."""
    if isinstance(value, Surd):
        return abs(approximate(value))
    return value.__abs__()


def whole(value: Value) -> int:
    """The value, which must be a whole number. Raises Inexact."""
    size = real(value)
    if size != int(size):
        raise Inexact
    return int(size)


def scaled(values: Array, factor: Scalar) -> Array:
    """A multiple of a matrix."""
    return exact.array([[cell * factor for cell in row] for row in values.tolist()])


def precise(value: Value) -> complex:
    """The value, which must be a number, at 50 digits. Raises Mismatch."""
    return inexact.converted(number(value), inexact.PRECISE)
