"""The outer function of a composition. The givens name it by `power`, `is_log` or `is_exp`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from drillbook.drills.dice import Batch
from drillbook.drills.kind import Case, Values
from drillbook.drills.values import rounded
from drillbook.maths.evaluation.approximate import PRECISE, converted
from drillbook.maths.evaluation.exact import over, root
from drillbook.maths.printing.latex import decimal

_NUDGE = Fraction(1, 1000)


class Outer(NamedTuple):
    given: Values
    form: str  # as TeX, with # for the inner function
    name: str  # as TeX in u, and so is the derivative
    derivative: str
    inputs: Sequence[int]  # where the slope is a simple fraction, and not 1 unless it is exp
    slope: Callable[[int], Any]
    precise: Callable[[Any], Any]
    value: Callable[[int], Any] | None = None

    def around(self, inner: str) -> str:
        return self.form.replace("#", inner)


def _power(n: int, inputs: Sequence[int]) -> Outer:
    derivative = f"{n}u" + f"^{n - 1}" * (n > 2)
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


def outer_of(c: Case) -> Outer:
    known = vars(c).items()
    return next(each for each in (SQUARE, CUBE, FOURTH, RECIPROCAL, ROOT, LOG, EXP) if each.given.items() <= known)


def inputs_for(outers: Sequence[Outer], chosen: Batch, chance: Batch) -> Batch:
    """For each chosen outer function, a value of the inner one that suits it."""
    return np.choose(chosen, [np.array(each.inputs)[chance % len(each.inputs)] for each in outers])


def named(outers: Sequence[Outer], drawn: Iterable[dict[str, Any]]) -> Iterator[Values]:
    """Replaces the index `chosen` by the givens that name that outer function."""
    return ({**outers[given.pop("chosen")].given, **given} for given in drawn)


def nudged(f: Callable[[Any], Any], at: int, form: str) -> str:
    """A central difference in words. `form` is the function's value, with # for the number that moves."""
    ends = (at + _NUDGE, at - _NUDGE)
    above, below = (f(converted(end, PRECISE)) for end in ends)
    top = " - ".join(form.replace("#", decimal(end)) for end in ends)
    slope = rounded((above - below) / converted(2 * _NUDGE, PRECISE), 2)
    return rf"$\frac{{{top}}}{{{decimal(2 * _NUDGE)}}}$ is about ${slope}$"
