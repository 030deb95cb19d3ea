"""Derivatives for the proofs. They come from a function's values alone, with no rule of differentiation."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from drillbook.drills.kind import RealNumber
from drillbook.maths.evaluation.approximate import PRECISE, converted
from drillbook.maths.evaluation.exact import Array, Number, array, over

Function = Callable[..., RealNumber]
_STEP = PRECISE.mpf(2) ** -48


def in_one_variable(coefficients: Iterable[Number]) -> Function:
    """The polynomial with these coefficients, from the highest power down."""

    def value(x: RealNumber) -> RealNumber:
        total = 0
        for coefficient in coefficients:
            total = total * x + coefficient
        return total

    return value


def in_two_variables(terms: Array) -> Function:
    """The polynomial whose terms are rows of a coefficient and two powers."""
    rows = terms.tolist()
    return lambda x, y: sum(coefficient * x**i * y**j for coefficient, i, j in rows)


def slope(f: Function, at: Number = 0) -> Fraction:
    """The derivative. Exact for a polynomial up to degree 4."""
    return Fraction(8 * (f(at + 1) - f(at - 1)) - f(at + 2) + f(at - 2), 12)


def curvature(f: Function, at: Number = 0) -> Fraction:
    """The second derivative. Exact for a polynomial up to degree 5."""
    return Fraction(16 * (f(at + 1) + f(at - 1)) - f(at + 2) - f(at - 2) - 30 * f(at), 12)


def along(f: Function, point: Array, direction: Iterable[int]) -> Function:
    """A function of two variables, on the line through the point."""
    (x, y), (dx, dy) = point, direction
    return lambda t: f(x + t * dx, y + t * dy)


def gradient(f: Function, point: Array) -> Array:
    return array([slope(along(f, point, axis)) for axis in ((1, 0), (0, 1))])


def hessian(f: Function, point: Array) -> Array:
    xx, yy, diagonal = (curvature(along(f, point, direction)) for direction in ((1, 0), (0, 1), (1, 1)))
    xy = over(diagonal - xx - yy, 2)
    return array([[xx, xy], [xy, yy]])


def has_slope(f: Function, at: int, claimed: Number) -> bool:
    """Whether a smooth function has that derivative, to 20 places."""
    return bool(abs((f(at + _STEP) - f(at - _STEP)) / (2 * _STEP) - converted(claimed, PRECISE)) < 1e-20)
