"""The evaluator's rules for expectations and probabilities, in a small random world that the point supplies."""

import itertools
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from drillbook.maths.evaluation import operations
from drillbook.maths.evaluation.operations import Value
from drillbook.maths.syntax.indices import with_indices
from drillbook.maths.syntax.tree import Call, Function, Node, NotUnderstood, Unread, is_call

if TYPE_CHECKING:
    from drillbook.maths.evaluation.evaluate import Evaluator

OUTCOMES = 3  # equally likely
_MOST_EVENTS = 5


def _outcomes(evaluator: "Evaluator", node: Node) -> list[Value]:
    evaluator.unknown(node)
    outer, values = evaluator.outcome, []
    try:
        for evaluator.outcome in range(OUTCOMES):
            values.append(evaluator.value(node))
    finally:
        evaluator.outcome = outer
    return values


def _mean(evaluator: "Evaluator", values: list[Value]) -> Value:
    return operations.multiply(reduce(operations.add, values), evaluator.own(Fraction(1, OUTCOMES)))


def _expectation(evaluator: "Evaluator", node: Call) -> Value:
    return _mean(evaluator, _outcomes(evaluator, node.arguments[0]))


def _covariance(evaluator: "Evaluator", node: Call) -> Value:
    """With one argument, the variance."""
    centred = []
    for argument in (node.arguments * 2)[:2]:
        values = _outcomes(evaluator, argument)
        mean = operations.negative(_mean(evaluator, values))
        centred.append([operations.add(value, mean) for value in values])
    return _mean(evaluator, [operations.multiply(a, operations.transpose(b)) for a, b in zip(*centred, strict=True)])


def _probability(evaluator: "Evaluator", node: Call) -> Value:
    """Each event is a bit of a hidden outcome, so any two depend on each other as two arbitrary events may."""
    point, event = evaluator.unknown(node), node.arguments[0]
    names = {part.text: with_indices(part.text, evaluator.indices) for part in event.walk() if isinstance(part, Unread)}
    if len(names) > _MOST_EVENTS:
        raise NotUnderstood("it has too many events")
    evaluator.work += 2 ** len(names)

    def chance(wanted: Node) -> Fraction:
        total = Fraction(0)
        for truths in itertools.product((False, True), repeat=len(names)):
            world = dict(zip(names, truths, strict=True))
            if _happens(wanted, world):
                total += point.chance({names[text]: truth for text, truth in world.items()})
        return total

    if isinstance(event, Call) and event.function is Function.GIVEN:
        return evaluator.own(chance(Call(Function.AND, event.arguments)) / chance(event.arguments[1]))
    return evaluator.own(chance(event))


def _happens(event: Node, world: Mapping[str, bool]) -> bool:
    if isinstance(event, Unread):
        return world[event.text]
    if not is_call(event, Function.AND, Function.OR, Function.NOT):
        raise NotUnderstood("an event has two conditions")
    parts = [_happens(part, world) for part in event.parts()]
    return all(parts) if is_call(event, Function.AND) else any(parts) if is_call(event, Function.OR) else not parts[0]


RULES: dict[Function, Callable[["Evaluator", Call], Value]] = {
    Function.EXPECTATION: _expectation,
    Function.VARIANCE: _covariance,
    Function.COVARIANCE: _covariance,
    Function.PROBABILITY: _probability,
}
