"""The value of an expression: exact, or in a context of mpmath's. It walks the tree, so no text is ever executed."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any, NamedTuple

from drillbook.maths.evaluation import calculus, operations, probability
from drillbook.maths.evaluation.approximate import PRECISE, Context, NoValue, converted
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.operations import Identity, Mismatch, Value
from drillbook.maths.evaluation.surds import Inexact
from drillbook.maths.syntax.indices import resolved
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import (
    Application,
    Call,
    Cases,
    Comparison,
    Derivative,
    Evaluation,
    Function,
    Group,
    Integral,
    Matrix,
    Multiplication,
    Negative,
    Node,
    NotUnderstood,
    Number,
    Power,
    Product,
    Quotient,
    Row,
    Sign,
    Sum,
    Summation,
    Symbol,
    TooLarge,
    Transpose,
)
from drillbook.model import limits

if TYPE_CHECKING:
    from drillbook.maths.evaluation.points import Point

FAILURES = (NotUnderstood, TooLarge, Mismatch, ArithmeticError)
IDENTITY = re.compile(r"I|\\\w+\{I\}")
CONSTANTS = {Symbol("e"): "e", Symbol(r"\pi"): "pi"}
IMAGINARY_UNITS = (Symbol("i"), Symbol("j"))
_T = Symbol("T")
_ENTRYWISE = frozenset((Function.EXP, Function.LN, Function.TANH))
_ENTRY = re.compile(r"([1-9]),?([1-9])?")
_COMMA_OF_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_POINT_OF_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_OF_ANGLES = frozenset((Function.SIN, Function.COS, Function.TAN, Function.COT, Function.SEC, Function.CSC))
_GIVE_ANGLES = frozenset((Function.ARCSIN, Function.ARCCOS, Function.ARCTAN))


class Undefined(NotUnderstood):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not defined")
        self.name = name


class Convention(NamedTuple):
    """What writers mean in different ways."""

    thousands: str = ""  # the mark that parts them; if none is named, "1,500" is not read
    in_degrees: bool = False
    log_base: int = 0  # of a bare \log; 0 for e
    percent_is_a_unit: bool = False  # as in 2/4 × 100 = 50%
    has_imaginary_unit: bool = False
    has_identity: bool = False  # I is 1 among letters that stand for numbers


_PLAIN = Convention()


class Definition(NamedTuple):
    """Of a name, or of a function if it has `parameters`."""

    body: Node
    parameters: tuple[Symbol, ...] = ()


@lru_cache(maxsize=4096)
def number_of(text: str, thousands: str = "") -> Fraction:
    if thousands == "." and _POINT_OF_THOUSANDS.fullmatch(text):
        return Fraction(text.replace(".", ""))
    if _COMMA_OF_THOUSANDS.fullmatch(text) and not thousands:
        raise NotUnderstood(f"the comma in {text} may part thousands or decimals")
    is_decimal = (
        text.count(",") == 1 and "." not in text and (thousands == "." or not _COMMA_OF_THOUSANDS.fullmatch(text))
    )
    return Fraction(text.replace(",", "." if is_decimal else ""))


@dataclass
class Evaluator:
    """`value` raises one of FAILURES. With no `context` it is exact, and raises Inexact where it cannot be."""

    known: Mapping[Node, Value] = field(default_factory=dict)
    definitions: Mapping[Node, Definition] = field(default_factory=dict)  # a function's is under `Application(f, ())`
    point: "Point | None" = None  # gives values to all that is still unknown
    context: Context | None = None
    convention: Convention = _PLAIN
    has_entries: bool = False  # `A_{12}` is an entry of A, counted from 1
    most_work: int = limits.EVALUATION_STEPS

    def __post_init__(self) -> None:
        self.work = 0  # about the number of multiplications so far
        self.bound: dict[Symbol, Value] = {}  # by a sum, an integral, a derivative or a function's definition
        self.indices: dict[str, int] = dict(self.point.counts) if self.point else {}
        self.anchors: dict[Symbol, Value] = {}  # where each derivative is being taken
        self.outcome: int | None = None  # of the random variables, inside an expectation
        self.used: set[Node] = set()  # the definitions that were needed
        self._expanding: list[Node] = []
        self._remembered: dict[int, Value] = {}
        self._remembers = False
        self._leaves: dict[Hashable, Value] = {}

    def value(self, node: Node) -> Value:
        is_outermost = (self._remembers or self._remembered) and not self.bound and self.outcome is None
        if is_outermost and (value := self._remembered.get(id(node))) is not None:
            return value
        try:
            value = _RULES.get(type(node), Evaluator._unreadable)(self, node)
        except Undefined:
            if (value := self.defined(node)) is None:
                raise
        except RecursionError:
            raise TooLarge("its definitions are nested too deep") from None
        if type(value) is not float or value - value:  # a finite double needs no further look
            value = operations.bounded(value)
            self.work += value.size * len(value) - 1 if is_matrix(value) else 0
        self.work += 1
        if self.work > self.most_work:
            raise TooLarge(f"it takes more than {self.most_work:,} steps")
        if self._remembers and is_outermost:
            self._remembered[id(node)] = value
        return value

    def remember(self, node: Node) -> Value:
        """Its parts are not computed again in edited copies of it. The caller keeps the node alive."""
        self._remembers = True
        try:
            return self.value(node)
        finally:
            self._remembers = False

    def own(self, value: Value) -> Value:
        """An exact value as one of this evaluator's."""
        if self.context is None:
            return value
        if is_matrix(value):
            return operations.matrix([[converted(cell, self.context) for cell in row] for row in value])
        return Identity(self.own(value.scale)) if isinstance(value, Identity) else converted(value, self.context)

    def approximating(self) -> Context:
        if self.context is None:
            raise Inexact
        return self.context

    @contextmanager
    def binding(self, values: Mapping[Symbol, Value], indices: Mapping[str, int] | None = None) -> Iterator[None]:
        outer = self.bound, self.indices
        self.bound, self.indices = {**self.bound, **values}, {**self.indices, **(indices or {})}
        try:
            yield
        finally:
            self.bound, self.indices = outer

    def defined(self, key: Node, arguments: tuple[Value, ...] = ()) -> Value | None:
        definition = self.definitions.get(key) if self.definitions and key not in self._expanding else None
        if definition is None or len(definition.parameters) != len(arguments):
            return None
        self.used.add(key)
        self._expanding.append(key)
        try:
            with self.binding(dict(zip(definition.parameters, arguments, strict=True))):
                return self.value(definition.body)
        finally:
            self._expanding.pop()

    def unknown(self, node: Node) -> "Point":
        if self.point is None:
            raise Undefined(tex_of(node))
        return self.point

    def _unreadable(self, node: Node) -> Value:
        raise NotUnderstood(f"{tex_of(node)} has no value")

    def _number(self, node: Number) -> Value:
        if self.known and node in self.known:
            return self.own(self.known[node])
        if (value := self._leaves.get(node.text)) is None:
            value = self._leaves[node.text] = self.own(number_of(node.text, self.convention.thousands))
        return value

    def _symbol(self, written: Symbol) -> Value:
        symbol = resolved(written, self.indices) if self.indices and (written.lower or written.upper) else written
        if self.bound and (value := self.bound.get(symbol)) is not None:
            return value
        if self.definitions and (value := self.defined(symbol)) is not None:
            return value
        if (value := self._leaves.get(key := (symbol.base, symbol.lower, symbol.upper, self.outcome))) is None:
            value = self._leaves[key] = self._unbound(symbol)
        return value

    def _unbound(self, symbol: Symbol) -> Value:
        if symbol in self.known:
            return self.own(self.known[symbol])
        if symbol in CONSTANTS:
            return +getattr(self.approximating(), CONSTANTS[symbol])
        if self.convention.has_imaginary_unit and symbol in IMAGINARY_UNITS:
            return self.approximating().mpc(0, 1)
        if self.convention.has_identity and IDENTITY.fullmatch(symbol.base):
            return self.own(Fraction(1))
        if symbol.base == r"\infty":
            raise NoValue
        if IDENTITY.fullmatch(symbol.base) and not symbol.upper and (not self.point or self.point.shapes):
            identity = Identity(self.own(Fraction(1)))
            if not symbol.lower[1:]:
                return identity.sized(int(symbol.lower)) if "1" <= symbol.lower <= "9" else identity
        entry = _ENTRY.fullmatch(symbol.lower) if self.has_entries else None
        if entry and is_matrix(whole := self.known.get(Symbol(symbol.base, "", symbol.upper))):
            return self.own(operations.entry(whole, [int(index) for index in entry.groups() if index]))
        return self.own(self.unknown(symbol).symbol(symbol, self.outcome))

    def _product(self, node: Product) -> Value:
        values = list(map(self.value, node.factors))
        if self.has_entries:
            _refuse_applications(node, values)
        return operations.product(values, node.signs)

    def _matrix(self, node: Matrix) -> Value:
        if max(len(node.rows), len(node.rows[0].items)) > limits.MATRIX_SIDE:
            raise TooLarge(f"a matrix has more than {limits.MATRIX_SIDE} rows or columns")
        return operations.matrix([[self.value(cell) for cell in row.items] for row in node.rows])

    def _transpose(self, node: Transpose) -> Value:
        value = self.value(node.inner)
        is_a_number = not (is_matrix(value) or isinstance(value, Identity))
        if is_a_number and self.has_entries and not is_matrix(self.known.get(_T)) and _T in self.known:
            return operations.power(value, self.value(_T))
        if is_a_number and isinstance(node.inner, Symbol):
            raise NotUnderstood("^T follows a number")
        return operations.transpose(value)

    def _call(self, node: Call) -> Value:
        function, convention = node.function, self.convention
        if function in probability.RULES:
            if (value := self.defined(node)) is not None:
                return value
            return probability.RULES[function](self, node)
        first, *rest = map(self.value, node.arguments)
        if self.has_entries and function in _ENTRYWISE and is_matrix(first) and 1 in first.shape:
            return operations.matrix([[operations.call(function, cell) for cell in row] for row in first])
        if function is Function.PERCENT:
            return first if convention.percent_is_a_unit else operations.number(first) / 100
        if function is Function.DEGREES:
            return first if convention.in_degrees else operations.number(first) * self.approximating().pi / 180
        if convention.in_degrees and function in _OF_ANGLES:
            first = operations.number(first) * self.approximating().pi / 180
        if function is Function.LOG and (rest or convention.log_base):
            base = rest[0] if rest else self.own(convention.log_base)
            return operations.call(function, first) / operations.call(function, base)
        value = self.own(operations.call(function, first, *rest))
        return value * 180 / self.approximating().pi if convention.in_degrees and function in _GIVE_ANGLES else value

    def _application(self, node: Application) -> Value:
        if (value := self.defined(node)) is not None:
            return value
        return self.applied(node.function, tuple(self.value(argument) for argument in node.arguments))

    def applied(self, written: Symbol, arguments: tuple[Value, ...]) -> Value:
        function = resolved(written, self.indices) if self.indices and (written.lower or written.upper) else written
        if self.definitions and (value := self.defined(Application(function, ()), arguments)) is not None:
            return value
        if function.upper.endswith("'") and len(arguments) == 1:
            lower = Symbol(function.base, function.lower, function.upper[:-1])
            return calculus.slope(self, lambda at: self.applied(lower, (at,)), operations.number(arguments[0]))
        if function.base == r"\Gamma" and not function.lower and len(arguments) == 1 and self.context:
            return operations.call(Function.FACTORIAL, operations.number(arguments[0]) - 1)
        if self.definitions and (self.point is None or not self.point.shapes):
            factor = self.defined(function) if function not in self.bound else None
            if is_matrix(factor):  # a matrix before a bracket multiplies it
                return operations.multiply(factor, operations.bounded(operations.matrix([[a] for a in arguments])))
        return self.unknown(function).function(function, arguments, self.own)

    def _cases(self, node: Cases) -> Value:
        for value, condition in zip(node.values, [*node.conditions, None], strict=False):
            if condition is None or self._holds(condition):
                return self.value(value)
        raise NoValue

    def _holds(self, condition: Comparison) -> bool:
        sides = [operations.real(self.value(side)) for side in condition.sides]
        steps = zip(sides, condition.relations, sides[1:], strict=False)
        return all(relation in _TRUE_WHEN[(left > right) - (left < right)] for left, relation, right in steps)


def _refuse_applications(node: Product, values: list[Value]) -> None:
    """Where each letter is read as a variable, a number before a lone bracket may yet be meant as a function."""
    for before, value, sign, after in zip(node.factors, values, node.signs, node.factors[1:], strict=False):
        if not isinstance(before, Symbol):
            continue
        is_lone = isinstance(after, Row) or (isinstance(after, Group) and isinstance(after.inner, Number | Quotient))
        if is_lone and sign is Sign.NONE and not is_matrix(value):
            raise NotUnderstood(f"{tex_of(before)}(…) may be a function")


_TRUE_WHEN = {-1: ("<", r"\le", r"\ne"), 0: ("=", r"\le", r"\ge"), 1: (">", r"\ge", r"\ne")}
_RULES: dict[type[Node], Callable[[Evaluator, Any], Value]] = {
    Number: Evaluator._number,
    Symbol: Evaluator._symbol,
    Group: lambda self, node: self.value(node.inner),
    Negative: lambda self, node: operations.negative(self.value(node.inner)),
    Sum: lambda self, node: reduce(operations.add, map(self.value, node.terms)),
    Product: Evaluator._product,
    Quotient: lambda self, node: operations.multiply(self.value(node.top), self.value(node.bottom), Sign.SLASH),
    Power: lambda self, node: operations.power(self.value(node.base), self.value(node.exponent)),
    Transpose: Evaluator._transpose,
    Row: lambda self, node: operations.matrix([[self.value(item)] for item in node.items]),
    Matrix: Evaluator._matrix,
    Call: Evaluator._call,
    Application: Evaluator._application,
    Cases: Evaluator._cases,
    Summation: calculus.series,
    Multiplication: calculus.series,
    Integral: calculus.integral,
    Evaluation: calculus.evaluation,
    Derivative: calculus.derivative,
}


def values_of(nodes: list[Node], make: Callable[[Context | None], Evaluator]) -> tuple[list[Value], Evaluator]:
    """All exact if they can be, and else all at high precision. `make` gives an evaluator for a context."""
    try:
        evaluator = make(None)
        return [evaluator.value(node) for node in nodes], evaluator
    except Inexact:
        evaluator = make(PRECISE)
        return [evaluator.value(node) for node in nodes], evaluator
