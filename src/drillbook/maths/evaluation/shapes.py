"""The shape of an expression, found by unifying the sizes that must agree."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Call,
    Cases,
    Derivative,
    Function,
    Group,
    Matrix,
    Negative,
    Node,
    Power,
    Product,
    Quotient,
    Row,
    Sign,
    Sum,
    Symbol,
    Transpose,
    free_symbols,
)

Family = tuple[str, bool]  # a letter, and whether it has an index: all of x_1, x_2 and x_i have one shape
ONE = "1"
OPEN = "?"  # opens the name of a size that nothing states. It may become any size but 1
_WRITTEN_SHAPE = r"(\S+)×(\S+)"


class Shape(NamedTuple):
    """Rows and columns, each a number or the name of a size."""

    rows: str
    columns: str
    either_way: bool = False  # a member of ℝⁿ, which some authors write as a row

    def __str__(self) -> str:
        return "×".join("n" if size.startswith(OPEN) else size for size in self[:2])

    @property
    def is_number(self) -> bool:
        return self.rows == self.columns == ONE


NUMBER = Shape(ONE, ONE)


class Clash(Exception):
    """Shapes that cannot agree. It is certain if both are in numbers, and neither a vector, which goes either way."""

    def __init__(self, message: str, node: Node, is_certain: bool = False) -> None:
        super().__init__(message)
        self.node, self.is_certain = node, is_certain

    @property
    def explanation(self) -> str:
        """The message in Markdown, with each shape typeset."""
        return re.sub(_WRITTEN_SHAPE, r"$\1 \\times \2$", str(self))


def family_of(symbol: Symbol) -> Family:
    """The family of symbols that share this one's shape."""
    return symbol.base, bool(symbol.lower or symbol.upper.startswith("("))


class Inference:
    """Works out shapes, and remembers which open sizes have turned out to be the same."""

    def __init__(
        self, shape_of: Callable[[Symbol], Shape | None], alike: Collection[frozenset[str]] = (), is_strict: bool = True
    ) -> None:
        """`alike` are pairs of sizes said to be equal. Unless `is_strict`, it allows for loose notation."""
        self._shape_of, self._alike, self._is_strict = shape_of, alike, is_strict
        self._same_as: dict[str, str] = {}

    def size(self, name: str) -> str:
        """What a size has turned out to be."""
        while name in self._same_as:
            name = self._same_as[name]
        return name

    def _unify(self, one: str, other: str) -> bool:
        one, other = sorted((self.size(one), self.size(other)), key=lambda size: not size.startswith(OPEN))
        if one == other or ONE in (one, other):
            return one == other
        if one.startswith(OPEN):
            self._same_as[one] = other
            return True
        # A letter may stand for the number that it meets.
        return one.isdigit() != other.isdigit() or frozenset((one, other)) in self._alike

    def agree(self, one: Shape, other: Shape) -> bool:
        """Whether two shapes can be the same. From now on they are."""
        return self._unify(one.rows, other.rows) and self._unify(one.columns, other.columns)

    def shape(self, node: Node) -> Shape | None:
        """The shape of an expression; None where that cannot be told. Raises Clash."""
        match node:
            case Symbol():
                return self._shape_of(node)
            case Group(inner) | Negative(inner):
                return self.shape(inner)
            case Transpose(inner):
                return (shape := self.shape(inner)) and Shape(shape.columns, shape.rows)
            case Matrix(rows):
                may_hold_blocks = not self._is_strict and free_symbols(node)
                return None if may_hold_blocks else Shape(str(len(rows)), str(len(rows[0].items)))
            case Row(items):
                return Shape(str(len(items)), ONE) if self._is_strict else None
            case Sum(terms) | Cases(terms):
                return self._common(node, [self.shape(term) for term in terms])
            case Product():
                return self._product(node)
            case Quotient(top, bottom):
                self._require(self.shape(bottom), node, "divides", is_number=True)
                return self.shape(top)
            case Power(base, exponent):
                self._require(self.shape(exponent), node, "is an exponent", is_number=True)
                return self._require(self.shape(base), node, "has a power")
            case Binder(_, _, body):
                return self.shape(body)
            case Derivative(variable, body):
                by, shape = self.shape(variable), self.shape(body)
                return shape if by and by.is_number else by if shape and shape.is_number else None
            case Call() | Application():
                return self._call(node)
        return NUMBER

    def _require(self, shape: Shape | None, node: Node, role: str, is_number: bool = False) -> Shape | None:
        """A square matrix, or a number."""
        if shape is None or (shape.is_number if is_number else self._unify(shape.rows, shape.columns)):
            return shape
        if self._is_strict:
            raise Clash(f"A {shape} matrix {role} here.", node)
        return None

    def _common(self, node: Node, shapes: list[Shape | None]) -> Shape | None:
        first = shapes[0]
        for shape in shapes[1:]:
            if first is None or shape is None:
                return None
            if not self.agree(first, shape):
                if self._is_strict:
                    raise Clash(f"{described(first)} cannot be added to a{described(shape)[1:]}.", node)
                return None  # a number or a row may be added to every entry or row
        return first

    def _call(self, node: Call | Application) -> Shape | None:
        shapes = [self.shape(argument) for argument in node.arguments]
        if isinstance(node, Application):
            return NUMBER if self._is_strict else None
        if node.function in (Function.DET, Function.TRACE):
            self._require(shapes[0], node, f"has a {node.function.value[1:]}")
        if node.function in (Function.VARIANCE, Function.COVARIANCE):
            return shapes[0] and shapes[-1] and Shape(shapes[0].rows, shapes[-1].rows)
        of_any_shape = (Function.ABS, Function.NORM, Function.DET, Function.TRACE, Function.RANK, Function.MIN)
        if node.function in (*of_any_shape, Function.MAX, Function.PROBABILITY):
            return NUMBER
        return shapes[0] if self._is_strict or node.function is Function.EXPECTATION else None

    def _product(self, node: Product) -> Shape | None:
        shapes = [self.shape(factor) for factor in node.factors]
        waiting, result, is_complete = [], shapes[0], True
        for factor, shape, sign in zip(node.factors[1:], shapes[1:], node.signs, strict=True):
            if result is None or shape is None:
                result, is_complete = shape, False
            elif result.is_number or shape.is_number:
                result = shape if result.is_number else result
            elif sign is not Sign.NONE and ONE in result[:2] and self.agree(result, shape):
                result = NUMBER if sign is Sign.DOT else result
            elif self._unify(result.columns, shape.rows):
                result = Shape(result.rows, shape.columns)
            elif not self._is_strict and isinstance(factor, Matrix) and shape[:2] == (ONE, result.columns):
                return None  # a column, written as a row to save space
            elif shape.rows == ONE and sign is Sign.NONE:  # it may make a number with what follows
                waiting.append(result)
                result = shape
            elif not self._is_strict and (not is_complete or self._may_be_meant(result, shape, sign)):
                return None
            else:
                raise _clash(result, shape, node)
            if waiting and result and result.is_number:
                result = waiting.pop()
        if waiting and result and is_complete:
            raise _clash(waiting[-1], result, node)
        return result if is_complete else None

    @staticmethod
    def _may_be_meant(left: Shape, right: Shape, sign: Sign) -> bool:
        is_entrywise = sign is not Sign.NONE and left[:2] == right[:2]
        is_row = left.either_way and right.columns != ONE and left.rows == right.rows
        are_two_vectors = left[:2] == right[:2] and ONE in left[:2]  # a dot product, or two binomial coefficients
        return is_entrywise or is_row or are_two_vectors or sign in (Sign.CROSS, Sign.SLASH)


def described(shape: Shape) -> str:
    """A shape in words, to open a sentence."""
    if shape.is_number:
        return "A number"
    if not any(size.startswith(OPEN) for size in shape[:2]):
        return f"A {shape} matrix"
    return "A column" if shape.columns == ONE else "A row" if shape.rows == ONE else "A matrix"


def _clash(left: Shape, right: Shape, node: Node) -> Clash:
    message = f"{described(left)} cannot be multiplied by a{described(right)[1:]}."
    return Clash(message, node, all(size.isdigit() and size != ONE for size in (*left[:2], *right[:2])))
