"""Reasons why two sides whose values differ may be meant as they stand. Each is a way in which people write."""

import re
from collections.abc import Callable

from drillbook.checks.difference import ROUGH, VERY_ROUGH, ValueDifference
from drillbook.checks.rounding import decimals, is_literal
from drillbook.checks.words import CheckWords, stands_in
from drillbook.maths.evaluation.evaluate import IDENTITY, number_of
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.identity import USUAL
from drillbook.maths.evaluation.values import Identity, precise
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Call,
    Function,
    Group,
    Matrix,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sign,
    Sum,
    Symbol,
    has_a_slash,
    is_call,
)

_CONVERSIONS = (8, 60, 100, 3600, 10_000, *(base**power for base in (1000, 1024) for power in range(1, 5)))


def is_allowed(difference: ValueDifference) -> bool:
    """Whether the two sides may be meant as they stand."""
    if any(isinstance(value, Identity) for value in difference.values):
        return not any(map(is_matrix, difference.values))
    if any(isinstance(node, Symbol) and IDENTITY.fullmatch(node.base) for node in difference.nodes):
        return not any(isinstance(node, Matrix) for node in difference.nodes)  # I₁ may be a current
    return any(rule(difference) for rule in ALLOWED_DIFFERENCES)


def is_an_estimate(difference: ValueDifference) -> bool:
    """After ≈, only a decimal that is well out is doubted, and a handy figure may be out by a tenth."""
    if not difference.is_rough:
        return False
    is_a_decimal = is_literal(difference.right) and bool(decimals(difference.right))
    return (
        not is_a_decimal
        or difference.out_by <= ROUGH
        or (difference.gives_a_handy_figure and difference.out_by < VERY_ROUGH)
    )


def is_a_cut_off_series(difference: ValueDifference) -> bool:
    """As in sin 1 = 1 − 1/6 + 1/120."""
    has_a_series = difference.calls(Function.SIN, Function.COS, Function.EXP, Function.LN)
    return has_a_series and isinstance(difference.right, Sum) and difference.out_by < ROUGH


def is_a_whole_quotient(difference: ValueDifference) -> bool:
    """Rounded up or down, as in 100/30 = 4 buses, or by square brackets."""
    is_slashed = any(map(has_a_slash, difference.nodes))
    if not (difference.numbers and isinstance(difference.right, Number) and difference.right.text.isdigit()):
        return False
    is_rounded = (
        is_slashed
        or difference.link.left.text.startswith("[")
        or isinstance(difference.left, Quotient)
        or is_call(difference.left, Function.LOG)
    )
    return is_rounded and abs(difference.numbers[0] - difference.numbers[1]) < 1


def is_of_bits(difference: ValueDifference) -> bool:
    """Binary numbers, Boolean values, or the length of a string."""
    left, right = difference.left, difference.right
    numbers = [node.text for node in difference.nodes if isinstance(node, Number)]
    bits, long = [text for text in numbers if set(text) <= set("01.")], [text for text in numbers if len(text) > 2]
    is_plain = not any(side.holds(Symbol, Call, Application, Binder) for side in (left, right))
    is_boolean = is_plain and set("".join(numbers)) <= set("01")
    is_a_length = is_call(left, Function.ABS) and isinstance(left.parts()[0], Number)
    alone = (side.text for side in (left, right) if isinstance(side, Number))
    has_a_binary_side = any(re.fullmatch(r"1[01]*1[01]*(?<=[01]{4})", text) for text in alone)
    is_binary = len(long) > 1 and set(long) <= set(bits) and any("11" in text for text in long)
    return bool(difference.numbers) and (is_boolean or is_a_length or has_a_binary_side or is_binary)


def has_telling_brackets(difference: ValueDifference) -> bool:
    """Around a whole side they make a cycle, a Legendre symbol or a shape, and around an exponent a falling power."""
    wholes = [side.inner for side in (difference.left, difference.right) if isinstance(side, Group)]
    is_a_sign = bool(difference.numbers and abs(difference.numbers[1]) == 1)
    if _are_bracketed_fractions(difference.left) and (is_a_sign or _are_bracketed_fractions(difference.right)):
        return True
    is_a_shape = any(isinstance(inner, Product) and set(inner.signs) == {Sign.CROSS} for inner in wholes)
    exponents = (node.exponent for node in difference.nodes if isinstance(node, Power))
    is_falling = any(isinstance(each, Group) and isinstance(each.inner, Number) for each in exponents)
    return (
        is_a_shape or is_falling or any(isinstance(inner, Number | Quotient) and is_literal(inner) for inner in wholes)
    )


def _are_bracketed_fractions(node: Node) -> bool:
    node = node.inner if isinstance(node, Negative) else node
    factors = node.factors if isinstance(node, Product) else (node,)
    return all(isinstance(factor, Group) and isinstance(factor.inner, Quotient) for factor in factors)


def computes_nothing(difference: ValueDifference) -> bool:
    """A contradiction, or row operations joined by "="."""
    divides = bool(difference.numbers) and any(isinstance(node, Quotient | Product) for node in difference.nodes)
    return is_literal(difference.left) and is_literal(difference.right) and not divides


def has_e_for_a_variable(difference: ValueDifference) -> bool:
    """An eccentricity is e too."""
    powers = (node for node in difference.nodes if isinstance(node, Power))
    is_a_base = any(power.base == Symbol("e") and power.exponent != Number("2") for power in powers)
    return Symbol("e") in difference.nodes and not is_a_base and not difference.calls(Function.LN, Function.LOG)


def goes_on_from_the_result(difference: ValueDifference) -> bool:
    """As on a calculator: 2 + 3 = 5 · 4 = 20."""
    first = difference.right
    while isinstance(first, Sum | Product):
        first = first.parts()[0]
    if is_literal(difference.right) or is_literal(difference.left) or not isinstance(first, Number):
        return False
    numbers, start = difference.numbers, precise(number_of(first.text, USUAL.thousands))
    return numbers is not None and abs(start - numbers[0]) <= ROUGH * abs(numbers[0])


def is_only_quoted(difference: ValueDifference) -> bool:
    """As in: if 2 + 2 = 5, then anything follows."""
    left = difference.link.left
    before = left.formula.before
    return left.start < 3 and (before.endswith(tuple('"“„«')) or stands_in(CheckWords.SUPPOSES, before, "{}:? $"))


def is_in_another_unit(difference: ValueDifference) -> bool:
    """As in $2^{32} = 4$ GB, where the unit stands after the formula. Percent often goes unsaid."""
    result = difference.link.right
    if not difference.numbers:
        return False
    is_last = not result.formula.tex[result.tokens[-1].end :].strip()
    factors = _CONVERSIONS if is_last and re.match(r"[ *_]*(?:[^\W\d_]|%|°)", result.formula.after) else ()
    true, written = map(abs, difference.numbers)
    is_in_percent = is_literal(difference.right) and true <= 2 and abs(100 * true - written) <= ROUGH * written
    smaller, larger = sorted((true, written))
    return is_in_percent or any(abs(smaller * factor - larger) <= ROUGH * larger for factor in factors)


ALLOWED_DIFFERENCES: list[Callable[[ValueDifference], bool]] = [
    is_an_estimate,
    is_a_cut_off_series,
    is_a_whole_quotient,
    is_of_bits,
    has_telling_brackets,
    computes_nothing,
    has_e_for_a_variable,
    goes_on_from_the_result,
    is_only_quoted,
    is_in_another_unit,
]
