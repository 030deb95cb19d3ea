"""Reasons why two sides whose values differ may be meant as they stand. Each is a way in which people write."""

import re
from collections.abc import Callable
from fractions import Fraction
from math import gcd

from drillbook.checks.difference import CARRIED_ROUNDING, ROUGH, VERY_ROUGH, Difference
from drillbook.checks.misreadings import is_a_loose_sum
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
    Derivative,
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


def is_allowed(difference: Difference) -> bool:
    """Whether the two sides may be meant as they stand."""
    if any(isinstance(value, Identity) for value in difference.values):
        return not any(map(is_matrix, difference.values))
    if any(isinstance(node, Symbol) and IDENTITY.fullmatch(node.base) for node in difference.nodes):
        return not any(isinstance(node, Matrix) for node in difference.nodes)  # I₁ may be a current
    return any(rule(difference) for rule in ALLOWED_DIFFERENCES)


def is_an_estimate(difference: Difference) -> bool:
    """After ≈, only a decimal that is well out is doubted, and a handy figure may be out by a tenth."""
    if not difference.is_rough:
        return False
    is_a_decimal = is_literal(difference.right) and bool(decimals(difference.right))
    return (
        not is_a_decimal
        or difference.out_by <= ROUGH
        or (difference.gives_a_handy_figure and difference.out_by < VERY_ROUGH)
    )


def is_a_cut_off_series(difference: Difference) -> bool:
    """As in sin 1 = 1 − 1/6 + 1/120."""
    has_a_series = difference.calls(Function.SIN, Function.COS, Function.EXP, Function.LN)
    return has_a_series and isinstance(difference.right, Sum) and difference.out_by < ROUGH


def is_said_to_be_rough(difference: Difference) -> bool:
    """Words such as "about" stand beside it."""
    formula = difference.link.right.formula
    words = formula.before[-40:] + " " + formula.after[:30]
    return not difference.is_rough and difference.out_by < VERY_ROUGH and stands_in(CheckWords.ROUGHLY, words)


def is_shown_to_fail(difference: Difference) -> bool:
    """A value is tried in an equation, and the note goes on to 5 ≠ 7, or to 5 = 7."""
    link, values = difference.link, frozenset(str(each) for each in difference.values if isinstance(each, Fraction))
    return len(values) == 2 and (link.chain.formula.scope, values) in link.maths.mentions.opposed_numbers


def is_a_whole_quotient(difference: Difference) -> bool:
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


def is_of_bits(difference: Difference) -> bool:
    """Binary numbers, Boolean values, or the length of a string."""
    digits = "".join(node.text for node in difference.nodes if isinstance(node, Number))
    is_plain = not any(isinstance(node, Symbol | Call | Application | Binder) for node in difference.nodes)
    is_a_length = is_call(difference.left, Function.ABS) and isinstance(difference.left.parts()[0], Number)
    is_binary = any(
        isinstance(side, Number) and re.fullmatch(r"1[01]*1[01]*(?<=[01]{4})", side.text)
        for side in (difference.left, difference.right)
    )
    long = [node.text for node in difference.nodes if isinstance(node, Number) and len(node.text) > 2]
    is_binary |= (
        len(long) > 1
        and all(re.fullmatch(r"[01]+(?:\.[01]+)?", text) for text in long)
        and any("11" in text for text in long)
    )
    return bool(difference.numbers) and (is_a_length or is_binary or (is_plain and set(digits) <= set("01")))


def has_telling_brackets(difference: Difference) -> bool:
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


def is_a_modular_inverse(difference: Difference) -> bool:
    """As in 3⁻¹ = 5, which nobody writes by a slip."""
    is_inverse = isinstance(difference.left, Power) and difference.left.exponent == Negative(Number("1"))
    return is_inverse and isinstance(difference.right, Number) and difference.right.text.isdigit()


def is_a_list(difference: Difference) -> bool:
    """As in 2^3=8,2^4=16, where the comma is no decimal mark."""
    bases = (node.base for node in difference.nodes if isinstance(node, Power))
    opens_with_it = isinstance(difference.right, Number) and difference.right.text.partition(",")[0] == str(
        difference.values[0]
    )
    return opens_with_it or any(isinstance(base, Number) and "," in base.text for base in bases)


def opens_a_series(difference: Difference) -> bool:
    """The first terms stand on the left, with their dots forgotten."""
    is_endless = any(isinstance(part, Binder) and INFINITY in part.limits for part in difference.right.walk())
    return (
        is_endless
        and isinstance(difference.left, Sum | Product)
        and not any(isinstance(part, Binder) for part in difference.left.walk())
    )


def has_a_loose_sum(difference: Difference) -> bool:
    """In ∑ 2n − 1, the 1 may be inside the sum."""
    return any(map(is_a_loose_sum, difference.nodes))


def computes_nothing(difference: Difference) -> bool:
    """A contradiction, or row operations joined by "="."""
    divides = bool(difference.numbers) and any(isinstance(node, Quotient | Product) for node in difference.nodes)
    return is_literal(difference.left) and is_literal(difference.right) and not divides


def has_e_for_a_variable(difference: Difference) -> bool:
    """An eccentricity is e too."""
    powers = (node for node in difference.nodes if isinstance(node, Power))
    is_a_base = any(power.base == Symbol("e") and power.exponent != Number("2") for power in powers)
    return Symbol("e") in difference.nodes and not is_a_base and not difference.calls(Function.LN, Function.LOG)


def changes_variable(difference: Difference) -> bool:
    """We do not know du/dx."""
    return any(isinstance(node, Derivative) and isinstance(node.body, Symbol) for node in difference.nodes)


def is_the_same_angle(difference: Difference) -> bool:
    """But for whole turns, or for the half turn by which an arctangent is put into its quadrant."""
    if difference.calls(Function.ARCTAN) and any(isinstance(node, Negative) for node in difference.left.walk()):
        return True
    if difference.numbers and _is_in_degrees_and_radians(difference):
        return True
    if (
        difference.numbers
        and difference.calls(Function.ARCCOS)
        and _is_near(difference.numbers[0], -difference.numbers[1])
    ):
        return True
    if not (difference.numbers and difference.calls(Function.DEGREES)):
        return False
    gap = abs(difference.numbers[0] - difference.numbers[1])
    return any(gap >= 1 and abs(gap / turn - round(gap / turn)) < 1e-9 for turn in (360, 2 * PRECISE.pi))


def _is_in_degrees_and_radians(difference: Difference) -> bool:
    smaller, larger = sorted(map(abs, difference.numbers or ()))
    return Symbol(r"\pi") in difference.nodes and _is_near(smaller * 180 / PRECISE.pi, larger)


def _is_near(one: complex, other: complex) -> bool:
    return bool(abs(one - other) <= ROUGH * abs(other))


def _has_the_value(node: Node, value: complex) -> bool:
    try:
        return _is_near(precise(Evaluator(context=PRECISE, convention=USUAL).value(node)), value)
    except FAILURES:
        return False


def divides_by_all_that_follows(difference: Difference) -> bool:
    """As in 6/4·2 = 3/4."""
    for node in difference.left.walk():
        if difference.numbers and isinstance(node, Product) and Sign.SLASH in node.signs[:-1]:
            at = node.signs.index(Sign.SLASH) + 1
            top, bottom = Product(node.factors[:at], node.signs[: at - 1]), Product(node.factors[at:], node.signs[at:])
            if _has_the_value(substituted(difference.left, {node: Quotient(top, bottom)}), difference.numbers[1]):
                return True
    return False


def goes_on_from_the_result(difference: Difference) -> bool:
    """As on a calculator: 2 + 3 = 5 · 4 = 20."""
    first = difference.right
    while isinstance(first, Sum | Product):
        first = first.parts()[0]
    is_worked_on = (
        first is not difference.right and not is_literal(difference.right) and not is_literal(difference.left)
    )
    return bool(
        difference.numbers
        and is_worked_on
        and isinstance(first, Number)
        and _has_the_value(first, difference.numbers[0])
    )


def is_a_round_figure(difference: Difference) -> bool:
    """As in 2¹⁰ = 10³ and 10 log 2 = 3."""
    if (
        not difference.numbers
        or difference.out_by > VERY_ROUGH
        or not (is_literal(difference.right) or is_power_of_ten(difference.right))
    ):
        return False
    true, written = map(abs, difference.numbers)
    if not PRECISE.isint(written) or (PRECISE.isint(true) and true < 1000) or difference.right.holds(Quotient):
        return False
    digits = str(int(written))
    return bool(abs(true - written) <= 10 ** (len(digits) - len(digits.rstrip("0"))) / 2)


def multiplies_shapes(difference: Difference) -> bool:
    """As in 2×3 · 3×4 = 2×4."""
    left, right = (
        [node for node in side.walk() if isinstance(node, Number)] for side in (difference.left, difference.right)
    )
    is_a_shape = isinstance(difference.right, Product) and difference.right.signs == (Sign.CROSS,)
    return is_a_shape and len(left) >= 4 and left[1] == left[2] and right == [left[0], left[-1]]


def is_only_quoted(difference: Difference) -> bool:
    """As in: if 2 + 2 = 5, then anything follows."""
    before = difference.link.left.formula.before
    return difference.link.left.start < 3 and (
        before.endswith(tuple('"“„«')) or stands_in(CheckWords.SUPPOSES, before, "{}:? $")
    )


def ends_in_a_label(difference: Difference) -> bool:
    """The number of the equation stands after a gap."""
    return re.search(r"(?:\\[ ,:;]|~|\\space)\s*\([\d.]+\)$", difference.link.right.text) is not None


def has_reduced_entries(difference: Difference) -> bool:
    """Of a Boolean matrix, or of one of residues."""
    if difference.numbers or not (pairs := difference.whole_numbers):
        return False
    written, out_by = [other for _, other in pairs], [one - other for one, other in pairs if one != other]
    is_boolean = all(other == min(one, 1) for one, other in pairs)
    has_a_modulus = gcd(*out_by) > max(*written, 1) and (len(out_by) > 1 or max(written) == 1)
    return min(written) >= 0 and (is_boolean or has_a_modulus)


def multiplies_entry_by_entry(difference: Difference) -> bool:
    """A dot or a star between two matrices may mean that."""
    if not (
        isinstance(difference.left, Product)
        and all(isinstance(factor, Matrix | Row) for factor in difference.left.factors)
    ):
        return False
    try:
        first, *others = (Evaluator(convention=USUAL).value(factor) for factor in difference.left.factors)
        if (
            Sign.NONE in difference.left.signs
            or others[1:]
            or not (is_matrix(first) and is_matrix(second := others[0]))
        ):
            return False
        return first.shape == second.shape and all(a == b for a, b in paired(first * second, difference.values[1]))
    except FAILURES:
        return False


def has_rounded_steps(difference: Difference) -> bool:
    """A table or a calculator gave its parts to as few digits as its result has."""
    is_long = difference.calls(*Function) or sum(isinstance(node, Power | Quotient) for node in difference.nodes) > 1
    if not (
        is_long
        and is_literal(difference.right)
        and decimals(difference.right)
        and difference.out_by < CARRIED_ROUNDING / 4
    ):
        return False
    if difference.numbers and isinstance(difference.right, Number) and (terms := _terms_to_add(difference.left)):
        return bool(abs(difference.numbers[0] - difference.numbers[1]) <= terms / 2 / 10 ** _places(difference.right))
    return difference.left.holds(Call, Quotient) or not _has_no_more_places(difference.values[0], difference.right)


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


def adds_a_percentage(difference: Difference) -> bool:
    """As in 80 − 25% = 60."""
    terms = [term.inner if isinstance(term, Negative) else term for term in difference.left.parts()]
    return isinstance(difference.left, Sum) and len({is_call(term, Function.PERCENT) for term in terms}) == 2


def is_in_another_unit(difference: Difference) -> bool:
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


ALLOWED_DIFFERENCES: list[Callable[[Difference], bool]] = [
    is_an_estimate,
    is_a_cut_off_series,
    is_said_to_be_rough,
    is_shown_to_fail,
    is_a_whole_quotient,
    is_of_bits,
    has_telling_brackets,
    is_a_list,
    is_a_modular_inverse,
    opens_a_series,
    has_a_loose_sum,
    computes_nothing,
    has_e_for_a_variable,
    changes_variable,
    is_the_same_angle,
    divides_by_all_that_follows,
    goes_on_from_the_result,
    has_rounded_steps,
    is_a_round_figure,
    multiplies_shapes,
    is_only_quoted,
    ends_in_a_label,
    has_reduced_entries,
    multiplies_entry_by_entry,
    adds_a_percentage,
    is_in_another_unit,
]
