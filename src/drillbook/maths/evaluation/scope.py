"""What the letters stand for while an expression is evaluated. The rules for calculus and probability change it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from drillbook.maths.evaluation.approximate import Context, converted
from drillbook.maths.evaluation.exact import array, is_matrix
from drillbook.maths.evaluation.points import Point
from drillbook.maths.evaluation.surds import Inexact
from drillbook.maths.evaluation.values import Identity, Value, number
from drillbook.maths.syntax.indices import resolved
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Node, NotUnderstood, Symbol


class Undefined(NotUnderstood):
    """Nothing gives a name a value."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not defined")
        self.name = name


class Definition(NamedTuple):
    """What a name stands for, or a function if it has `parameters`."""

    body: Node
    parameters: tuple[Symbol, ...] = ()


class EvaluationScope(ABC):
    """The state of one evaluation. `Evaluator` adds the walk over the tree."""

    def __init__(
        self,
        known: Mapping[Node, Value],
        definitions: Mapping[Node, Definition],
        point: Point | None,
        context: Context | None,
        has_entries: bool,
    ) -> None:
        self.known = known
        self.definitions = definitions  # a function's is under `Application(f, ())`
        self.point = point  # gives values to all that is still unknown
        self.context = context  # None while the values are exact
        self.has_entries = has_entries  # `A_{12}` is an entry of A, counted from 1
        self.work = 0  # about the number of multiplications so far
        self.bound: dict[Symbol, Value] = {}  # by a sum, an integral, a derivative or a function's definition
        self.indices: Mapping[str, int] = point.counts if point else {}
        self.anchors: dict[Symbol, Value] = {}  # where each derivative is being taken
        self.outcome: int | None = None  # of the random variables, inside an expectation
        self.used: set[Node] = set()  # the definitions that were needed
        self._expanding: list[Node] = []

    @abstractmethod
    def value(self, node: Node) -> Value:
        """The value of an expression in this scope."""

    def value_where(
        self, node: Node, values: Mapping[Symbol, Value], indices: Mapping[str, int] | None = None
    ) -> Value:
        """The value of an expression in which some letters are bound, and some subscripts have a number."""
        outer = self.bound, self.indices
        self.bound = {**self.bound, **values}
        if indices:
            self.indices = {**self.indices, **indices}
        try:
            return self.value(node)
        finally:
            self.bound, self.indices = outer

    def defined(self, key: Node, arguments: tuple[Value, ...] = ()) -> Value | None:
        """The value by the definition of a name or a function; None if it has none."""
        definition = self.definitions.get(key)
        if definition is None or key in self._expanding or len(definition.parameters) != len(arguments):
            return None
        self.used.add(key)
        self._expanding.append(key)
        try:
            return self.value_where(definition.body, dict(zip(definition.parameters, arguments, strict=True)))
        finally:
            self._expanding.pop()

    def indexed(self, symbol: Symbol) -> Symbol:
        """The symbol with the values of the running indices in its scripts."""
        return resolved(symbol, self.indices) if self.indices and (symbol.lower or symbol.upper) else symbol

    def own(self, value: Value) -> Value:
        """An exact value as one of this scope's context."""
        if (context := self.context) is None:
            return value
        if is_matrix(value):
            return array([[converted(number(cell), context) for cell in row] for row in value])
        return Identity(converted(value.scale, context)) if isinstance(value, Identity) else converted(value, context)

    def approximating(self) -> Context:
        """The context, for what cannot be computed exactly. Raises Inexact if there is none."""
        if self.context is None:
            raise Inexact
        return self.context

    def point_for(self, unknown: Node) -> Point:
        """The point that is to give the unknown a value. Raises Undefined if there is none."""
        if self.point is None:
            raise Undefined(tex_of(unknown))
        return self.point
