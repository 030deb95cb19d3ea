"""Which edits could undo a slip. An edit that only undoes a substitution, or a property of some object, is none."""

import re
from collections.abc import Container
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from drillbook.maths.evaluation.evaluate import CONSTANTS, IDENTITY
from drillbook.maths.syntax.edits import Edit, Slip
from drillbook.maths.syntax.tokens import word_of
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Call,
    Derivative,
    Function,
    Matrix,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Row,
    Sum,
    Symbol,
    Transpose,
    Unread,
    free_symbols,
    is_call,
)

_ZERO = Number("0")
_COUNTED = (Symbol, Number, Unread, Call, Binder, Derivative, Transpose)
_NO_LETTERS = frozenset((*CONSTANTS, Symbol(r"\infty")))
TINY, SHORT, MEDIUM, LONG = 6, 7, 10, 16  # sizes of both sides together
_ABBREVIATION = 3  # letters
_WORDS = re.compile(r"\\text\{[^{}]*\w \w")  # more than one, as in "not used"
_ALIKE = 0.8
_RUNNING_INDEX = re.compile(r"(?:[-+,0-9]*[i-nrt]){1,2}[-+0-9]*")
_OPERATORS = (r"\lim",)  # whose argument is an expression like any other


def size(node: Node) -> int:
    """In letters, numbers and named operations."""
    return len([part for part in node.walk() if isinstance(part, _COUNTED)])


def letters(node: Node) -> set[Node]:
    """All that its value depends on."""
    found: set[Node] = {symbol for symbol in free_symbols(node) if not IDENTITY.fullmatch(symbol.base)}
    for part in node.walk():
        if isinstance(part, Application | Unread):
            found.add(_name(part))
    return found - _NO_LETTERS


def _name(node: Node) -> Node:
    return Symbol(node.function.base, node.function.lower) if isinstance(node, Application) else node


def is_unknown_function(node: Node) -> bool:
    return isinstance(node, Application) and node.function.base not in _OPERATORS


def is_a_remark(letter: Node) -> bool:
    """Words that stand on one side only are seldom a quantity."""
    return isinstance(letter, Symbol) and (
        len(word_of(letter.base)) > _ABBREVIATION or _WORDS.search(letter.lower) is not None
    )


def is_of_numbers(nodes: list[Node]) -> bool:
    """Whether they do something that the members of a group or a ring cannot."""
    return any(isinstance(node, Call | Quotient | Binder | Derivative | Transpose | Matrix) for node in nodes)


@dataclass
class Suspects:
    """The edits that could undo a slip in one step."""

    sides: tuple[Node, Node]
    on_one_side: set[Node]  # letters: mostly they have been substituted, or are known to be 0 or 1
    strays: set[Node]  # those of them that stand nowhere else in the note
    is_in_a_working: bool  # it is no first link
    has_true_neighbour: bool
    related: Container[frozenset[Node]]  # pairs of letters that the note has tied to each other

    def __post_init__(self) -> None:
        self._nodes, self._size = self.sides[0].walk() + self.sides[1].walk(), sum(map(size, self.sides))
        self._has_lone_letter = {id(side): not self.on_one_side.isdisjoint(letters(side)) for side in self.sides}
        self._bound = {node.variable for node in self._nodes if isinstance(node, Binder)}
        self._transposed = {node.inner for node in self._nodes if isinstance(node, Transpose)}

    def includes(self, edit: Edit) -> bool:
        if edit.slip in (Slip.LETTER, Slip.FUNCTION) and frozenset(map(_name, (edit.old, edit.new))) in self.related:
            return False
        if edit.slip is Slip.LETTER:
            return self._may_be_the_wrong_letter(edit)
        if edit.slip is Slip.FACTOR and not self._may_have_lost_a_factor:
            return False
        if any(map(is_unknown_function, edit.path[:-1])):
            return False  # the function may be even, periodic or linear
        if self._scales_a_name:
            return False
        if edit.slip is Slip.FACTOR:
            return True
        if isinstance(edit.new, Binder) and edit.slip is Slip.VARIABLE:
            return self.on_one_side <= {*self._bound, edit.new.variable}
        if edit.new == _ZERO:
            is_a_limit = bool(edit.path[1:]) and isinstance(edit.path[-2], Binder)
            return is_a_limit and edit.old == Number("1") and not self.on_one_side
        # A letter on the other side alone cancels there, whatever the edit. One on this side may be known to be 0.
        has_lone_letter = self._has_lone_letter[id(edit.path[0])]
        if isinstance(edit.old, Application) and edit.slip is Slip.FUNCTION:
            return self._size >= MEDIUM and len(self.on_one_side) <= 1 and not has_lone_letter
        return not (has_lone_letter or self._may_undo_a_property(edit))

    @cached_property
    def _scales_a_name(self) -> bool:
        """As in V = 4V, which tells what becomes of V."""
        is_plain = all(isinstance(node, Product | Symbol | Number) for node in self._nodes)
        return is_plain and not self.is_in_a_working and not any(isinstance(n, Number) for n in self.sides[0].walk())

    def _may_undo_a_property(self, edit: Edit) -> bool:
        """Of a matrix, such as Aᵀ = −A or Qᵀ = Q⁻¹."""
        if not self._transposed or self._size >= MEDIUM:
            return False
        if edit.slip is Slip.SIGN and self._size <= SHORT:
            return not any(isinstance(node, Sum) for node in self._nodes)
        inverted = (n.base for n in self._nodes if isinstance(n, Power) and isinstance(n.exponent, Negative))
        return any(isinstance(base, Symbol) and base in self._transposed for base in inverted)

    @cached_property
    def _may_have_lost_a_factor(self) -> bool:
        if self.on_one_side:
            return len(self.on_one_side) == 1 and self._size >= LONG and self.has_true_neighbour
        if self._size >= LONG:
            return True
        has_structure = any(isinstance(node, Row) or is_unknown_function(node) for node in self._nodes)
        is_plain_arithmetic = is_of_numbers(self._nodes) or sum(isinstance(node, Number) for node in self._nodes) > 1
        return is_plain_arithmetic and not has_structure

    def _may_be_the_wrong_letter(self, edit: Edit) -> bool:
        old, new = edit.old, edit.new
        is_stray = old in self.strays and self.on_one_side <= {old, new} and self._size >= TINY
        if isinstance(old, Unread) and isinstance(new, Unread):
            # To put an event in twice is to drop it, as one may who knows it to be independent.
            is_twice = any(new in part.walk() for part in edit.path[:-1] if is_call(part, Function.PROBABILITY))
            return not is_twice and (self.on_one_side <= {new} or (is_stray and _look_alike(old.text, new.text)))
        if not (isinstance(old, Symbol) and isinstance(new, Symbol)) or _are_akin(old, new):
            return False
        bound_here = {node.variable for node in edit.path if isinstance(node, Binder)}
        if new in self._bound - bound_here:
            return False
        if is_stray and (old.base == new.base or bool(old.lower) == bool(new.lower)):
            return True
        if old in self._bound - bound_here:  # it has slipped out of its sum
            return self.on_one_side <= {old, new}
        is_averaged = any(is_call(node, Function.EXPECTATION, Function.VARIANCE) for node in edit.path)
        if old in bound_here or is_averaged:  # a mean value may stand for it
            is_its_mean = is_averaged and old.base.isupper() and not new.base.isupper()
            return not (self.on_one_side or is_its_mean) and self._size >= MEDIUM
        if self.on_one_side == {old, new}:  # only its index may be wrong
            is_long = self._size >= (MEDIUM if self.is_in_a_working else LONG)
            # P₁ and P₂ are two states, which may well be equal. aₙ and aₙ₊₁ are a slip away from each other.
            return old.base == new.base and all(_RUNNING_INDEX.fullmatch(each.lower) for each in (old, new)) and is_long
        if self.on_one_side == {old}:
            return self._size >= (SHORT if self.is_in_a_working else LONG)
        return self.on_one_side <= {new} and old.base != r"\infty"


def _look_alike(one: str, other: str) -> bool:
    """Of two events. Others may be one event in two wordings."""
    return max(len(one), len(other)) == 1 or SequenceMatcher(None, one, other).ratio() > _ALIKE


def _are_akin(one: Symbol, other: Symbol) -> bool:
    """As a number and its conjugate, or an estimate and its target, or f_{xy} and f_{yx}."""
    bare = [symbol.base.rstrip("}").rpartition("{")[2] for symbol in (one, other)]
    return bare[0] == bare[1] and (one.base != other.base or sorted(one.lower) == sorted(other.lower))
