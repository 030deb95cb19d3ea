"""The evaluator's rules for expectations and probabilities, in a small random world that the point supplies."""

import itertools
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce

from drillbook.maths.evaluation import operations
from drillbook.maths.evaluation.scope import EvaluationScope
from drillbook.maths.evaluation.values import Value
from drillbook.maths.syntax.indices import with_indices
from drillbook.maths.syntax.tree import Call, Function, Node, NotUnderstood, Unread, is_call

OUTCOMES = 3  # equally likely
_MOST_EVENTS = 5


def _outcomes(scope: EvaluationScope, node: Node) -> list[Value]:
    scope.point_for(node)
    outer, values = scope.outcome, []
    try:
        for scope.outcome in range(OUTCOMES):
            values.append(scope.value(node))
    finally:
        scope.outcome = outer
    return values


def _mean(scope: EvaluationScope, values: list[Value]) -> Value:
    return operations.multiply(reduce(operations.add, values), scope.own(Fraction(1, OUTCOMES)))


def _expectation(scope: EvaluationScope, node: Call) -> Value:
    return _mean(scope, _outcomes(scope, node.arguments[0]))


def _covariance(scope: EvaluationScope, node: Call) -> Value:
    """With one argument, the variance."""
    centred = []
    for argument in (node.arguments * 2)[:2]:
        values = _outcomes(scope, argument)
        mean = operations.negative(_mean(scope, values))
        centred.append([operations.add(value, mean) for value in values])
    return _mean(scope, [operations.multiply(a, operations.transpose(b)) for a, b in zip(*centred, strict=True)])


def _probability(scope: EvaluationScope, node: Call) -> Value:
    """Each event is a bit of a hidden outcome, so any two depend on each other as two arbitrary events may."""
    point, event = scope.point_for(node), node.arguments[0]
    names = {part.text: with_indices(part.text, scope.indices) for part in event.walk() if isinstance(part, Unread)}
    if len(names) > _MOST_EVENTS:
        raise NotUnderstood("it has too many events")
    scope.work += 2 ** len(names)

    def chance(wanted: Node) -> Fraction:
        total = Fraction(0)
        for truths in itertools.product((False, True), repeat=len(names)):
            world = dict(zip(names, truths, strict=True))
            if _happens(wanted, world):
                total += point.chance({names[text]: truth for text, truth in world.items()})
        return total

    if isinstance(event, Call) and event.function is Function.GIVEN:
        return scope.own(chance(Call(Function.AND, event.arguments)) / chance(event.arguments[1]))
    return scope.own(chance(event))


def _happens(event: Node, world: Mapping[str, bool]) -> bool:
    if isinstance(event, Unread):
        return world[event.text]
    if not is_call(event, Function.AND, Function.OR, Function.NOT):
        raise NotUnderstood("an event has two conditions")
    parts = [_happens(part, world) for part in event.parts()]
    return all(parts) if is_call(event, Function.AND) else any(parts) if is_call(event, Function.OR) else not parts[0]


RULES: dict[Function, Callable[[EvaluationScope, Call], Value]] = {
    Function.EXPECTATION: _expectation,
    Function.VARIANCE: _covariance,
    Function.COVARIANCE: _covariance,
    Function.PROBABILITY: _probability,
}
