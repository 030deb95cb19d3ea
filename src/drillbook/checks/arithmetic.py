"""Compares two sides that both have a value. A false alarm costs more than a miss, so it abstains where unsure."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from drillbook.checks.rounding import decimals, gaps, is_literal, may_be_inexact, may_be_rounded
from drillbook.maths.evaluation.approximate import Context
from drillbook.maths.evaluation.evaluate import Convention, Definition, Evaluator, values_of
from drillbook.maths.evaluation.identity import USUAL, are_close, conventions_for
from drillbook.maths.evaluation.operations import paired
from drillbook.maths.evaluation.values import Value, is_exact
from drillbook.maths.syntax.parser import name_of
from drillbook.maths.syntax.tree import (
    Node,
    Number,
    Quotient,
    Symbol,
    free_symbols,
)
from drillbook.model import limits
from drillbook.notes.analysis.chains import Side
from drillbook.notes.analysis.definitions import is_closed

_TO_BE_SOLVED = re.compile(
    r"\b(?:solv\w+|suppos\w+|assum\w+|if|when|set(?:ting)?|let|find|such that|requir\w+|want|need|must|equations?|"
    r"constraints?|conditions?|new|now|another|check|test|try|løs\w*|antag|hvis|ligning\w*)\b[^.]*\.?[>\s]*$",
    re.IGNORECASE,
)
_SOLVED_FOR_A_MATRIX = re.compile(
    r"\b(?:solve|suppose|assume|such that|whether|iff?|when|unless)\b[^.]*$", re.IGNORECASE
)
_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "H", "T", r"\phi", r"\varphi", r"\psi", r"\sigma")
_OF_AN_INTEGRAL = 1e-7
_NOISE = 1e-12


class Mismatched(NamedTuple):
    """Two sides whose values differ, with no excuse."""

    sides: tuple[Side, Side]
    nodes: tuple[Node, Node]  # as they were compared: without units
    values: list[Value]
    definitions: Mapping[Node, Definition]
    is_certain: bool
    has_units: bool

    @property
    def result(self) -> int:
        """Which side is the result. Most write it on the right."""
        left, right = self.nodes
        return 0 if is_literal(left) and not isinstance(left, Quotient) and not is_literal(right) else 1


class Compared(NamedTuple):
    agree: bool
    values: list[Value]
    used: set[Node]  # the definitions that were needed


def compare(left: Node, right: Node, definitions: Mapping[Node, Definition], known: Mapping[Node, Value]) -> Compared:
    """They agree if they do under any convention, or but for rounding. Raises one of evaluate.FAILURES."""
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
    found, is_close = {USUAL: usual}, False
    for convention in conventions_for([*left.walk(), *right.walk()]):
        try:
            found[convention] = values(convention, {})
            is_close |= _are_equal(found[convention]) or may_be_rounded(
                left, right, partial(values, convention), convention.thousands, carries_error
            )
        except ArithmeticError:
            continue  # it has no value under that convention
    # The user is told the value under the convention that they seem to follow.
    nearest = usual if is_close else min(found.items(), key=_unlikeliness)[1]
    return Compared(is_close, nearest, evaluator.used)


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


def may_be_stale(left: Side, right: Side, names: set[Node], has_matrices: bool) -> bool:
    """A letter that had a value may be an unknown again, a function or a unit."""
    before = left.formula.before
    if has_matrices:
        is_a_condition = right.node == Number("0")  # as in det A = 0, which is said of matrices in general
        is_a_working = right.node is not None and is_closed(right.node) and not is_literal(right.node)
        return is_a_condition or (not is_a_working and _SOLVED_FOR_A_MATRIX.search(before) is not None)
    if not (left.node and right.node):
        return True
    written = [symbol for side in (left.node, right.node) for symbol in free_symbols(side)]
    unsure = (
        name for name in names if isinstance(name, Symbol) and name_of(name) in left.maybe_applied | right.maybe_applied
    )
    is_applied = any(name.base in _FUNCTION_LETTERS and written.count(name) == 1 for name in unsure)
    is_rule = bool(free_symbols(right.node))  # or its letter is a unit
    is_equation = len(set(free_symbols(left.node))) == 1 or right.node in (Number("0"), Number("1"))
    return is_applied or is_rule or is_equation or bool(_TO_BE_SOLVED.search(before))
