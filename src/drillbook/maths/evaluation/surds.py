"""Exact sums of square roots, such as 1 + 2√3."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from math import gcd, isqrt
from typing import Union

Real = Union[Fraction, "Surd"]
# A number of any of our kinds. mpmath's are typed as the float and the complex whose interface they have.
Scalar = Union[int, Fraction, "Surd", float, complex]
_LARGEST_RADICAND = 10**10
_MOST_TERMS = 8


class Inexact(ArithmeticError):
    """The value exists, but cannot be held exactly."""


def square_root(value: Real | int) -> Real:
    """The exact square root. Raises Inexact where it is no surd."""
    if isinstance(value, Surd) or value < 0:
        raise Inexact
    radicand, outside = value.numerator * value.denominator, Fraction(1, value.denominator)
    if isqrt(radicand) ** 2 == radicand:
        return outside * isqrt(radicand)
    if radicand > _LARGEST_RADICAND:
        raise Inexact
    inside, factor = 1, 2
    # What has no factor up to its cube root is a square, or holds none.
    while factor**3 <= radicand:
        while radicand % factor**2 == 0:
            radicand, outside = radicand // factor**2, outside * factor
        if radicand % factor == 0:
            radicand, inside = radicand // factor, inside * factor
        factor += 1
    if isqrt(radicand) ** 2 == radicand:
        radicand, outside = 1, outside * isqrt(radicand)
    return _real({inside * radicand: outside})


def approximate(value: Real | int) -> Fraction:
    """The value as a fraction, right to 60 decimal places."""
    if not isinstance(value, Surd):
        return value if isinstance(value, Fraction) else Fraction(value)
    return sum((c * isqrt(r * 10**120) for r, c in value.terms.items()), Fraction(0)) / 10**60


def _terms(value: Scalar) -> Mapping[int, Fraction]:
    if isinstance(value, Surd):
        return value.terms
    if not isinstance(value, int | Fraction):
        raise Inexact
    return {1: Fraction(value)}


def _real(terms: Mapping[int, Fraction]) -> Real:
    kept = {radicand: coefficient for radicand, coefficient in sorted(terms.items()) if coefficient}
    if len(kept) > _MOST_TERMS:
        raise Inexact
    return Surd(kept) if kept.keys() - {1} else kept.get(1, Fraction(0))


class Surd:
    """A sum of roots: `terms` maps square-free numbers to their roots' coefficients. It is never rational, nor 0."""

    imag = 0

    def __init__(self, terms: Mapping[int, Fraction]) -> None:
        self.terms = terms

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Surd) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(tuple(self.terms.items()))

    def __abs__(self) -> Real:
        return -self if approximate(self) < 0 else self

    def __neg__(self) -> "Surd":
        return Surd({radicand: -coefficient for radicand, coefficient in self.terms.items()})

    def __add__(self, other: Scalar) -> Real:
        theirs = _terms(other)
        return _real({r: self.terms.get(r, Fraction(0)) + theirs.get(r, 0) for r in {*self.terms, *theirs}})

    def __sub__(self, other: Scalar) -> Real:
        return self + -other

    def __rsub__(self, other: Scalar) -> Real:
        return -self + other

    def __mul__(self, other: Scalar) -> Real:
        terms: dict[int, Fraction] = defaultdict(Fraction)
        for a, first in self.terms.items():
            for b, second in _terms(other).items():
                terms[a * b // gcd(a, b) ** 2] += first * second * gcd(a, b)
        return _real(terms)

    def __truediv__(self, other: Scalar) -> Real:
        return self * (1 / _real(_terms(other)))

    def __rtruediv__(self, other: Scalar) -> Real:
        # Multiplying by a conjugate clears one factor from under all the roots.
        factor = max(self.terms)
        for radicand in self.terms:
            factor = gcd(factor, radicand) if gcd(factor, radicand) > 1 else factor
        conjugate = Surd({r: -c if r % factor == 0 else c for r, c in self.terms.items()})
        return conjugate * other * (1 / (self * conjugate))

    __radd__, __rmul__ = __add__, __mul__
