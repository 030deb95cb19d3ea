"""Reasons why two sides whose values differ may be meant as they stand. Each is a way in which people write."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from math import gcd

from drillbook.checks.misreadings import is_a_loose_sum
from drillbook.checks.rounding import decimals, gaps, is_literal
from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.calculus import INFINITY
from drillbook.maths.evaluation.evaluate import FAILURES, IDENTITY, Evaluator
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.identity import USUAL
from drillbook.maths.evaluation.operations import paired
from drillbook.maths.evaluation.surds import Inexact
from drillbook.maths.evaluation.values import Identity, Value, precise, whole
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
from drillbook.notes.analysis.chains import Side

_BINARY = re.compile(r"1[01]*1[01]*(?<=[01]{4})")
_UNIT_FOLLOWS = re.compile(r"[ *_]*(?:[^\W\d_]|%|°)")
_SAID_TO_BE_ROUGH = re.compile(r"rough|about|approx|round|estimat|\bs\.? ?f\b|sig\w*\.? fig|etwa|environ|约", re.I)
_CONVERSIONS = (8, 60, 100, 3600, 10_000, *(base**power for base in (1000, 1024) for power in range(1, 5)))
_ROUGH, _VERY_ROUGH = 0.02, 0.1  # by how much a side may be out: after ≈, and where the words say so
_CARRIED_ROUNDING = 0.01  # by how much a result may be out whose steps were rounded
_HAVE_OTHER_MEANINGS = (Function.ABS, Function.NORM)  # an order, a length, another norm
_LABEL = re.compile(r"(?:\\[ ,:;]|~|\\space)\s*\([\d.]+\)$")  # the number of the equation
_GAP = re.compile(r"\d ?(?:(?<!\\)\\[ :;]|~)+ ?[-\d(]")  # which may part two things that we read as one
_QUOTES_OR_SUPPOSES = re.compile(r"""(?:["“„«]|\b(?:if|suppose|assume|statement|proposition)(?: that)?:? )$""", re.I)
_BITS = re.compile(r"[01]+(?:\.[01]+)?")


class Difference:
    def __init__(self, sides: tuple[Side, Side], nodes: tuple[Node, Node], values: list[Value], is_rough: bool) -> None:
        """`is_rough`: the sides are joined by ≈."""
        self.sides, (self.left, self.right), self.values, self.is_rough = sides, nodes, values, is_rough
        self.nodes = self.left.walk() + self.right.walk()

    @cached_property
    def numbers(self) -> tuple[complex, complex] | None:
        """None unless both values are numbers."""
        if any(isinstance(value, Identity) or is_matrix(value) for value in self.values):
            return None
        return precise(self.values[0]), precise(self.values[1])

    @cached_property
    def whole_numbers(self) -> list[tuple[int, int]]:
        """The entries of the two values in pairs; none unless all are exact and whole."""
        pairs = paired(*self.values)
        are_whole = all(
            isinstance(entry, Fraction | int) and entry.denominator == 1 for pair in pairs for entry in pair
        )
        return [(whole(one), whole(other)) for one, other in pairs] if are_whole else []

    def has(self, *functions: Function) -> bool:
        return any(is_call(node, *functions) for node in self.nodes)

    def is_excused(self) -> bool:
        if any(isinstance(value, Identity) for value in self.values):
            return not any(map(is_matrix, self.values))
        if any(isinstance(node, Symbol) and IDENTITY.fullmatch(node.base) for node in self.nodes):
            return not any(isinstance(node, Matrix) for node in self.nodes)  # I₁ may be a current
        return any(excuse(self) for excuse in _EXCUSES)

    def is_beyond_doubt(self) -> bool:
        """Whether no rounding, unsaid unit or unusual meaning of a sign could make it true after all."""
        if self.has(*_HAVE_OTHER_MEANINGS) or any(isinstance(node, Binder) and not node.limits for node in self.nodes):
            return False
        has_tuples = any(side.holds(Row) and not side.holds(Matrix) for side in (self.left, self.right))  # of a curve
        if has_tuples or any(_GAP.search(side.text) for side in self.sides):
            return False
        if any(r"\\" in side.text and "matrix}" not in side.text for side in self.sides):  # rows of a table, perhaps
            return False
        if any(isinstance(node, Power) and decimals(node.base) and node.exponent != Number("2") for node in self.nodes):
            return False  # a high power enlarges the rounding of its base
        if self.is_rough and _is_a_handy_figure(self.right):
            return False
        return _out_by(self) > (_VERY_ROUGH if self.is_rough else _CARRIED_ROUNDING) or _is_in_whole_numbers(self)


def _out_by(link: Difference) -> float:
    return float(max(abs(gap) / size for gap, size in gaps(link.values) if size))


def _is_in_whole_numbers(link: Difference) -> bool:
    """Then nothing has been rounded, unless the result ends in zeros."""
    is_round = any(isinstance(side, Number) and side.text.endswith("00") for side in (link.left, link.right))
    return bool(link.whole_numbers) and not (is_round or link.is_rough or decimals(link.left) or decimals(link.right))


def _is_an_estimate(link: Difference) -> bool:
    out_by = _out_by(link)
    if link.is_rough:
        if _is_a_handy_figure(link.right) and out_by < _VERY_ROUGH:
            return True
        return not (is_literal(link.right) and decimals(link.right) and out_by > _ROUGH)
    is_a_series = link.has(Function.SIN, Function.COS, Function.EXP, Function.LN) and isinstance(link.right, Sum)
    if is_a_series and out_by < _ROUGH:
        return True
    formula = link.sides[1].formula
    return bool(out_by < _VERY_ROUGH and _SAID_TO_BE_ROUGH.search(formula.before[-40:] + formula.after[:30]))


def _is_a_handy_figure(node: Node) -> bool:
    """Such as 0.3, 0.25 and 1.5, which are chosen for being easy to work with."""
    numbers = decimals(node)
    digits = numbers[0].text.replace(".", "").replace(",", "").lstrip("0") if len(numbers) == 1 else ""
    return len(digits) == 1 or (len(digits) == 2 and digits[1] in "05")


def _is_a_whole_quotient(link: Difference) -> bool:
    """Rounded up or down, as in 100/30 = 4 buses, or by square brackets."""
    is_slashed = any(map(has_a_slash, link.nodes))
    if not (link.numbers and isinstance(link.right, Number) and link.right.text.isdigit()):
        return False
    is_rounded = (
        is_slashed
        or link.sides[0].text.startswith("[")
        or isinstance(link.left, Quotient)
        or is_call(link.left, Function.LOG)
    )
    return is_rounded and abs(link.numbers[0] - link.numbers[1]) < 1


def _is_of_bits(link: Difference) -> bool:
    """Binary numbers, Boolean values, or the length of a string."""
    digits = "".join(node.text for node in link.nodes if isinstance(node, Number))
    is_plain = not any(isinstance(node, Symbol | Call | Application | Binder) for node in link.nodes)
    is_a_length = is_call(link.left, Function.ABS) and isinstance(link.left.parts()[0], Number)
    is_binary = any(isinstance(side, Number) and _BINARY.fullmatch(side.text) for side in (link.left, link.right))
    long = [node.text for node in link.nodes if isinstance(node, Number) and len(node.text) > 2]
    is_binary |= len(long) > 1 and all(_BITS.fullmatch(text) for text in long) and any("11" in text for text in long)
    return bool(link.numbers) and (is_a_length or is_binary or (is_plain and set(digits) <= set("01")))


def _has_telling_brackets(link: Difference) -> bool:
    """Around a whole side they make a cycle, a Legendre symbol or a shape, and around an exponent a falling power."""
    wholes = [side.inner for side in (link.left, link.right) if isinstance(side, Group)]
    is_a_sign = bool(link.numbers and abs(link.numbers[1]) == 1)
    if _are_bracketed_fractions(link.left) and (is_a_sign or _are_bracketed_fractions(link.right)):
        return True
    is_a_shape = any(isinstance(inner, Product) and set(inner.signs) == {Sign.CROSS} for inner in wholes)
    exponents = (node.exponent for node in link.nodes if isinstance(node, Power))
    is_falling = any(isinstance(each, Group) and isinstance(each.inner, Number) for each in exponents)
    return (
        is_a_shape or is_falling or any(isinstance(inner, Number | Quotient) and is_literal(inner) for inner in wholes)
    )


def _are_bracketed_fractions(node: Node) -> bool:
    node = node.inner if isinstance(node, Negative) else node
    factors = node.factors if isinstance(node, Product) else (node,)
    return all(isinstance(factor, Group) and isinstance(factor.inner, Quotient) for factor in factors)


def _is_a_modular_inverse(link: Difference) -> bool:
    """As in 3⁻¹ = 5, which nobody writes by a slip."""
    is_inverse = isinstance(link.left, Power) and link.left.exponent == Negative(Number("1"))
    return is_inverse and isinstance(link.right, Number) and link.right.text.isdigit()


def _is_a_list(link: Difference) -> bool:
    """As in 2^3=8,2^4=16, where the comma is no decimal mark."""
    bases = (node.base for node in link.nodes if isinstance(node, Power))
    opens_with_it = isinstance(link.right, Number) and link.right.text.partition(",")[0] == str(link.values[0])
    return opens_with_it or any(isinstance(base, Number) and "," in base.text for base in bases)


def _opens_a_series(link: Difference) -> bool:
    is_endless = any(isinstance(part, Binder) and INFINITY in part.limits for part in link.right.walk())
    return (
        is_endless
        and isinstance(link.left, Sum | Product)
        and not any(isinstance(part, Binder) for part in link.left.walk())
    )


def _has_a_loose_sum(link: Difference) -> bool:
    return any(map(is_a_loose_sum, link.nodes))


def _computes_nothing(link: Difference) -> bool:
    """A contradiction, or row operations joined by "="."""
    divides = bool(link.numbers) and any(isinstance(node, Quotient | Product) for node in link.nodes)
    return is_literal(link.left) and is_literal(link.right) and not divides


def _has_e_for_a_variable(link: Difference) -> bool:
    """An eccentricity is e too."""
    powers = (node for node in link.nodes if isinstance(node, Power))
    is_a_base = any(power.base == Symbol("e") and power.exponent != Number("2") for power in powers)
    return Symbol("e") in link.nodes and not is_a_base and not link.has(Function.LN, Function.LOG)


def _changes_variable(link: Difference) -> bool:
    """We do not know du/dx."""
    return any(isinstance(node, Derivative) and isinstance(node.body, Symbol) for node in link.nodes)


def _is_the_same_angle(link: Difference) -> bool:
    """But for whole turns, or for the half turn by which an arctangent is put into its quadrant."""
    if link.has(Function.ARCTAN) and any(isinstance(node, Negative) for node in link.left.walk()):
        return True
    if link.numbers and _is_in_degrees_and_radians(link):
        return True
    if link.numbers and link.has(Function.ARCCOS) and _is_near(link.numbers[0], -link.numbers[1]):
        return True
    if not (link.numbers and link.has(Function.DEGREES)):
        return False
    gap = abs(link.numbers[0] - link.numbers[1])
    return any(gap >= 1 and abs(gap / turn - round(gap / turn)) < 1e-9 for turn in (360, 2 * PRECISE.pi))


def _is_in_degrees_and_radians(link: Difference) -> bool:
    smaller, larger = sorted(map(abs, link.numbers or ()))
    return Symbol(r"\pi") in link.nodes and _is_near(smaller * 180 / PRECISE.pi, larger)


def _is_near(one: complex, other: complex) -> bool:
    return bool(abs(one - other) <= _ROUGH * abs(other))


def _has_the_value(node: Node, value: complex) -> bool:
    try:
        return _is_near(precise(Evaluator(context=PRECISE, convention=USUAL).value(node)), value)
    except FAILURES:
        return False


def _divides_by_all_that_follows(link: Difference) -> bool:
    """As in 6/4·2 = 3/4."""
    for node in link.left.walk():
        if link.numbers and isinstance(node, Product) and Sign.SLASH in node.signs[:-1]:
            at = node.signs.index(Sign.SLASH) + 1
            top, bottom = Product(node.factors[:at], node.signs[: at - 1]), Product(node.factors[at:], node.signs[at:])
            if _has_the_value(substituted(link.left, {node: Quotient(top, bottom)}), link.numbers[1]):
                return True
    return False


def _goes_on_from_the_result(link: Difference) -> bool:
    """As on a calculator: 2 + 3 = 5 · 4 = 20."""
    first = link.right
    while isinstance(first, Sum | Product):
        first = first.parts()[0]
    is_worked_on = first is not link.right and not is_literal(link.right) and not is_literal(link.left)
    return bool(link.numbers and is_worked_on and isinstance(first, Number) and _has_the_value(first, link.numbers[0]))


def _is_a_round_figure(link: Difference) -> bool:
    """As in 2¹⁰ = 10³ and 10 log 2 = 3."""
    if not link.numbers or _out_by(link) > _VERY_ROUGH or not (is_literal(link.right) or is_power_of_ten(link.right)):
        return False
    true, written = map(abs, link.numbers)
    if not PRECISE.isint(written) or (PRECISE.isint(true) and true < 1000) or link.right.holds(Quotient):
        return False
    digits = str(int(written))
    return bool(abs(true - written) <= 10 ** (len(digits) - len(digits.rstrip("0"))) / 2)


def _multiplies_shapes(link: Difference) -> bool:
    """As in 2×3 · 3×4 = 2×4."""
    left, right = ([node for node in side.walk() if isinstance(node, Number)] for side in (link.left, link.right))
    is_a_shape = isinstance(link.right, Product) and link.right.signs == (Sign.CROSS,)
    return is_a_shape and len(left) >= 4 and left[1] == left[2] and right == [left[0], left[-1]]


def _is_only_quoted(link: Difference) -> bool:
    """As in: if 2 + 2 = 5, then anything follows."""
    formula = link.sides[0].formula
    return link.sides[0].start < 3 and _QUOTES_OR_SUPPOSES.search(formula.before) is not None


def _ends_in_a_label(link: Difference) -> bool:
    return _LABEL.search(link.sides[1].text) is not None


def _has_reduced_entries(link: Difference) -> bool:
    """Of a Boolean matrix, or of one of residues."""
    if link.numbers or not (pairs := link.whole_numbers):
        return False
    written, out_by = [other for _, other in pairs], [one - other for one, other in pairs if one != other]
    is_boolean = all(other == min(one, 1) for one, other in pairs)
    has_a_modulus = gcd(*out_by) > max(*written, 1) and (len(out_by) > 1 or max(written) == 1)
    return min(written) >= 0 and (is_boolean or has_a_modulus)


def _multiplies_entry_by_entry(link: Difference) -> bool:
    if not (isinstance(link.left, Product) and all(isinstance(factor, Matrix | Row) for factor in link.left.factors)):
        return False
    try:
        first, *others = (Evaluator(convention=USUAL).value(factor) for factor in link.left.factors)
        if Sign.NONE in link.left.signs or others[1:] or not (is_matrix(first) and is_matrix(second := others[0])):
            return False
        return first.shape == second.shape and all(a == b for a, b in paired(first * second, link.values[1]))
    except (*FAILURES, Inexact):
        return False


def _has_rounded_steps(link: Difference) -> bool:
    """A table or a calculator gave its parts to as few digits as its result has."""
    is_long = link.has(*Function) or sum(isinstance(node, Power | Quotient) for node in link.nodes) > 1
    if not (is_long and is_literal(link.right) and decimals(link.right) and _out_by(link) < _CARRIED_ROUNDING / 4):
        return False
    if link.numbers and isinstance(link.right, Number) and (terms := _terms_to_add(link.left)):
        return bool(abs(link.numbers[0] - link.numbers[1]) <= terms / 2 / 10 ** _places(link.right))
    return link.left.holds(Call, Quotient) or not _has_no_more_places(link.values[0], link.right)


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


def _adds_a_percentage(link: Difference) -> bool:
    """As in 80 − 25% = 60."""
    terms = [term.inner if isinstance(term, Negative) else term for term in link.left.parts()]
    return isinstance(link.left, Sum) and len({is_call(term, Function.PERCENT) for term in terms}) == 2


def _is_in_another_unit(link: Difference) -> bool:
    """As in $2^{32} = 4$ GB, where the unit stands after the formula. Percent often goes unsaid."""
    result = link.sides[1]
    if not link.numbers:
        return False
    is_last = not result.formula.tex[result.tokens[-1].end :].strip()
    factors = _CONVERSIONS if is_last and _UNIT_FOLLOWS.match(result.formula.after) else ()
    true, written = map(abs, link.numbers)
    is_in_percent = is_literal(link.right) and true <= 2 and abs(100 * true - written) <= _ROUGH * written
    smaller, larger = sorted((true, written))
    return is_in_percent or any(abs(smaller * factor - larger) <= _ROUGH * larger for factor in factors)


_EXCUSES: tuple[Callable[[Difference], bool], ...] = (
    _is_an_estimate,
    _is_a_whole_quotient,
    _is_of_bits,
    _has_telling_brackets,
    _is_a_list,
    _is_a_modular_inverse,
    _opens_a_series,
    _has_a_loose_sum,
    _computes_nothing,
    _has_e_for_a_variable,
    _changes_variable,
    _is_the_same_angle,
    _divides_by_all_that_follows,
    _goes_on_from_the_result,
    _has_rounded_steps,
    _is_a_round_figure,
    _multiplies_shapes,
    _is_only_quoted,
    _ends_in_a_label,
    _has_reduced_entries,
    _multiplies_entry_by_entry,
    _adds_a_percentage,
    _is_in_another_unit,
)
