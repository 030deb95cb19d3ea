"""Reasons why two sides whose values differ may be meant as they stand. Each is a way in which people write."""

import re
from collections.abc import Callable
from fractions import Fraction
from math import gcd

from drillbook.checks.difference import CARRIED_ROUNDING, ROUGH, VERY_ROUGH, ValueDifference
from drillbook.checks.misreadings import may_lack_brackets
from drillbook.checks.rounding import decimals, is_literal
from drillbook.checks.words import CheckWords, stands_in
from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.calculus import INFINITY
from drillbook.maths.evaluation.evaluate import FAILURES, IDENTITY, Evaluator
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.identity import USUAL
from drillbook.maths.evaluation.operations import paired
from drillbook.maths.evaluation.values import Identity, Value, precise
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Call,
    Function,
    Group,
    Integral,
    Matrix,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Row,
    Sign,
    Sum,
    Symbol,
    free_symbols,
    has_a_slash,
    is_call,
    is_power_of_ten,
    substituted,
    ungrouped,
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


def is_said_to_be_rough(difference: ValueDifference) -> bool:
    """Words such as "about" stand beside it."""
    formula = difference.link.right.formula
    words = f"{formula.before[-40:]} {formula.after[:30]}"
    return not difference.is_rough and difference.out_by < VERY_ROUGH and stands_in(CheckWords.ROUGHLY, words)


def is_a_round_figure(difference: ValueDifference) -> bool:
    """As in 2¹⁰ = 10³ and 10 log 2 = 3."""
    right = difference.right
    is_a_figure = (is_literal(right) or is_power_of_ten(right)) and not right.holds(Quotient)
    if not (difference.numbers and is_a_figure and difference.out_by <= VERY_ROUGH):
        return False
    true, written = map(abs, difference.numbers)
    if not PRECISE.isint(written) or (PRECISE.isint(true) and true < 1000):
        return False
    digits = str(int(written))
    return bool(abs(true - written) <= 10 ** (len(digits) - len(digits.rstrip("0"))) / 2)


def has_rounded_steps(difference: ValueDifference) -> bool:
    """A table or a calculator gave its parts to as few digits as its result has."""
    left, right = difference.left, difference.right
    is_long = difference.calls(*Function) or sum(isinstance(node, Power | Quotient) for node in difference.nodes) > 1
    if not (is_long and is_literal(right) and decimals(right) and difference.out_by < CARRIED_ROUNDING / 4):
        return False
    if difference.numbers and isinstance(right, Number) and (terms := _terms_to_add(left)):
        return bool(abs(difference.numbers[0] - difference.numbers[1]) <= terms / 2 / 10 ** _places(right))
    return left.holds(Call, Quotient) or not _has_no_more_places(difference.values[0], right)


def _terms_to_add(node: Node) -> int:
    """To work out a definite integral of a polynomial. Each may be rounded by half a step. 0 for anything else."""
    if not isinstance(node, Integral) or node.body.holds(Call, Quotient, Binder) or decimals(node):
        return 0
    body = ungrouped(node.body)
    terms = body.terms if isinstance(body, Sum) else (body,)
    is_expanded = not any(term.holds(Sum) for term in terms) and not free_symbols(node)
    return len(terms) * sum(limit != Number("0") for limit in node.limits) if is_expanded else 0


def _places(number: Number) -> int:
    return len(number.text.replace(",", ".").rpartition(".")[2])


def _has_no_more_places(value: Value, written: Node) -> bool:
    """Then there was nothing to round."""
    if not (isinstance(value, Fraction) and isinstance(written, Number)):
        return False
    return bool(10 ** _places(written) % value.denominator == 0)


def is_shown_to_fail(difference: ValueDifference) -> bool:
    """A value is tried in an equation, and the note goes on to 5 ≠ 7, or to 5 = 7."""
    link, values = difference.link, frozenset(str(each) for each in difference.values if isinstance(each, Fraction))
    return len(values) == 2 and (link.chain.formula.scope, values) in link.maths.mentions.opposed_numbers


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


def is_a_modular_inverse(difference: ValueDifference) -> bool:
    """As in 3⁻¹ = 5, which nobody writes by a slip."""
    is_inverse = isinstance(difference.left, Power) and difference.left.exponent == Negative(Number("1"))
    return is_inverse and isinstance(difference.right, Number) and difference.right.text.isdigit()


def has_reduced_entries(difference: ValueDifference) -> bool:
    """Of a Boolean matrix, or of one of residues."""
    if difference.numbers or not (pairs := difference.whole_numbers):
        return False
    written, out_by = [other for _, other in pairs], [one - other for one, other in pairs if one != other]
    is_boolean = all(other == min(one, 1) for one, other in pairs)
    has_a_modulus = gcd(*out_by) > max(*written, 1) and (len(out_by) > 1 or max(written) == 1)
    return min(written) >= 0 and (is_boolean or has_a_modulus)


def opens_a_series(difference: ValueDifference) -> bool:
    """The first terms stand on the left, with their dots forgotten."""
    left, right = difference.left, difference.right
    is_endless = any(isinstance(part, Binder) and INFINITY in part.limits for part in right.walk())
    return is_endless and isinstance(left, Sum | Product) and not left.holds(Binder)


def computes_nothing(difference: ValueDifference) -> bool:
    """A contradiction, or row operations joined by "="."""
    divides = bool(difference.numbers) and any(isinstance(node, Quotient | Product) for node in difference.nodes)
    return is_literal(difference.left) and is_literal(difference.right) and not divides


def has_e_for_a_variable(difference: ValueDifference) -> bool:
    """An eccentricity is e too."""
    powers = (node for node in difference.nodes if isinstance(node, Power))
    is_a_base = any(power.base == Symbol("e") and power.exponent != Number("2") for power in powers)
    return Symbol("e") in difference.nodes and not is_a_base and not difference.calls(Function.LN, Function.LOG)


def is_the_same_angle(difference: ValueDifference) -> bool:
    """In degrees and in radians, but for whole turns, or put into its quadrant after an arctangent or an arccosine."""
    if difference.calls(Function.ARCTAN) and difference.left.holds(Negative):
        return True
    if not difference.numbers:
        return False
    one, other = difference.numbers
    smaller, larger = sorted((abs(one), abs(other)))
    is_converted = Symbol(r"\pi") in difference.nodes and _is_near(smaller * 180 / PRECISE.pi, larger)
    is_mirrored = difference.calls(Function.ARCCOS) and _is_near(one, -other)
    turns = (abs(one - other) / turn for turn in (360, 2 * PRECISE.pi) if difference.calls(Function.DEGREES))
    return is_converted or is_mirrored or any(count > 0.5 and abs(count - round(count)) < 1e-9 for count in turns)


def _is_near(one: complex, other: complex) -> bool:
    return bool(abs(one - other) <= ROUGH * abs(other))


def _has_the_value(node: Node, value: complex) -> bool:
    try:
        return _is_near(precise(Evaluator(context=PRECISE, convention=USUAL).value(node)), value)
    except FAILURES:
        return False


def has_left_out_brackets(difference: ValueDifference) -> bool:
    """A sum or a slash may take in what follows it, as in ∑ 2n − 1 and in 6/4·2 = 3/4."""
    if any(map(may_lack_brackets, difference.nodes)):
        return True
    for node in difference.left.walk():
        if difference.numbers and isinstance(node, Product) and Sign.SLASH in node.signs[:-1]:
            at = node.signs.index(Sign.SLASH) + 1
            top, bottom = Product(node.factors[:at], node.signs[: at - 1]), Product(node.factors[at:], node.signs[at:])
            if _has_the_value(substituted(difference.left, {node: Quotient(top, bottom)}), difference.numbers[1]):
                return True
    return False


def goes_on_from_the_result(difference: ValueDifference) -> bool:
    """As on a calculator: 2 + 3 = 5 · 4 = 20."""
    first = difference.right
    while isinstance(first, Sum | Product):
        first = first.parts()[0]
    if is_literal(difference.right) or is_literal(difference.left) or not isinstance(first, Number):
        return False
    return difference.numbers is not None and _has_the_value(first, difference.numbers[0])


def multiplies_shapes(difference: ValueDifference) -> bool:
    """As in 2×3 · 3×4 = 2×4."""
    left, right = (
        [node for node in side.walk() if isinstance(node, Number)] for side in (difference.left, difference.right)
    )
    is_a_shape = isinstance(difference.right, Product) and difference.right.signs == (Sign.CROSS,)
    return is_a_shape and len(left) >= 4 and left[1] == left[2] and right == [left[0], left[-1]]


def multiplies_entry_by_entry(difference: ValueDifference) -> bool:
    """A dot or a star between two matrices may mean that."""
    left = difference.left
    if not isinstance(left, Product) or len(left.factors) != 2 or Sign.NONE in left.signs:
        return False
    if not all(isinstance(factor, Matrix | Row) for factor in left.factors):
        return False
    try:
        first, second = (Evaluator(convention=USUAL).value(factor) for factor in left.factors)
        if not (is_matrix(first) and is_matrix(second) and first.shape == second.shape):
            return False
        return all(entry == written for entry, written in paired(first * second, difference.values[1]))
    except FAILURES:
        return False


def adds_a_percentage(difference: ValueDifference) -> bool:
    """As in 80 − 25% = 60."""
    terms = [term.inner if isinstance(term, Negative) else term for term in difference.left.parts()]
    return isinstance(difference.left, Sum) and len({is_call(term, Function.PERCENT) for term in terms}) == 2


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
    is_said_to_be_rough,
    is_a_round_figure,
    has_rounded_steps,
    is_shown_to_fail,
    is_a_whole_quotient,
    is_of_bits,
    has_telling_brackets,
    is_a_modular_inverse,
    has_reduced_entries,
    opens_a_series,
    computes_nothing,
    has_e_for_a_variable,
    is_the_same_angle,
    has_left_out_brackets,
    goes_on_from_the_result,
    multiplies_shapes,
    multiplies_entry_by_entry,
    adds_a_percentage,
    is_only_quoted,
    is_in_another_unit,
]
