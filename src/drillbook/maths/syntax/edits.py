"""The slips of one token that could have been made in an expression, each as the edit that would undo it."""

from collections.abc import Container, Iterator, Sequence
from enum import Enum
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
    Number,
    Power,
    Product,
    Quotient,
    Row,
    Sign,
    Sum,
    Symbol,
    Transpose,
    Unread,
    free_symbols,
    product_of,
)

_CONFUSED = (
    (Function.SIN, Function.COS, Function.TAN),
    (Function.SINH, Function.COSH),
    (Function.SEC, Function.CSC),
    (Function.AND, Function.OR),
)
_DIGITS = tuple(map(str, range(10)))
_MISSING = ("2", "3")  # coefficients and exponents


class Slip(Enum):
    """What is wrong with a token, or is missing."""

    SIGN, NUMBER, LETTER, FUNCTION, EXPONENT, FACTOR, TRANSPOSE, ORDER, VARIABLE = range(9)


class Edit(NamedTuple):
    """A change of one part. `path` runs from the whole expression down to the part that `new` replaces."""

    slip: Slip
    path: tuple[Node, ...]
    new: Node

    @property
    def old(self) -> Node:
        return self.path[-1]

    def applied(self) -> Node:
        """The whole expression after the edit."""
        node = self.new
        for whole, part in zip(self.path[-2::-1], self.path[::-1], strict=False):
            node = whole.with_part(part, node)
        return node


class Vocabulary(NamedTuple):
    """What an edit may put in: what stands elsewhere in the equation."""

    letters: Sequence[Symbol]
    numbers: Sequence[str]
    arrays: Sequence[Symbol]
    functions: Sequence[Symbol]
    events: Sequence[Unread]


def paths(node: Node, closed: Container[Node] = (), above: tuple[Node, ...] = ()) -> Iterator[tuple[Node, ...]]:
    """The path to each part, but not into those that are `closed`."""
    yield (path := (*above, node))
    if closed and node in closed:
        return
    is_named = isinstance(node, Application | Binder | Derivative)
    for part in node.values if isinstance(node, Cases) else node.parts()[is_named:]:
        yield from paths(part, closed, path)


def edits(side: Node, vocabulary: Vocabulary, closed: Container[Node]) -> Iterator[Edit]:
    """Every edit of one token, but none inside the parts that are `closed`."""
    for path in paths(side, closed):
        parent = path[-2] if path[1:] else None
        for slip, new in (*_of_any_part(path[-1], parent, vocabulary), *_of_its_kind(path[-1], vocabulary)):
            yield Edit(slip, path, new)


def _of_any_part(node: Node, parent: Node | None, vocabulary: Vocabulary) -> Iterator[tuple[Slip, Node]]:
    if isinstance(node, Unread) or (isinstance(node, Row) and isinstance(parent, Matrix)):
        return
    if isinstance(node, Negative):
        yield Slip.SIGN, node.inner
    elif isinstance(node, Sum):
        return
    elif not isinstance(parent, Product | Negative) and not (
        isinstance(parent, Power | Transpose) and parent.parts()[0] is node
    ):
        yield Slip.SIGN, Negative(node)
    is_term = not isinstance(parent, Product | Transpose) and not (isinstance(parent, Power) and parent.base is node)
    if is_term and not isinstance(node, Negative):
        factors = list(node.factors) if isinstance(node, Product) else [node]
        signs = node.signs if isinstance(node, Product) else ()
        missing: list[Node] = [letter for letter in vocabulary.letters if letter not in vocabulary.arrays]
        missing += [] if isinstance(factors[0], Number) else map(Number, _MISSING)
        for factor in missing:
            if factors == [Number("1")]:
                yield Slip.FACTOR, factor
            elif isinstance(factors[0], Number):
                yield Slip.FACTOR, Product((factors[0], factor, *factors[1:]), (Sign.NONE, *signs))
            else:
                yield Slip.FACTOR, Product((factor, *factors), (Sign.NONE, *signs))
    if isinstance(node, Symbol | Group | Call) and not (
        isinstance(parent, Power | Transpose) and parent.parts()[0] is node
    ):
        yield from ((Slip.EXPONENT, Power(node, Number(exponent))) for exponent in _MISSING)
        if vocabulary.arrays and (isinstance(node, Group) or node in vocabulary.arrays):
            yield Slip.TRANSPOSE, Transpose(node)
        if vocabulary.arrays and isinstance(node, Group):
            yield Slip.EXPONENT, Power(node, Negative(Number("1")))


def _of_its_kind(node: Node, vocabulary: Vocabulary) -> Iterator[tuple[Slip, Node]]:
    match node:
        case Number(text):
            yield from ((Slip.NUMBER, Number(other)) for other in _near_numbers(text, vocabulary.numbers))
        case Symbol():
            yield from ((Slip.LETTER, letter) for letter in vocabulary.letters if letter != node)
        case Unread():
            yield from ((Slip.LETTER, event) for event in vocabulary.events if event != node)
        case Application(name, arguments):
            yield from ((Slip.FUNCTION, Application(f, arguments)) for f in vocabulary.functions if f != name)
        case Binder(variable, limits, body):
            others = (letter for letter in vocabulary.letters if letter != variable and letter in free_symbols(body))
            yield from ((Slip.VARIABLE, type(node)(letter, limits, body)) for letter in others)
        case Power(base, _):
            yield Slip.EXPONENT, base
        case Transpose(inner):
            yield Slip.TRANSPOSE, inner
        case Quotient(top, bottom):
            yield Slip.ORDER, Quotient(bottom, top)
        case Call(Function.GIVEN, (event, condition)):
            yield Slip.ORDER, Call(Function.GIVEN, (condition, event))
        case Call(function, arguments):
            alike = (other for group in _CONFUSED if function in group for other in group if other is not function)
            yield from ((Slip.FUNCTION, Call(other, arguments)) for other in alike)
        case Product():
            yield from _of_product(node, vocabulary)


def _near_numbers(text: str, elsewhere: Sequence[str]) -> list[str]:
    """With one digit changed, or one more or less, or as a number that stands elsewhere."""
    changed = [
        text[:at] + digit + text[at + 1 :] for at, old in enumerate(text[:4]) if old.isdigit() for digit in _DIGITS
    ]
    neighbours = [str(int(text) + 1), str(abs(int(text) - 1))] if text.isdigit() else []
    near = (other.lstrip("0") or "0" if other.isdigit() else other for other in (*neighbours, *changed, *elsewhere))
    return [other for other in dict.fromkeys(near) if other != text]


def _of_product(node: Product, vocabulary: Vocabulary) -> Iterator[tuple[Slip, Node]]:
    factors = list(node.factors)
    if Sign.SLASH in node.signs:
        return
    for at, factor in enumerate(factors):
        if isinstance(factor, Number) or (isinstance(factor, Symbol) and factor not in vocabulary.arrays):
            rest, signs = factors[:at] + factors[at + 1 :], node.signs[: max(0, at - 1)] + node.signs[max(1, at) :]
            yield Slip.FACTOR, Product(tuple(rest), signs) if signs else rest[0]
    if not vocabulary.arrays or any(sign is not Sign.NONE for sign in node.signs):
        return
    for at, (one, other) in enumerate(zip(factors, factors[1:], strict=False)):
        before, after = factors[:at], factors[at + 2 :]
        if isinstance(one, Transpose) != isinstance(other, Transpose):
            moved = [factor.inner if isinstance(factor, Transpose) else Transpose(factor) for factor in (one, other)]
            yield Slip.TRANSPOSE, product_of([*before, *moved, *after])
        yield Slip.ORDER, product_of([*before, other, one, *after])
    for at, factor in enumerate(factors):
        if factor in vocabulary.arrays:  # Xθ for XᵀXθ
            yield Slip.TRANSPOSE, product_of([*factors[:at], Transpose(factor), *factors[at:]])
            yield Slip.TRANSPOSE, product_of([*factors[: at + 1], Transpose(factor), *factors[at + 1 :]])
