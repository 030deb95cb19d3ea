"""The letters and the size of a side, by which the checks tell a step of a working from an equation."""

from functools import lru_cache

from drillbook.maths.evaluation.evaluate import CONSTANTS, IDENTITY
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Call,
    Derivative,
    Matrix,
    Node,
    Number,
    Quotient,
    Symbol,
    Transpose,
    Unread,
    free_symbols,
)

TINY, SHORT, MEDIUM, LONG = 6, 7, 10, 16  # sizes of both sides together
_COUNTED = (Symbol, Number, Unread, Call, Binder, Derivative, Transpose)
_NO_LETTERS = frozenset((*CONSTANTS, Symbol(r"\infty")))


def size(side: Node) -> int:
    """How many letters, numbers and named operations a side has."""
    return len([part for part in side.walk() if isinstance(part, _COUNTED)])


@lru_cache(maxsize=1024)  # most rules ask
def letters(side: Node) -> frozenset[Node]:
    """All that a side's value depends on: symbols, the names of unknown functions, and events."""
    found: list[Node] = [symbol for symbol in free_symbols(side) if not IDENTITY.fullmatch(symbol.base)]
    if side.holds(Application, Unread):
        found += (letter_of(part) for part in side.walk() if isinstance(part, Application | Unread))
    return frozenset(found) - _NO_LETTERS


def letter_of(node: Node) -> Node:
    """The name of a function that is applied, without its primes; any other node as it is."""
    return Symbol(node.function.base, node.function.lower) if isinstance(node, Application) else node


def is_of_numbers(left: Node, right: Node) -> bool:
    """Whether the sides do something that the members of a group or a ring cannot."""
    return any(side.holds(Call, Quotient, Binder, Derivative, Transpose, Matrix) for side in (left, right))
