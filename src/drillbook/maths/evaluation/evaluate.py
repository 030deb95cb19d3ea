"""The value of an expression: exact, or in a context of mpmath's. It walks the tree, so no text is ever executed."""

import re
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from drillbook.maths.evaluation import calculus, operations, probability
from drillbook.maths.evaluation.approximate import PRECISE, Context, NoValue
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.points import Point
from drillbook.maths.evaluation.scope import Definition, EvaluationScope, Undefined
from drillbook.maths.evaluation.surds import Inexact
from drillbook.maths.evaluation.values import Identity, Mismatch, Value, bounded, number, real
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
    Unread,
)
from drillbook.model import limits

__all__ = [
    "CONSTANTS",
    "FAILURES",
    "IDENTITY",
    "IMAGINARY_UNITS",
    "Convention",
    "Definition",
    "Evaluator",
    "Undefined",
    "number_of",
    "values_of",
]

FAILURES = (NotUnderstood, TooLarge, Mismatch, ArithmeticError)
IDENTITY = re.compile(r"I|\\\w+\{I\}")
CONSTANTS = frozenset((Symbol("e"), Symbol(r"\pi")))
IMAGINARY_UNITS = (Symbol("i"), Symbol("j"))
_T = Symbol("T")
_ENTRYWISE = frozenset((Function.EXP, Function.LN, Function.TANH))
_ENTRY = r"([1-9]),?([1-9])?"
_COMMA_OF_THOUSANDS = r"[1-9][0-9]{0,2},[0-9]{3}"
_POINT_OF_THOUSANDS = r"[1-9][0-9]{0,2}\.[0-9]{3}"
_OF_ANGLES = frozenset((Function.SIN, Function.COS, Function.TAN, Function.COT, Function.SEC, Function.CSC))
_GIVE_ANGLES = frozenset((Function.ARCSIN, Function.ARCCOS, Function.ARCTAN))


class Convention(NamedTuple):
    """How to read what writers mean in different ways."""

    thousands: str = ""  # the mark that parts them; if none is named, "1,500" is not read
    in_degrees: bool = False
    log_base: int = 0  # of a bare \log; 0 for e
    percent_is_a_unit: bool = False  # as in 2/4 × 100 = 50%
    has_imaginary_unit: bool = False
    has_identity: bool = False  # I is 1 among letters that stand for numbers


_PLAIN = Convention()


@lru_cache(maxsize=4096)
def number_of(text: str, thousands: str = "") -> Fraction:
    """The value of a number as it is written. `thousands` is as in `Convention`."""
    if thousands == "." and re.fullmatch(_POINT_OF_THOUSANDS, text):
        return Fraction(text.replace(".", ""))
    if re.fullmatch(_COMMA_OF_THOUSANDS, text) and not thousands:
        raise NotUnderstood(f"the comma in {text} may part thousands or decimals")
    is_decimal = (
        text.count(",") == 1 and "." not in text and (thousands == "." or not re.fullmatch(_COMMA_OF_THOUSANDS, text))
    )
    return Fraction(text.replace(",", "." if is_decimal else ""))


class Evaluator(EvaluationScope):
    """Gives expressions their values. With no `context` it is exact, and raises Inexact where it cannot be."""

    def __init__(
        self,
        known: Mapping[Node, Value] | None = None,
        definitions: Mapping[Node, Definition] | None = None,
        point: Point | None = None,
        context: Context | None = None,
        convention: Convention = _PLAIN,
        has_entries: bool = False,
        most_work: int = limits.EVALUATION_STEPS,
    ) -> None:
        super().__init__(known or {}, definitions or {}, point, context, has_entries)
        self.convention, self.most_work = convention, most_work
        self._remembered: dict[int, Value] = {}
        self._remembers = False
        self._leaves: dict[Hashable, Value] = {}

    def value(self, node: Node) -> Value:
        """The value of an expression. Raises one of FAILURES."""
        is_outermost = (self._remembers or self._remembered) and not self.bound and self.outcome is None
        if is_outermost and (value := self._remembered.get(id(node))) is not None:
            return value
        try:
            value = _RULES[type(node)](self, node)
        except Undefined:
            if (value := self.defined(node)) is None:
                raise
        except RecursionError:
            raise TooLarge("its definitions are nested too deep") from None
        if type(value) is float:
            if value - value:  # it is infinite, or not a number
                raise NoValue
        else:
            if type(node) not in _BOUNDED_BY_THEIR_RULES:
                value = bounded(value)
            if type(value) is not Fraction and is_matrix(value):
                self.work += value.size * len(value) - 1
        self.work += 1
        if self.work > self.most_work:
            raise TooLarge(f"it takes more than {self.most_work:,} steps")
        if self._remembers and is_outermost:
            self._remembered[id(node)] = value
        return value

    def remember(self, node: Node) -> Value:
        """As `value`, but its parts are not computed again in edited copies of it. The caller keeps the node alive."""
        self._remembers = True
        try:
            return self.value(node)
        finally:
            self._remembers = False

    def _unreadable(self, node: Node) -> Value:
        raise NotUnderstood(f"{tex_of(node)} has no value")

    def _number(self, node: Number) -> Value:
        if self.known and node in self.known:
            return bounded(self.own(self.known[node]))
        if (value := self._leaves.get(node.text)) is None:
            value = self._leaves[node.text] = bounded(self.own(number_of(node.text, self.convention.thousands)))
        return value

    def _symbol(self, written: Symbol) -> Value:
        symbol = self.indexed(written)
        if self.bound and (value := self.bound.get(symbol)) is not None:
            return value
        if self.definitions and (value := self.defined(symbol)) is not None:
            return value
        if (value := self._leaves.get(key := (symbol, self.outcome))) is None:
            value = self._leaves[key] = bounded(self._unbound(symbol))
        return value

    def _unbound(self, symbol: Symbol) -> Value:
        if symbol in self.known:
            return self.own(self.known[symbol])
        if symbol in CONSTANTS:
            context = self.approximating()
            return +(context.e if symbol.base == "e" else context.pi)
        if self.convention.has_imaginary_unit and symbol in IMAGINARY_UNITS:
            return self.approximating().mpc(0, 1)
        if self.convention.has_identity and IDENTITY.fullmatch(symbol.base):
            return self.own(Fraction(1))
        if symbol.base == r"\infty":
            raise NoValue
        if IDENTITY.fullmatch(symbol.base) and not symbol.upper and (not self.point or self.point.shapes):
            identity = Identity(number(self.own(Fraction(1))))
            if not symbol.lower[1:]:
                return identity.sized(int(symbol.lower)) if "1" <= symbol.lower <= "9" else identity
        entry = re.fullmatch(_ENTRY, symbol.lower) if self.has_entries else None
        if entry and is_matrix(whole := self.known.get(Symbol(symbol.base, "", symbol.upper))):
            return self.own(operations.entry(whole, [int(index) for index in entry.groups() if index]))
        return self.own(self.point_for(symbol).symbol(symbol, self.outcome))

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
            return first if convention.percent_is_a_unit else number(first) / 100
        if function is Function.DEGREES:
            return first if convention.in_degrees else number(first) * self.approximating().pi / 180
        if convention.in_degrees and function in _OF_ANGLES:
            first = number(first) * self.approximating().pi / 180
        if function is Function.LOG and (rest or convention.log_base):
            base = rest[0] if rest else self.own(convention.log_base)
            return number(operations.call(function, first)) / number(operations.call(function, base))
        value = self.own(operations.call(function, first, *rest))
        if convention.in_degrees and function in _GIVE_ANGLES:
            return number(value) * 180 / self.approximating().pi
        return value

    def _application(self, node: Application) -> Value:
        if (value := self.defined(node)) is not None:
            return value
        return self._applied(node.function, tuple(self.value(argument) for argument in node.arguments))

    def _applied(self, written: Symbol, arguments: tuple[Value, ...]) -> Value:
        function = self.indexed(written)
        if self.definitions and (value := self.defined(Application(function, ()), arguments)) is not None:
            return value
        if function.upper.endswith("'") and len(arguments) == 1:
            lower = Symbol(function.base, function.lower, function.upper[:-1])
            return calculus.slope(self, lambda at: self._applied(lower, (at,)), number(arguments[0]))
        if function.base == r"\Gamma" and not function.lower and len(arguments) == 1 and self.context:
            return operations.call(Function.FACTORIAL, number(arguments[0]) - 1)
        if self.definitions and (self.point is None or not self.point.shapes):
            factor = self.defined(function) if function not in self.bound else None
            if is_matrix(factor):  # a matrix before a bracket multiplies it
                return operations.multiply(factor, bounded(operations.matrix([[a] for a in arguments])))
        return self.point_for(function).function(function, arguments, self.own)

    def _cases(self, node: Cases) -> Value:
        for value, condition in zip(node.values, [*node.conditions, None], strict=False):
            if condition is None or self._holds(condition):
                return self.value(value)
        raise NoValue

    def _holds(self, condition: Comparison) -> bool:
        sides = [real(self.value(side)) for side in condition.sides]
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


_BOUNDED_BY_THEIR_RULES = frozenset((Number, Symbol, Sum, Product, Quotient, Group, Negative))
_TRUE_WHEN = {-1: ("<", r"\le", r"\ne"), 0: ("=", r"\le", r"\ge"), 1: (">", r"\ge", r"\ne")}
_RULES: dict[type[Node], Callable[..., Value]] = {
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
    Comparison: Evaluator._unreadable,
    Unread: Evaluator._unreadable,
    Summation: calculus.series,
    Multiplication: calculus.series,
    Integral: calculus.integral,
    Evaluation: calculus.evaluation,
    Derivative: calculus.derivative,
}


def values_of(nodes: list[Node], make: Callable[[Context | None], Evaluator]) -> tuple[list[Value], Evaluator]:
    """The values, all exact if they can be, and else all at 50 digits. `make` gives an evaluator for a context."""
    try:
        evaluator = make(None)
        return [evaluator.value(node) for node in nodes], evaluator
    except Inexact:
        evaluator = make(PRECISE)
        return [evaluator.value(node) for node in nodes], evaluator
