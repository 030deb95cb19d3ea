"""Values that cannot be held exactly, computed by mpmath: in doubles to search quickly, or at 50 digits to be sure."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from fractions import Fraction
from functools import cache
from typing import Any

from drillbook.maths.evaluation.surds import Scalar, Surd, approximate
from drillbook.maths.syntax.tree import Function, TooLarge

_DIGITS = 50
_LARGEST_EXPONENT = 7_000  # of e; about as many digits as an exact number may have
_LARGEST_ANGLE = 10**15
_GAUSS_POINTS = (4, 7, 12, 20, 32)
_INTEGRAL_ERROR = 1e-9
_FAR = 100
_NAMES = {Function.ARCSIN: "asin", Function.ARCCOS: "acos", Function.ARCTAN: "atan", Function.LOG: "ln"}
_GROWING = (Function.EXP, Function.SINH, Function.COSH, Function.TANH, Function.COTH, Function.FACTORIAL)
_LARGEST_ARGUMENTS = {Function.LN: math.inf, Function.LOG: math.inf} | dict.fromkeys(_GROWING, _LARGEST_EXPONENT)


class NoValue(ArithmeticError):
    """An expression has no value, such as the logarithm of a negative number, or a series that does not settle."""


class Context:
    """mpmath's constants and functions at one precision. mpmath is slow to load, so that waits until one is used."""

    pi: float
    e: float
    inf: float
    mpf: Callable[[float | str], float]
    mpc: Callable[[float, float], complex]
    isint: Callable[[complex], bool]
    workdps: Callable[[int], AbstractContextManager[None]]

    def __init__(self, digits: int | None) -> None:
        """With no `digits`, it computes in doubles."""
        self._digits = digits

    def __getattr__(self, name: str) -> Any:
        found = self.__dict__[name] = getattr(_mpmath_context(self._digits), name)
        return found


QUICK, PRECISE = Context(None), Context(_DIGITS)


@cache
def _mpmath_context(digits: int | None) -> object:
    import mpmath

    if digits is None:
        return mpmath.fp
    context = mpmath.MPContext()
    context.dps = digits
    return context


def converted(value: Scalar, context: Context) -> complex:
    """An exact number in that context; any other as it is."""
    if isinstance(value, float) or not isinstance(value, (Fraction, int, Surd)):
        return value
    top, bottom = (approximate(value) if isinstance(value, Surd) else value).as_integer_ratio()
    return top / bottom if context is QUICK else context.mpf(top) / bottom


def context_of(value: complex) -> Context:
    """The context that a number was computed in."""
    return QUICK if isinstance(value, (float, complex)) else PRECISE


def _checked(result: complex, *arguments: complex) -> complex:
    """Real numbers give a real one or none, since a note on real functions means no branch of ours."""
    if result.imag and not any(argument.imag for argument in arguments):
        raise NoValue
    return result


def require_finite(value: complex | Fraction) -> None:
    """Raises NoValue for an infinity and for what is not a number."""
    if value - value != 0:
        raise NoValue


def power(base: complex, exponent: complex) -> complex:
    """Raises NoValue or TooLarge."""
    context = context_of(base)
    if not base:
        if exponent.imag or exponent.real < 0:
            raise NoValue
        return base if exponent else base + 1
    if context is PRECISE and abs(exponent) * (abs(context.ln(abs(base))) + 1e-3) > _LARGEST_EXPONENT:
        raise TooLarge("a number has too many digits")
    return _checked(base**exponent, base, exponent)


def function(name: Function, argument: complex) -> complex:
    """The value of a function such as the sine. Raises NoValue or TooLarge."""
    context = context_of(argument)
    if abs(argument.imag) > _LARGEST_EXPONENT or abs(argument) > _LARGEST_ARGUMENTS.get(name, _LARGEST_ANGLE):
        raise TooLarge("a number has too many digits")
    try:
        return _checked(getattr(context, _NAMES.get(name) or name.name.lower())(argument), argument)
    except ValueError:
        raise NoValue from None


def integral(integrand: Callable[[float], complex], ends: Sequence[complex], context: Context) -> complex:
    """The definite integral, to about ten digits, whatever the context: more would take thousands of steps."""
    if any(end.imag for end in ends):
        raise NoValue
    low, high = (float(end.real) for end in ends)

    def at(place: float) -> complex:
        return complex(integrand(context.mpf(place)))

    value = _of_a_smooth_function(at, low, high) if math.isfinite(high - low) else None
    if value is None:
        value = _up_to_any_ends(at, low, high)
    return context.mpc(value.real, value.imag) if value.imag else context.mpf(value.real)


@cache
def _gauss_points(count: int) -> list[tuple[float, float]]:
    from numpy.polynomial.legendre import leggauss

    return list(zip(*(each.tolist() for each in leggauss(count)), strict=True))


def _of_a_smooth_function(at: Callable[[float], complex], low: float, high: float) -> complex | None:
    """With the few points that most integrals in notes need; None if more are needed."""
    middle, half, last = (low + high) / 2, (high - low) / 2, complex("inf")
    for count in _GAUSS_POINTS:
        terms = [weight * half * at(middle + half * place) for place, weight in _gauss_points(count)]
        value, size = sum(terms), sum(map(abs, terms))
        if abs(value - last) <= _INTEGRAL_ERROR * size:
            return value if abs(value) > 1e-13 * size else 0
        last = value
    return None


def _up_to_any_ends(at: Callable[[float], complex], low: float, high: float) -> complex:
    def guarded(place: float) -> complex:
        try:
            return at(place)
        except (ArithmeticError, TooLarge):
            # The rule's outermost points round onto the ends, where many an integrand has no value.
            if abs(place) > _FAR or min(abs(place - low), abs(place - high)) < 1e-9:
                return 0
            raise

    if any(math.isinf(end) and abs(guarded(math.copysign(100 * _FAR, end))) > 1e-6 for end in (low, high)):
        raise NoValue  # it does not die away
    value, error = QUICK.quad(guarded, [low, high], error=True, maxdegree=5)
    if not error <= _INTEGRAL_ERROR * max(abs(value), 1e-3) or abs(value) > 1e9:
        raise NoValue
    return complex(value if abs(value) > 1e-13 else 0)


def eigenvalues(rows: list[list[float]]) -> list[float]:
    """The eigenvalues, the largest first. A repeated one loses a share of its digits, so they are found with more."""
    with PRECISE.workdps(len(rows) * _DIGITS):
        found = PRECISE.eig(PRECISE.matrix(rows), left=False, right=False)
    if any(abs(each.imag) > 1e-30 for each in found):
        raise NoValue
    return sorted((+each.real if abs(each) > 1e-30 else PRECISE.zero for each in found), reverse=True)
