"""The outer function of a composition."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from drillbook.drills.dice import Batch, Draws
from drillbook.drills.kind import ABSENT, Givens, RealNumber
from drillbook.drills.values import rounded
from drillbook.maths.evaluation.approximate import PRECISE, converted
from drillbook.maths.evaluation.exact import Number, over, root
from drillbook.maths.printing.latex import decimal

_NUDGE = Fraction(1, 1000)


class CompositionGivens(Givens):
    """One of these names the outer function, at the levels that have one."""

    power: Number = ABSENT
    is_log: bool = ABSENT
    is_exp: bool = ABSENT


class Outer(NamedTuple):
    """An outer function, with its derivative."""

    given: dict[str, Number]  # the field of CompositionGivens that names it
    form: str  # as TeX, with # for the inner function
    name: str  # as TeX in u, and so is the derivative
    derivative: str
    inputs: Sequence[int]  # where the slope is a simple fraction, and not 1 unless it is exp
    slope: Callable[[int], Number]
    precise: Callable[[RealNumber], RealNumber]
    value: Callable[[int], Number] | None = None

    def around(self, inner: str) -> str:
        """The composition, as TeX."""
        return self.form.replace("#", inner)


def _power(n: int, inputs: Sequence[int]) -> Outer:
    derivative = f"{n}u^{n - 1}" if n > 2 else f"{n}u"
    return Outer(
        {"power": n},
        f"(#)^{n}",
        f"u^{n}",
        derivative,
        inputs,
        lambda u: n * u ** (n - 1),
        lambda u: u**n,
        lambda u: u**n,
    )


SQUARE, CUBE, FOURTH = _power(2, (-4, -3, -2, 2, 3, 4)), _power(3, (-3, -2, -1, 2, 3)), _power(4, (-2, -1, 2))
RECIPROCAL = Outer(
    {"power": -1}, r"\frac{1}{#}", r"\frac{1}{u}", r"-\frac{1}{u^2}", (-3, -2, 2, 3, 4),
    lambda u: over(-1, u * u), lambda u: 1 / u, lambda u: over(1, u),
)  # fmt: skip
ROOT = Outer(
    {"power": Fraction(1, 2)}, r"\sqrt{#}", r"\sqrt{u}", r"\frac{1}{2\sqrt{u}}", (4, 9, 16, 25),
    lambda u: over(1, 2 * root(u)), PRECISE.sqrt, root,
)  # fmt: skip
LOG = Outer({"is_log": True}, r"\ln(#)", r"\ln u", r"\frac{1}{u}", range(2, 10), lambda u: over(1, u), PRECISE.ln)
EXP = Outer({"is_exp": True}, "e^{#}", "e^u", "e^u", (0,), lambda _: 1, PRECISE.exp, lambda _: 1)


def outer_of(givens: CompositionGivens) -> Outer:
    """The outer function that the givens name."""
    if givens.power is ABSENT:
        return EXP if givens.is_log is ABSENT else LOG
    return next(each for each in (SQUARE, CUBE, FOURTH, RECIPROCAL, ROOT) if each.given["power"] == givens.power)


def inputs_for(outers: Sequence[Outer], chosen: Batch, chance: Batch) -> Batch:
    """For each chosen outer function, a value of the inner one that suits it."""
    return np.choose(chosen, [np.array(each.inputs)[chance % len(each.inputs)] for each in outers])


def named(outers: Sequence[Outer], drawn: Draws) -> Draws:
    """Replaces the index `chosen` by the givens that name that outer function."""
    return ({**outers[given.pop("chosen")].given, **given} for given in drawn)


def nudged(f: Callable[[RealNumber], RealNumber], at: int, form: str) -> str:
    """A central difference in words. `form` is the function's value, with # for the number that moves."""
    ends = (at + _NUDGE, at - _NUDGE)
    above, below = (f(converted(end, PRECISE)) for end in ends)
    top = " - ".join(form.replace("#", decimal(end)) for end in ends)
    slope = rounded((above - below) / converted(2 * _NUDGE, PRECISE), 2)
    return rf"$\frac{{{top}}}{{{decimal(2 * _NUDGE)}}}$ is about ${slope}$"
