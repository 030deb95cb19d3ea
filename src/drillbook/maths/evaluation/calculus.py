"""The evaluator's rules for sums, integrals and derivatives. All are numerical."""

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from drillbook.maths.evaluation import approximate, exact, operations
from drillbook.maths.evaluation.approximate import QUICK, NoValue
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.operations import Value
from drillbook.maths.syntax.indices import resolved
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Derivative,
    Evaluation,
    Integral,
    Multiplication,
    Negative,
    Node,
    NotUnderstood,
    Summation,
    Symbol,
    TooLarge,
    free_symbols,
)

if TYPE_CHECKING:
    from drillbook.maths.evaluation.evaluate import Evaluator

INFINITY = Symbol(r"\infty")
_UNSTATED_RANGE = range(1, 4)
_MOST_TERMS = 120
_FIRST_TERMS, _FALLEN = 16, 0.02  # a series that falls more slowly would not settle in time
_SETTLED, _SETTLED_TERMS = 1e-14, 3  # so many terms in a row, each so small a share of the sum


def series(evaluator: "Evaluator", node: Binder) -> Value:
    def terms(indices: range) -> Iterator[Value]:
        for index in indices:
            with evaluator.binding({node.variable: evaluator.own(Fraction(index))}, {node.variable.base: index}):
                term = evaluator.value(node.body)
            yield term

    is_product = isinstance(node, Multiplication)
    if not node.limits and evaluator.has_entries:
        indices = range(1, _length_under(evaluator, node) + 1)
    elif not node.limits:
        evaluator.unknown(node)
        indices = _UNSTATED_RANGE
    else:
        first = operations.whole(evaluator.value(node.limits[0]))
        if node.limits[1] == INFINITY and not is_product:
            evaluator.approximating()
            return _settled(terms(range(first, first + _MOST_TERMS)))
        indices = range(first, operations.whole(evaluator.value(node.limits[1])) + 1)
    if not indices:
        return evaluator.own(Fraction(is_product))
    return reduce(operations.multiply if is_product else operations.add, terms(indices))


def _length_under(evaluator: "Evaluator", node: Binder) -> int:
    """Of the vector whose entries a sum with no limits runs over."""
    indexed = (Symbol(each.base) for each in free_symbols(node.body) if each.lower == node.variable.base)
    if not is_matrix(vector := evaluator.known.get(next(indexed, node))):
        raise NotUnderstood("a sum needs limits, or the entries of a vector")
    return len(exact.cells(vector))


def _settled(terms: Iterator[Value]) -> Value:
    total, small = 0, 0
    sizes = []
    for term in map(operations.number, terms):
        total += term
        sizes.append(abs(term))
        if len(sizes) == _FIRST_TERMS and max(sizes[-2:]) > _FALLEN * max(sizes):
            break
        small = small + 1 if abs(term) <= _SETTLED * abs(total) and total else 0
        if small == _SETTLED_TERMS:
            return total
    raise NoValue


def _at(evaluator: "Evaluator", variable: Symbol, body: Node) -> Callable[[Value], Value]:
    def value(at: Value) -> Value:
        with evaluator.binding({variable: at}):
            return evaluator.value(body)

    return value


def integral(evaluator: "Evaluator", node: Integral) -> Value:
    context, integrand = evaluator.approximating(), _at(evaluator, node.variable, node.body)
    if not node.limits:
        # It has a slope but no value. So it is known only inside a derivative, as a line with that slope.
        if (anchor := evaluator.anchors.get(node.variable)) is None:
            raise NoValue
        return operations.number(integrand(anchor)) * (evaluator.value(node.variable) - anchor) + 1
    if any(isinstance(part, Integral | Summation) and INFINITY in part.limits for part in node.body.walk()):
        raise TooLarge("it holds an infinite sum or integral in another")
    infinite: dict[Node, Value] = {INFINITY: context.inf, Negative(INFINITY): -context.inf}
    if not infinite.keys().isdisjoint(node.limits) and any(
        isinstance(part, Application)
        and Application(part.function, ()) not in evaluator.definitions
        and node.variable in free_symbols(part)
        for part in node.body.walk()
    ):
        raise NotUnderstood("an unknown function may not die away")
    ends = [infinite.get(limit) or operations.number(evaluator.value(limit)) for limit in node.limits]
    return approximate.integral(lambda at: operations.number(integrand(at)), ends, context)


def evaluation(evaluator: "Evaluator", node: Evaluation) -> Value:
    lower, upper = map(_at(evaluator, node.variable, node.body), map(evaluator.value, node.limits))
    return operations.add(upper, operations.negative(lower))


def slope(evaluator: "Evaluator", function: Callable[[Value], Value], at: Value) -> Value:
    step = evaluator.own(Fraction(1, 10**5 if evaluator.approximating() is QUICK else 10**11))
    rise = operations.add(function(at + step), operations.negative(function(at - step)))
    return operations.multiply(rise, 1 / (2 * step))


def derivative(evaluator: "Evaluator", node: Derivative) -> Value:
    """Other letters count as constants. If nothing depends on the variable, as in dy/dx, it is an unknown."""
    if (stated := evaluator.defined(node)) is not None:
        return stated
    variable = resolved(node.variable, evaluator.indices)
    at, function = evaluator.value(node.variable), _at(evaluator, variable, node.body)
    outer, evaluator.anchors = evaluator.anchors, {**evaluator.anchors, variable: at}
    try:
        value = (
            _gradient(evaluator, function, at) if is_matrix(at) else slope(evaluator, function, operations.number(at))
        )
    finally:
        evaluator.anchors = outer
    symbols = free_symbols(node.body)
    if any(exact.cells(value)) or node.variable in symbols or not symbols:
        return value
    return evaluator.own(evaluator.unknown(node).symbol(resolved(Symbol(tex_of(node)), evaluator.indices), None))


def _gradient(evaluator: "Evaluator", function: Callable[[Value], Value], at: Value) -> Value:
    """Of a number, in the variable's shape."""

    def partial(place: tuple[int, int]) -> Value:
        def along(entry: Value) -> Value:
            moved = at.copy()
            moved[place] = entry
            return operations.number(function(moved))

        return slope(evaluator, along, at[place])

    gradient = at.copy()
    for place in itertools.product(*map(range, at.shape)):
        gradient[place] = partial((place[0], place[1]))
    return gradient
