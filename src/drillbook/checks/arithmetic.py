"""Compares two sides that both have a value. A false alarm costs more than a miss, so it abstains where unsure."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from drillbook import limits
from drillbook.checks.corrections import equation_of, in_one_row
from drillbook.checks.fault import Fault
from drillbook.checks.rounding import decimals, gaps, is_literal, may_be_inexact, may_be_rounded
from drillbook.maths import latex
from drillbook.maths.approximate import Context
from drillbook.maths.evaluate import Convention, Definition, Evaluator, values_of
from drillbook.maths.identity import USUAL, are_close, conventions_for
from drillbook.maths.operations import Value, is_exact, paired
from drillbook.maths.parser import name_of
from drillbook.maths.tree import (
    Node,
    Number,
    Quotient,
    Symbol,
    free_symbols,
)
from drillbook.note_maths.chains import Side
from drillbook.problems import shorten

_TO_BE_SOLVED = re.compile(
    r"\b(?:solv\w+|suppos\w+|assum\w+|if|when|set(?:ting)?|let|find|such that|requir\w+|want|need|must|equations?|"
    r"constraints?|conditions?|new|now|another|check|test|try|løs\w*|antag|hvis|ligning\w*)\b[^.]*\.?[>\s]*$",
    re.IGNORECASE,
)
_SOLVED_FOR_A_MATRIX = re.compile(r"\b(?:solve|suppose|assume|such that|whether)\b[^.]*$", re.IGNORECASE)
_SHORT_DENOMINATOR = 20
_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "H", "T", r"\phi", r"\varphi", r"\psi", r"\sigma")
_OF_AN_INTEGRAL = 1e-7
_NOISE = 1e-12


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
        return _SOLVED_FOR_A_MATRIX.search(before) is not None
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


def fault_of(left: Side, right: Side, values: list[Value], relation: str) -> Fault:
    """It blames the result, which most write on the right."""
    text = shorten(f"{left.text} {relation} {right.text}", 160)
    is_value = left.node is not None and is_literal(left.node) and not isinstance(left.node, Quotient)
    is_result_first = is_value and right.node is not None and not is_literal(right.node)
    computed, result = (right, left) if is_result_first else (left, right)
    true, written = values[::-1] if is_result_first else values
    has_decimals = any(side.node and decimals(side.node) for side in (left, right))
    claimed = (
        " ".join(result.text.split()) if isinstance(result.node, Number) else latex.plain_text(written, has_decimals)
    )
    subject = (
        name
        if len(name := " ".join(computed.text.split())) <= 50
        else f"The {'right' if is_result_first else 'left'} side"
    )
    message = f"{subject} is {shorten(_shown(true, has_decimals, computed), 200)}, not {shorten(claimed, 200)}."
    fix = "Correct this result, or the numbers that it is computed from."
    at = (result if result.formula is right.formula else right).start
    value = latex.typeset(true, has_decimals)
    explanation = f"${in_one_row(computed)}$ is ${value}$, not ${in_one_row(result)}$."
    corrected = result.rewritten(value)
    correction = equation_of(*((corrected, relation, right) if is_result_first else (left, relation, corrected)))
    is_a_value = result.node is not None and is_literal(result.node)
    return Fault("arithmetic", message, fix, text, "error", at, (), correction if is_a_value else "", explanation)


def _shown(value: Value, as_decimal: bool, side: Side) -> str:
    """In the form in which the result was written, and exactly too where that is short and new."""
    is_short = isinstance(value, Fraction) and 1 < value.denominator <= _SHORT_DENOMINATOR
    is_new = as_decimal and is_short and not (side.node and is_literal(side.node))
    return latex.plain_text(value, as_decimal) + f" ({value})" * is_new
