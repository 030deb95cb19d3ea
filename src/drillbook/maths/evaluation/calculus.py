"""The evaluator's rules for sums, integrals and derivatives. All are numerical."""

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce

from drillbook.maths.evaluation import approximate, exact, operations
from drillbook.maths.evaluation.approximate import QUICK, NoValue, converted
from drillbook.maths.evaluation.exact import Array, is_matrix
from drillbook.maths.evaluation.scope import EvaluationScope
from drillbook.maths.evaluation.surds import Scalar
from drillbook.maths.evaluation.values import Value, magnitude, number, whole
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

INFINITY = Symbol(r"\infty")
_UNSTATED_RANGE = range(1, 4)
_MOST_TERMS = 120
_FIRST_TERMS, _FALLEN = 16, 0.02  # a series that falls more slowly would not settle in time
_SETTLED, _SETTLED_TERMS = 1e-14, 3  # so many terms in a row, each so small a share of the sum


def series(scope: EvaluationScope, node: Binder) -> Value:
    """The value of a sum or a product over an index."""

    def terms(indices: range) -> Iterator[Value]:
        for index in indices:
            yield scope.value_where(node.body, {node.variable: scope.own(Fraction(index))}, {node.variable.base: index})

    is_product = isinstance(node, Multiplication)
    if not node.limits and scope.has_entries:
        indices = range(1, _length_under(scope, node) + 1)
    elif not node.limits:
        scope.point_for(node)
        indices = _UNSTATED_RANGE
    else:
        first = whole(scope.value(node.limits[0]))
        if node.limits[1] == INFINITY and not is_product:
            scope.approximating()
            return _settled(terms(range(first, first + _MOST_TERMS)))
        indices = range(first, whole(scope.value(node.limits[1])) + 1)
    if not indices:
        return scope.own(Fraction(is_product))
    return reduce(operations.multiply if is_product else operations.add, terms(indices))


def _length_under(scope: EvaluationScope, node: Binder) -> int:
    """Of the vector whose entries a sum with no limits runs over."""
    indexed = (Symbol(each.base) for each in free_symbols(node.body) if each.lower == node.variable.base)
    if not is_matrix(vector := scope.known.get(next(indexed, node))):
        raise NotUnderstood("a sum needs limits, or the entries of a vector")
    return len(exact.cells(vector))


def _settled(terms: Iterator[Value]) -> Value:
    total: Scalar = 0
    small, sizes = 0, []
    for term in map(number, terms):
        total += term
        sizes.append(magnitude(term))
        if len(sizes) == _FIRST_TERMS and max(sizes[-2:]) > _FALLEN * max(sizes):
            break
        small = small + 1 if sizes[-1] <= _SETTLED * magnitude(total) and total else 0
        if small == _SETTLED_TERMS:
            return total
    raise NoValue


def _at(scope: EvaluationScope, variable: Symbol, body: Node) -> Callable[[Value], Value]:
    return lambda at: scope.value_where(body, {variable: at})


def integral(scope: EvaluationScope, node: Integral) -> Value:
    """The value of an integral."""
    context, integrand = scope.approximating(), _at(scope, node.variable, node.body)
    if not node.limits:
        # It has a slope but no value. So it is known only inside a derivative, as a line with that slope.
        if (anchor := scope.anchors.get(node.variable)) is None:
            raise NoValue
        return number(integrand(anchor)) * (number(scope.value(node.variable)) - number(anchor)) + 1
    if any(isinstance(part, Integral | Summation) and INFINITY in part.limits for part in node.body.walk()):
        raise TooLarge("it holds an infinite sum or integral in another")
    infinite: dict[Node, float] = {INFINITY: context.inf, Negative(INFINITY): -context.inf}
    if not infinite.keys().isdisjoint(node.limits) and any(
        isinstance(part, Application)
        and Application(part.function, ()) not in scope.definitions
        and node.variable in free_symbols(part)
        for part in node.body.walk()
    ):
        raise NotUnderstood("an unknown function may not die away")
    ends = [infinite.get(limit) or converted(number(scope.value(limit)), context) for limit in node.limits]
    return approximate.integral(lambda at: converted(number(integrand(at)), context), ends, context)


def evaluation(scope: EvaluationScope, node: Evaluation) -> Value:
    """The value of `[F(x)]_a^b`."""
    lower, upper = map(_at(scope, node.variable, node.body), map(scope.value, node.limits))
    return operations.add(upper, operations.negative(lower))


def slope(scope: EvaluationScope, function: Callable[[Value], Value], at: Scalar) -> Value:
    """The derivative of a function at a point, by a central difference."""
    context = scope.approximating()
    step = converted(Fraction(1, 10**5 if context is QUICK else 10**11), context)
    rise = operations.add(function(at + step), operations.negative(function(at - step)))
    return operations.multiply(rise, 1 / (2 * step))


def derivative(scope: EvaluationScope, node: Derivative) -> Value:
    """The value of a derivative. Other letters are constants, but dy/dx, where none is the variable, is an unknown."""
    if (stated := scope.defined(node)) is not None:
        return stated
    variable = scope.indexed(node.variable)
    at, function = scope.value(node.variable), _at(scope, variable, node.body)
    outer, scope.anchors = scope.anchors, {**scope.anchors, variable: at}
    try:
        value = _gradient(scope, function, at) if is_matrix(at) else slope(scope, function, number(at))
    finally:
        scope.anchors = outer
    symbols = free_symbols(node.body)
    if any(exact.cells(value)) or node.variable in symbols or not symbols:
        return value
    return scope.own(scope.point_for(node).symbol(resolved(Symbol(tex_of(node)), scope.indices), None))


def _gradient(scope: EvaluationScope, function: Callable[[Value], Value], at: Array) -> Value:
    """Of a number, in the variable's shape."""

    def partial(place: tuple[int, int]) -> Value:
        def along(entry: Value) -> Value:
            moved = at.copy()
            moved[place] = entry
            return number(function(moved))

        return slope(scope, along, at[place])

    gradient = at.copy()
    for place in itertools.product(*map(range, at.shape)):
        gradient[place] = partial((place[0], place[1]))
    return gradient
