"""Lays a formula over a line in numbers, such as (x - μ)/σ over (85 - 70)/6, to see what stands for each letter."""

import math
from collections.abc import Iterable, Sequence
from itertools import permutations, product

import numpy as np

from drillbook.drills.from_notes.formulas.quantities import is_a_quantity
from drillbook.drills.second_evaluation import Double, evaluated
from drillbook.maths.evaluation.evaluate import number_of
from drillbook.maths.printing import latex
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.tree import Call, Function, Negative, Node, Number, Power, Product, Quotient, Sign, is_call

Binding = dict[Node, Double]  # a number for some of the letters
_MOST_BINDINGS = 24
_MOST_REORDERED = 4  # factors


def value_of(node: Node) -> Double:
    """Of an expression in numbers. NaN if it has none, and degrees stay degrees."""

    def plain(part: Node) -> Node:
        return Number(latex.decimal(number_of(part.text, ","))) if isinstance(part, Number) else part.with_parts(plain)

    try:
        return evaluated(plain(_bare(node)), {})
    except (TypeError, ValueError):
        return math.nan


def is_one_number(node: Node) -> bool:
    """As 3, -3, 3%, 2/3 and 3 × 10⁸ are."""
    match _bare(node):
        case Negative(inner) | Call(Function.PERCENT, (inner,)):
            return is_one_number(inner)
        case Number() | Quotient(Number(), Number()) | Product((Number(), Number()), (Sign.SLASH,)):
            return True
        case Product((Number(), Power(Number("10"), _))) | Power(Number("10"), _):
            return True
    return False


def are_equal(one: Double, other: Double) -> bool:
    """Whether two values differ by no more than doubles must."""
    return np.shape(one) == np.shape(other) and bool(np.allclose(one, other, rtol=1e-9, atol=0))


def bindings(formula: Node, line: Node) -> list[Binding]:
    """Each way in which the line may be the formula. A part that the line has worked out already binds no letter."""
    return _matched(formula, line, [{}])


def _bare(node: Node) -> Node:
    while isinstance(node, tree.Group) or is_call(node, Function.DEGREES):
        node = node.parts()[0]
    return Power(tree.Symbol("e"), node.parts()[0]) if is_call(node, Function.EXP) else node


def _matched(formula: Node, line: Node, found: list[Binding]) -> list[Binding]:
    formula, line = _bare(formula), _bare(line)
    if not found:
        return []
    if is_a_quantity(formula):
        value = value_of(line)
        return [{**each, formula: value} for each in found if are_equal(each.get(formula, value), value)]
    if not any(map(is_a_quantity, formula.walk())):
        return found if are_equal(value_of(formula), value_of(line)) else []
    part_by_part = _part_by_part(formula, line, found)
    return part_by_part or (found if is_one_number(line) else [])


def _part_by_part(formula: Node, line: Node, found: list[Binding]) -> list[Binding]:
    if isinstance(formula, Product | Quotient):
        return _factor_by_factor(formula, line, found)
    if is_call(formula, Function.LN, Function.LOG) and is_call(line, Function.LN, Function.LOG):
        return _matched(formula.parts()[0], line.parts()[0], found)  # the result shows whether the base is right
    if type(formula) is not type(line) or len(formula.parts()) != len(line.parts()):
        return []
    if isinstance(formula, Call) and not is_call(line, formula.function):
        return []
    pairs = list(zip(formula.parts(), line.parts(), strict=True))
    if isinstance(formula, tree.Sum) and any(isinstance(a, Negative) != isinstance(b, Negative) for a, b in pairs[1:]):
        return []
    return _all_matched(pairs, found)


def _all_matched(pairs: Iterable[tuple[Node, Node]], found: list[Binding]) -> list[Binding]:
    for formula, line in pairs:
        found = _matched(formula, line, found)
    return found


def _factor_by_factor(formula: Node, line: Node, found: list[Binding]) -> list[Binding]:
    """½mv² may be worked as 0.5 · 4 · 3², or as (3² · 4)/2."""
    matched: list[Binding] = []
    ways = [dict.fromkeys(_factors(node, keeps) for keeps in (False, True)) for node in (formula, line)]
    for (top, bottom), (its_top, its_bottom) in product(*ways):
        if (len(top), len(bottom)) == (len(its_top), len(its_bottom)) and (*top, *bottom) != (formula,):
            matched += _in_any_order(bottom, its_bottom, _in_any_order(top, its_top, found))
    return matched[:_MOST_BINDINGS]


def _in_any_order(factors: Sequence[Node], numbers: Sequence[Node], found: list[Binding]) -> list[Binding]:
    orders = permutations(numbers) if len(numbers) <= _MOST_REORDERED else [tuple(numbers)]
    matched = (each for order in orders for each in _all_matched(zip(factors, order, strict=True), found))
    return list(matched)[:_MOST_BINDINGS]


def _factors(node: Node, keeps_numbers: bool) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """Above and below the line. With `keeps_numbers`, 2/3 is one factor."""
    inner = _bare(node)
    if not isinstance(inner, Product | Quotient) or (is_one_number(inner) and (keeps_numbers or inner is not node)):
        return (inner,), ()
    divides = [sign is Sign.SLASH for sign in inner.signs] if isinstance(inner, Product) else [True]
    top: list[Node] = []
    bottom: list[Node] = []
    for part, is_a_divisor in zip(inner.parts(), [False, *divides], strict=True):
        above, below = _factors(part, keeps_numbers)
        if keeps_numbers and top and not is_a_divisor and tree.is_power_of_ten(part):
            top[-1] = Product((top[-1], part), (Sign.CROSS,))
        elif part is not inner.parts()[0] or part != Number("1") or not divides[0]:
            top += below if is_a_divisor else above
            bottom += above if is_a_divisor else below
    return tuple(top), tuple(bottom)
