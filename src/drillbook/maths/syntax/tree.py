"""An expression as a tree. Nodes are equal if they mean the same letter for letter, wherever they stand."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Self

from msgspec import Struct
from msgspec.structs import astuple


class NotUnderstood(Exception):
    """An expression cannot be read, or could mean two things."""


class TooLarge(Exception):
    """An expression or its value is past one of our limits."""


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


FUNCTIONS_OF_CHANCE = (Function.PROBABILITY, Function.EXPECTATION, Function.VARIANCE, Function.COVARIANCE)


class Sign(Enum):
    """What stands between two factors."""

    NONE, DOT, CROSS, SLASH = " ", r"\cdot", r"\times", "/"

    __hash__ = object.__hash__


class Node(Struct, frozen=True, cache_hash=True, dict=True):
    """A part of an expression. Its place, and what has been worked out about it, are no fields, so no part of `==`."""

    start = end = 0  # in the formula's text

    def placed(self, start: int, end: int) -> Self:
        """Gives the node its place, and returns it."""
        attributes = self.__dict__
        attributes["start"], attributes["end"] = start, end
        return self

    def parts(self) -> Sequence["Node"]:
        """The nodes in its own fields, in reading order."""
        return ()

    def walk(self) -> list["Node"]:
        """The node and all that it holds, in reading order."""
        below: list[Node] | None = self.__dict__.get("below")
        if below is None:  # kept without the node itself, since a cycle would be left for the collector
            below = self.__dict__["below"] = []
            for part in self.parts():
                below += part.walk()
        return [self, *below]

    def holds(self, *kinds: type["Node"]) -> bool:
        """Whether the node, or anything in it, is of one of these kinds."""
        held: set[type[Node]] | None = self.__dict__.get("kinds")
        if held is None:
            held = self.__dict__["kinds"] = set(map(type, self.walk()))
            if not held.isdisjoint(_BINDERS):
                held.add(Binder)
        return not held.isdisjoint(kinds)

    def calls(self, *functions: Function) -> bool:
        """Whether the node, or anything in it, is a call of one of these functions."""
        return self.holds(Call) and any(is_call(node, *functions) for node in self.walk())

    def with_part(self, old: "Node", new: "Node") -> Self:
        """A copy of the node in which that very part is replaced."""
        values = list(astuple(self))
        for at, value in enumerate(values):
            if value is old:
                values[at] = new
            elif isinstance(value, tuple) and id(old) in map(id, value):
                values[at] = tuple(new if item is old else item for item in value)
            else:
                continue
            return type(self)(*values).placed(self.start, self.end)
        raise ValueError(old)

    def with_parts(self, change: Callable[["Node"], "Node"]) -> Self:
        """A copy of the node in which each part is changed."""
        values = []
        for value in astuple(self):
            if isinstance(value, Node):
                value = change(value)
            elif isinstance(value, tuple) and value and isinstance(value[0], Node):
                value = tuple(map(change, value))
            values.append(value)
        return type(self)(*values).placed(self.start, self.end)


class _Leaf(Node, frozen=True):
    """A node with no parts. Most nodes are, and they need remember nothing."""

    def walk(self) -> list[Node]:
        return [self]

    def holds(self, *kinds: type[Node]) -> bool:
        return isinstance(self, kinds)


class Number(_Leaf, frozen=True):
    """A number as written. Whether "1,500" has thousands or decimals is decided when it is evaluated."""

    text: str


class Symbol(_Leaf, frozen=True):
    """A letter with its decoration, or a named quantity. `upper` holds primes, a star or an index such as `(i)`."""

    base: str
    lower: str = ""
    upper: str = ""


class Unread(_Leaf, frozen=True):
    """A part that stands for itself, such as the event `X > 3`."""

    text: str


class Group(Node, frozen=True):
    """An expression in brackets."""

    inner: Node

    def parts(self) -> Sequence[Node]:
        return (self.inner,)


class Negative(Node, frozen=True):
    inner: Node

    def parts(self) -> Sequence[Node]:
        return (self.inner,)


class Transpose(Node, frozen=True):
    inner: Node

    def parts(self) -> Sequence[Node]:
        return (self.inner,)


class Sum(Node, frozen=True):
    terms: tuple[Node, ...]

    def parts(self) -> Sequence[Node]:
        return self.terms


class Product(Node, frozen=True):
    """Factors, with a sign between each two."""

    factors: tuple[Node, ...]
    signs: tuple[Sign, ...]

    def parts(self) -> Sequence[Node]:
        return self.factors


class Quotient(Node, frozen=True):
    top: Node
    bottom: Node

    def parts(self) -> Sequence[Node]:
        return self.top, self.bottom


class Power(Node, frozen=True):
    base: Node
    exponent: Node

    def parts(self) -> Sequence[Node]:
        return self.base, self.exponent


class Call(Node, frozen=True):
    """A function whose meaning we know, with its arguments."""

    function: Function
    arguments: tuple[Node, ...]

    def parts(self) -> Sequence[Node]:
        return self.arguments


class Application(Node, frozen=True):
    """A function of the note's own, or an operator that we cannot compute, such as a limit, with its arguments."""

    function: Symbol
    arguments: tuple[Node, ...]

    def parts(self) -> Sequence[Node]:
        return self.function, *self.arguments


class Row(Node, frozen=True):
    """A tuple, or a row of a matrix."""

    items: tuple[Node, ...]

    def parts(self) -> Sequence[Node]:
        return self.items


class Matrix(Node, frozen=True):
    rows: tuple[Row, ...]
    has_brackets: bool = True  # without them it may only be a table

    def parts(self) -> Sequence[Node]:
        return self.rows


class Comparison(Node, frozen=True):
    """The condition of a case, such as `0 < x \\le 1`."""

    sides: tuple[Node, ...]
    relations: tuple[str, ...]

    def parts(self) -> Sequence[Node]:
        return self.sides


class Cases(Node, frozen=True):
    """A definition by cases. With one condition fewer than values, the last value holds otherwise."""

    values: tuple[Node, ...]
    conditions: tuple[Comparison, ...]

    def parts(self) -> Sequence[Node]:
        return *self.values, *self.conditions


class Derivative(Node, frozen=True):
    """A derivative. By a vector or a matrix, it is the gradient."""

    variable: Symbol
    body: Node

    def parts(self) -> Sequence[Node]:
        return self.variable, self.body


class Binder(Node, frozen=True):
    """An operator whose `variable` runs between two `limits`, or over all its values if there are none."""

    variable: Symbol
    limits: tuple[Node, ...]
    body: Node

    def parts(self) -> Sequence[Node]:
        return self.variable, *self.limits, self.body


class Summation(Binder, frozen=True):
    """`\\sum`."""


class Multiplication(Binder, frozen=True):
    """`\\prod`."""


class Integral(Binder, frozen=True):
    """Without limits, an antiderivative."""


class Evaluation(Binder, frozen=True):
    """`[F(x)]_a^b`."""


_BINDERS = frozenset(Binder.__subclasses__())


def ungrouped(node: Node) -> Node:
    """The node without the brackets around it."""
    while isinstance(node, Group):
        node = node.inner
    return node


def product_of(factors: list[Node]) -> Node:
    """The factors side by side, with no sign between them."""
    return factors[0] if len(factors) == 1 else Product(tuple(factors), (Sign.NONE,) * (len(factors) - 1))


def is_call(node: Node, *functions: Function) -> bool:
    """Whether the node itself is a call of one of these functions."""
    return isinstance(node, Call) and node.function in functions


def is_power_of_ten(node: Node) -> bool:
    return isinstance(node, Power) and node.base == Number("10")


def has_a_slash(node: Node) -> bool:
    return isinstance(node, Product) and Sign.SLASH in node.signs


def free_symbols(node: Node) -> list[Symbol]:
    """The letters that a value depends on, in reading order, with repeats. A function's name is none of them."""
    if isinstance(node, Symbol):
        return [node]
    free: list[Symbol] | None = node.__dict__.get("free")
    if free is None:
        free = node.__dict__["free"] = _free_in_parts(node)
    return free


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
    """The letter that a prime, or a pair of limits, must refer to."""
    symbols = set(free_symbols(node)) - {Symbol("e"), Symbol(r"\pi")}
    likely = symbols & {Symbol("x"), Symbol("t")} if len(symbols) > 1 else symbols
    if len(likely) != 1:
        raise NotUnderstood("it does not say which letter is the variable")
    return Symbol((only := likely.pop()).base, only.lower, only.upper)


def substituted(node: Node, replacements: Mapping[Node, Node]) -> Node:
    """The node with those parts replaced, inside a replacement too."""
    node = replacements.get(node, node)
    for part in node.parts():
        if (new := substituted(part, replacements)) is not part:
            node = node.with_part(part, new)
    return node
