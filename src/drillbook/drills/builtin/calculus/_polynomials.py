"""Polynomials as the calculus kinds draw, differentiate and print them.

In several variables the givens hold `terms`, each a row of its coefficient and its powers. In one variable they hold
the coefficients, from the highest power down.
"""

import operator
from collections.abc import Iterable, Sequence
from math import prod

import numpy as np

from drillbook.drills.builtin import printing
from drillbook.drills.dice import Batch
from drillbook.drills.kind import RealNumber
from drillbook.maths.evaluation.exact import Array, Number, array
from drillbook.maths.printing import latex


class Polynomial:
    """Each term is its coefficient, and then its power of each variable in `names`."""

    def __init__(self, terms: Iterable[Iterable[Number]], names: str = "xy") -> None:
        self.terms, self.names = [term for term in map(tuple, terms) if term[0]], names

    @classmethod
    def of(cls, coefficients: Sequence[RealNumber] | Array, name: str = "x") -> "Polynomial":
        """In one variable, from the highest power down."""
        return cls(zip(coefficients, reversed(range(len(coefficients))), strict=True), name)

    def by(self, name: str) -> "Polynomial":
        """The derivative by that variable."""
        at = self.names.index(name) + 1
        lowered = ((term[0] * term[at], *term[1:at], term[at] - 1, *term[at + 1 :]) for term in self.terms)
        return Polynomial(lowered, self.names)

    def _values(self, point: Iterable[RealNumber]) -> list[RealNumber]:
        return [prod(map(operator.pow, point, term[1:]), start=term[0]) for term in self.terms]

    def at(self, *point: RealNumber) -> RealNumber:
        """The value at the point."""
        return sum(self._values(point))

    def gradient(self, point: Sequence[Number] | Array) -> Array:
        return array([self.by(name).at(*point) for name in self.names])

    def hessian(self, point: Sequence[Number] | Array) -> Array:
        return array([self.by(name).gradient(point) for name in self.names])

    @property
    def tex(self) -> str:
        """The polynomial as TeX."""

        def monomial(powers: Sequence[Number]) -> str:
            pairs = zip(self.names, powers, strict=True)
            return "".join(_raised(name, power) for name, power in pairs if power)

        return latex.combination((term[0] for term in self.terms), (monomial(term[1:]) for term in self.terms))

    def filled(self, *point: Number) -> str:
        """With the point's numbers put in."""

        def product(coefficient: Number, *powers: Number) -> str:
            pairs = zip(point, powers, strict=True)
            factors = (_raised(printing.factor(value), power) for value, power in pairs if power)
            return r" \cdot ".join((latex.latex(coefficient), *factors))

        return latex.signed_sum(product(*term) for term in self.terms)

    def added_up(self, *point: Number) -> str:
        """The value at the point, after those of the terms if there are several."""
        values = [value for value in self._values(point) if value]
        total = latex.latex(sum(values))
        return f"{latex.signed_sum(values)} = {total}" if len(values) > 1 else total


def _raised(base: str, power: Number) -> str:
    return f"{base}^{power}" if power > 1 else base


def with_powers(coefficients: Batch, powers: Batch) -> Batch:
    """A batch of terms."""
    return np.concatenate([coefficients[:, :, None], powers], axis=2)


def derivatives(terms: Batch, points: Batch, *axes: int) -> Batch:
    """For a batch, the derivative along each of the axes in turn. With none it is the value."""
    factors, powers = terms[:, :, 0], terms[:, :, 1:].copy()
    for axis in axes:
        factors = factors * powers[:, :, axis]
        powers[:, :, axis] -= 1
    result: Batch = (factors * (points[:, None, :] ** np.maximum(powers, 0)).prod(axis=2)).sum(axis=1)
    return result


def gradients(terms: Batch, points: Batch, *axes: int) -> Batch:
    return np.stack([derivatives(terms, points, *axes, axis) for axis in (0, 1)], axis=1)


def hessians(terms: Batch, points: Batch) -> Batch:
    return np.stack([gradients(terms, points, axis) for axis in (0, 1)], axis=1)


def with_linear_part(terms: Batch, coefficients: Batch) -> Batch:
    """The terms, and two more: a multiple of x and one of y."""
    powers = np.broadcast_to(np.eye(2, dtype=int), (len(terms), 2, 2))
    return np.concatenate([terms, with_powers(coefficients, powers)], axis=1)
