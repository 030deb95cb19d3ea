"""Compares two sides that both have a value. A false alarm costs more than a miss, so it abstains where unsure."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from drillbook.checks.difference import ValueDifference
from drillbook.checks.rounding import decimals, gaps, is_literal, may_be_inexact, may_be_rounded
from drillbook.maths.evaluation.approximate import Context
from drillbook.maths.evaluation.evaluate import Convention, Definition, Evaluator, values_of
from drillbook.maths.evaluation.identity import USUAL, are_close, conventions_for
from drillbook.maths.evaluation.operations import paired
from drillbook.maths.evaluation.values import Value, is_exact
from drillbook.maths.syntax.tree import Node, Number, Quotient
from drillbook.model import limits
from drillbook.notes.analysis.chains import Side

_OF_AN_INTEGRAL = 1e-7
_NOISE = 1e-12


class Mismatched(NamedTuple):
    """A link whose values differ, which no rule allows."""

    difference: ValueDifference
    definitions: Mapping[Node, Definition]
    is_certain: bool
    has_units: bool

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.difference.link.left, self.difference.link.right

    @property
    def nodes(self) -> tuple[Node, Node]:
        """The sides as they were compared, without units."""
        return self.difference.left, self.difference.right

    @property
    def values(self) -> list[Value]:
        return self.difference.values

    @property
    def result(self) -> int:
        """Which side is the result. Most write it on the right."""
        left, right = self.nodes
        return 0 if is_literal(left) and not isinstance(left, Quotient) and not is_literal(right) else 1


class Compared(NamedTuple):
    """The values of two sides, and whether they agree."""

    agree: bool
    values: list[Value]
    used: set[Node]  # the definitions that were needed


def compare(left: Node, right: Node, definitions: Mapping[Node, Definition], known: Mapping[Node, Value]) -> Compared:
    """Two sides agree if they do under any convention, or but for rounding. Raises one of evaluate.FAILURES."""
    most_work = limits.STEPS_AT_A_POINT if definitions else limits.EVALUATION_STEPS

    def evaluate(convention: Convention, nudged: Mapping[Node, Fraction]) -> tuple[list[Value], Evaluator]:
        def evaluator(context: Context | None) -> Evaluator:
            return Evaluator({**known, **nudged}, definitions, None, context, convention, most_work=most_work)

        return values_of([left, right], evaluator)

    def values(convention: Convention, nudged: Mapping[Node, Fraction]) -> list[Value]:
        return evaluate(convention, nudged)[0]

    usual, evaluator = evaluate(USUAL, {})
    if _are_equal(usual) or _are_both_zero(usual, left, right):
        return Compared(True, usual, evaluator.used)
    bodies = [definitions[key].body for key in evaluator.used]
    carries_error = any(may_be_inexact(number) for body in bodies for number in decimals(body))
    found = {USUAL: usual}
    for convention in conventions_for([*left.walk(), *right.walk()]):
        try:
            found[convention] = plain = usual if convention == USUAL else values(convention, {})
            is_close = _are_equal(plain) or may_be_rounded(
                left, right, plain, partial(values, convention), convention.thousands, carries_error
            )
        except ArithmeticError:
            continue  # it has no value under that convention
        if is_close:
            return Compared(True, usual, evaluator.used)
    # The user is told the value under the convention that they seem to follow.
    return Compared(False, min(found.items(), key=_unlikeliness)[1], evaluator.used)


def _unlikeliness(reading: tuple[Convention, list[Value]]) -> tuple[float, bool]:
    out_by = max((abs(gap) / size for gap, size in gaps(reading[1]) if size), default=0)
    return round(float(out_by), 6), not reading[0].in_degrees


def _are_equal(values: list[Value]) -> bool:
    return are_close(values[0], values[1], _OF_AN_INTEGRAL)


def _are_both_zero(values: list[Value], left: Node, right: Node) -> bool:
    """A series, or the sine of π, comes out only nearly 0. A tiny number that is meant has a decimal or a power."""
    written = [part for side in (left, right) for part in side.walk() if isinstance(part, Number)]
    is_meant = Number("10") in written or decimals(left) or decimals(right)
    return not is_meant and all(not is_exact(one) and abs(one) < _NOISE for pair in paired(*values[:2]) for one in pair)
