"""An expression as a tree. Nodes are equal if they mean the same letter for letter, wherever they stand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Self


class NotUnderstood(Exception):
    """It cannot be read, or could mean two things."""


class TooLarge(Exception):
    """It is past one of our limits."""


class Function(Enum):
    """The functions whose meaning we know, by their commands where they have one."""

    SIN, COS, TAN, COT, SEC, CSC = r"\sin", r"\cos", r"\tan", r"\cot", r"\sec", r"\csc"
    ARCSIN, ARCCOS, ARCTAN = r"\arcsin", r"\arccos", r"\arctan"
    SINH, COSH, TANH, COTH = r"\sinh", r"\cosh", r"\tanh", r"\coth"
    EXP, LN, LOG = r"\exp", r"\ln", r"\log"  # a logarithm's base, if written, is its second argument
    DET, TRACE, RANK, GCD, MIN, MAX = r"\det", r"\tr", r"\rank", r"\gcd", r"\min", r"\max"
    MEAN, EIGENVALUES = r"\mean", r"\eig"  # in a drill block
    REAL_PART, IMAGINARY_PART = r"\re", r"\im"
    ROOT, ABS, NORM, FLOOR, CEIL = "root", "abs", "norm", "floor", "ceil"
    FACTORIAL, BINOMIAL, PERCENT, DEGREES = "factorial", "binomial", "percent", "degrees"
    EXPECTATION, VARIANCE, COVARIANCE, PROBABILITY = "expectation", r"\var", r"\cov", r"\pr"
    AND, OR, NOT, GIVEN = "and", "or", "not", "given"  # of events

    __hash__ = object.__hash__  # Enum's own is written in Python, and each call looks its function up


class Sign(Enum):
    """What stands between two factors."""

    NONE, DOT, CROSS, SLASH = " ", r"\cdot", r"\times", "/"

    __hash__ = object.__hash__


# Nodes are not frozen, which would double the cost of parsing. Nothing changes one once it is parsed.
@dataclass(unsafe_hash=True, slots=True)
class Node:
    """`start` and `end` are its place in the formula's text."""

    start: int = field(default=0, compare=False, repr=False, kw_only=True)
    end: int = field(default=0, compare=False, repr=False, kw_only=True)
    _below: list["Node"] | None = field(default=None, compare=False, repr=False, init=False)
    _free: list["Symbol"] | None = field(default=None, compare=False, repr=False, init=False)

    def parts(self) -> Sequence["Node"]:
        """The nodes in its own fields, in reading order."""
        return ()

    def walk(self) -> list["Node"]:
        """Itself and all that it holds, in reading order."""
        if self._below is None:  # kept without itself, since a cycle would be left for the collector
            self._below = []
            for part in self.parts():
                self._below += part.walk()
        return [self, *self._below]

    def holds(self, *kinds: type["Node"]) -> bool:
        """Whether it, or anything in it, is of one of these kinds."""
        for node in self.walk():  # noqa: SIM110 - any() takes three times as long, and this is asked of every side
            if isinstance(node, kinds):
                return True
        return False

    def calls(self, *functions: Function) -> bool:
        """Whether it, or anything in it, is a call of one of these."""
        return self.holds(Call) and any(is_call(node, *functions) for node in self.walk())

    def with_part(self, old: "Node", new: "Node") -> Self:
        """A copy in which that very part is replaced."""
        values = [getattr(self, name) for name in _fields(self)]
        for at, value in enumerate(values):
            if value is old:
                values[at] = new
            elif isinstance(value, tuple) and id(old) in map(id, value):
                values[at] = tuple(new if item is old else item for item in value)
            else:
                continue
            return type(self)(*values, start=self.start, end=self.end)
        raise ValueError(old)

    def with_parts(self, change: Callable[["Node"], "Node"]) -> Self:
        """A copy in which each part is changed."""
        values = []
        for name in _fields(self):
            value = getattr(self, name)
            if isinstance(value, Node):
                value = change(value)
            elif isinstance(value, tuple) and value and isinstance(value[0], Node):
                value = tuple(map(change, value))
            values.append(value)
        return type(self)(*values, start=self.start, end=self.end)


@dataclass(unsafe_hash=True, slots=True)
class Number(Node):
    text: str  # as written: whether "1,500" has thousands or decimals is decided when it is evaluated


@dataclass(unsafe_hash=True, slots=True)
class Symbol(Node):
    """A letter with its decoration, or a named quantity. `upper` holds primes, a star or an index such as `(i)`."""

    base: str
    lower: str = ""
    upper: str = ""


@dataclass(unsafe_hash=True, slots=True)
class Unread(Node):
    """A part that stands for itself, such as the event `X > 3`."""

    text: str


@dataclass(unsafe_hash=True, slots=True)
class Group(Node):
    inner: Node

    def parts(self) -> Sequence[Node]:
        return (self.inner,)


@dataclass(unsafe_hash=True, slots=True)
class Negative(Node):
    inner: Node

    def parts(self) -> Sequence[Node]:
        return (self.inner,)


@dataclass(unsafe_hash=True, slots=True)
class Transpose(Node):
    inner: Node

    def parts(self) -> Sequence[Node]:
        return (self.inner,)


@dataclass(unsafe_hash=True, slots=True)
class Sum(Node):
    terms: tuple[Node, ...]

    def parts(self) -> Sequence[Node]:
        return self.terms


@dataclass(unsafe_hash=True, slots=True)
class Product(Node):
    factors: tuple[Node, ...]
    signs: tuple[Sign, ...]

    def parts(self) -> Sequence[Node]:
        return self.factors


@dataclass(unsafe_hash=True, slots=True)
class Quotient(Node):
    top: Node
    bottom: Node

    def parts(self) -> Sequence[Node]:
        return self.top, self.bottom


@dataclass(unsafe_hash=True, slots=True)
class Power(Node):
    base: Node
    exponent: Node

    def parts(self) -> Sequence[Node]:
        return self.base, self.exponent


@dataclass(unsafe_hash=True, slots=True)
class Call(Node):
    function: Function
    arguments: tuple[Node, ...]

    def parts(self) -> Sequence[Node]:
        return self.arguments


@dataclass(unsafe_hash=True, slots=True)
class Application(Node):
    """Of a function of the note's own, or of an operator that we cannot compute, such as a limit."""

    function: Symbol
    arguments: tuple[Node, ...]

    def parts(self) -> Sequence[Node]:
        return self.function, *self.arguments


@dataclass(unsafe_hash=True, slots=True)
class Row(Node):
    """A tuple, or a row of a matrix."""

    items: tuple[Node, ...]

    def parts(self) -> Sequence[Node]:
        return self.items


@dataclass(unsafe_hash=True, slots=True)
class Matrix(Node):
    rows: tuple[Row, ...]
    has_brackets: bool = True  # without them it may only be a table

    def parts(self) -> Sequence[Node]:
        return self.rows


@dataclass(unsafe_hash=True, slots=True)
class Comparison(Node):
    sides: tuple[Node, ...]
    relations: tuple[str, ...]

    def parts(self) -> Sequence[Node]:
        return self.sides


@dataclass(unsafe_hash=True, slots=True)
class Cases(Node):
    """With one condition fewer than values, the last value holds otherwise."""

    values: tuple[Node, ...]
    conditions: tuple[Comparison, ...]

    def parts(self) -> Sequence[Node]:
        return *self.values, *self.conditions


@dataclass(unsafe_hash=True, slots=True)
class Derivative(Node):
    """By a vector or a matrix, it is the gradient."""

    variable: Symbol
    body: Node

    def parts(self) -> Sequence[Node]:
        return self.variable, self.body


@dataclass(unsafe_hash=True, slots=True)
class Binder(Node):
    """`variable` runs between two `limits`, or over all its values if there are none."""

    variable: Symbol
    limits: tuple[Node, ...]
    body: Node

    def parts(self) -> Sequence[Node]:
        return self.variable, *self.limits, self.body


@dataclass(unsafe_hash=True, slots=True)
class Summation(Binder):
    pass


@dataclass(unsafe_hash=True, slots=True)
class Multiplication(Binder):
    pass


@dataclass(unsafe_hash=True, slots=True)
class Integral(Binder):
    pass


@dataclass(unsafe_hash=True, slots=True)
class Evaluation(Binder):
    """`[F(x)]_a^b`."""


def _fields(node: Node) -> tuple[str, ...]:
    return node.__match_args__


def ungrouped(node: Node) -> Node:
    while isinstance(node, Group):
        node = node.inner
    return node


def product_of(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Product(tuple(factors), (Sign.NONE,) * (len(factors) - 1))


def is_call(node: Node, *functions: Function) -> bool:
    return isinstance(node, Call) and node.function in functions


def is_power_of_ten(node: Node) -> bool:
    return isinstance(node, Power) and node.base == Number("10")


def has_a_slash(node: Node) -> bool:
    return isinstance(node, Product) and Sign.SLASH in node.signs


def free_symbols(node: Node) -> list[Symbol]:
    """In reading order, with repeats. A function's name is none, nor is a variable that runs between limits."""
    if isinstance(node, Symbol):
        return [node]
    if node._free is None:
        node._free = _free_in_parts(node)
    return node._free


def _free_in_parts(node: Node) -> list[Symbol]:
    if isinstance(node, Binder) and (node.limits or not isinstance(node, Integral)):
        inside = [symbol for symbol in free_symbols(node.body) if symbol != node.variable]
        return [symbol for limit in node.limits for symbol in free_symbols(limit)] + inside
    parts = node.arguments if isinstance(node, Application) else node.parts()
    found: list[Symbol] = []
    for part in parts:
        found += free_symbols(part)
    return found


def only_variable(node: Node) -> Symbol:
    """What a prime, or a pair of limits, must refer to."""
    symbols = set(free_symbols(node)) - {Symbol("e"), Symbol(r"\pi")}
    likely = symbols & {Symbol("x"), Symbol("t")} if len(symbols) > 1 else symbols
    if len(likely) != 1:
        raise NotUnderstood("it does not say which letter is the variable")
    return Symbol((only := likely.pop()).base, only.lower, only.upper)


def substituted(node: Node, replacements: Mapping[Node, Node]) -> Node:
    """Inside a replacement too."""
    node = replacements.get(node, node)
    for part in node.parts():
        if (new := substituted(part, replacements)) is not part:
            node = node.with_part(part, new)
    return node
