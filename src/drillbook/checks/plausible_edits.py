"""Which edits could undo a slip. An edit that only undoes a substitution, or a property of some object, is none."""

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from drillbook.checks.letters import LONG, MEDIUM, SHORT, TINY, is_of_numbers, letter_of, letters
from drillbook.checks.step import OpenStep, StepPlace
from drillbook.maths.syntax.edits import Edit, Slip
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Function,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Row,
    Sum,
    Symbol,
    Transpose,
    Unread,
    is_call,
)

_ALIKE = 0.8
_ZERO = Number("0")


def is_plausible(step: OpenStep, edit: Edit) -> bool:
    """Whether the edit could undo a slip in the step."""
    old, new = edit.old, edit.new
    if edit.slip in (Slip.LETTER, Slip.FUNCTION) and {letter_of(old), letter_of(new)} in step.maths.mentions.related:
        return False  # the note has tied the two to each other
    if edit.slip is not Slip.LETTER:
        return not any(reason(step, edit) for reason in REASONS_AGAINST_AN_EDIT)
    if isinstance(old, Unread) and isinstance(new, Unread):
        return _may_be_the_wrong_event(step, edit.path, old, new)
    if not (isinstance(old, Symbol) and isinstance(new, Symbol)) or _are_akin(old, new):
        return False
    bound_here = {node.variable for node in edit.path if isinstance(node, Binder)}
    bound_elsewhere = step.bound_letters - bound_here
    is_averaged = any(is_call(node, Function.EXPECTATION, Function.VARIANCE) for node in edit.path)
    swap = LetterSwap(step, old, new, old in bound_elsewhere, old not in step.bound_letters and not is_averaged)
    return new not in bound_elsewhere and any(sign(swap) for sign in SIGNS_OF_A_WRONG_LETTER)


def adds_a_factor_too_freely(step: OpenStep, edit: Edit) -> bool:
    """A factor more or less mends too much, unless the step is long or is plain arithmetic."""
    if edit.slip is not Slip.FACTOR:
        return False
    if step.on_one_side:
        return len(step.on_one_side) > 1 or step.size < LONG or not step.has_true_neighbour
    if step.size >= LONG:
        return False
    is_plain = is_of_numbers(step.left, step.right) or sum(isinstance(node, Number) for node in step.nodes) > 1
    return not is_plain or step.holds(Row) or any(map(_is_an_unknown_function, step.nodes))


def lies_in_an_unknown_function(step: OpenStep, edit: Edit) -> bool:
    """The function may be even, periodic or linear."""
    return step.holds(Application) and any(map(_is_an_unknown_function, edit.path[:-1]))


def _is_an_unknown_function(node: Node) -> bool:
    return isinstance(node, Application) and node.function.base != r"\lim"


def undoes_a_scaling(step: OpenStep, edit: Edit) -> bool:
    """V = 4V tells what becomes of V."""
    if step.place is not StepPlace.FIRST or step.left.holds(Number):
        return False
    return all(isinstance(node, Product | Symbol | Number) for node in step.nodes)


def makes_a_zero(step: OpenStep, edit: Edit) -> bool:
    """A zero makes anything vanish. Only a sum that starts at 1 may be meant to start at 0."""
    if edit.slip is Slip.FACTOR or edit.new != _ZERO:
        return False
    is_a_limit = bool(edit.path[1:]) and isinstance(edit.path[-2], Binder)
    return not is_a_limit or edit.old != Number("1") or bool(step.on_one_side)


def leaves_a_letter_unexplained(step: OpenStep, edit: Edit) -> bool:
    """A letter on the edited side alone may be known to be 0. One on the other side cancels, whatever the edit."""
    if isinstance(edit.new, Binder) and edit.slip is Slip.VARIABLE:
        return not step.on_one_side <= {*step.bound_letters, edit.new.variable}
    return edit.slip is not Slip.FACTOR and not step.on_one_side.isdisjoint(letters(edit.path[0]))


def undoes_a_property(step: OpenStep, edit: Edit) -> bool:
    """A short line with a transpose may state a property of one matrix, such as Aᵀ = −A or Qᵀ = Q⁻¹."""
    if edit.slip in (Slip.FACTOR, Slip.VARIABLE) or step.size >= MEDIUM or not step.holds(Transpose):
        return False
    if edit.slip is Slip.SIGN and step.size <= SHORT:
        return not step.holds(Sum)
    inverted = (node.base for node in step.nodes if isinstance(node, Power) and isinstance(node.exponent, Negative))
    return any(isinstance(base, Symbol) and Transpose(base) in step.nodes for base in inverted)


# With one of these, an edit of anything but a letter undoes no slip.
REASONS_AGAINST_AN_EDIT: list[Callable[[OpenStep, Edit], bool]] = [
    adds_a_factor_too_freely,
    lies_in_an_unknown_function,
    undoes_a_scaling,
    makes_a_zero,
    leaves_a_letter_unexplained,
    undoes_a_property,
]


class LetterSwap(NamedTuple):
    """An edit that puts one letter in the place of another."""

    step: OpenStep
    old: Symbol
    new: Symbol
    is_outside_its_sum: bool  # the old letter runs in a sum or an integral, and this place is not in it
    is_free: bool  # it runs in none, and this place is in no expectation, where a mean may stand for it


def stands_nowhere_else(swap: LetterSwap) -> bool:
    """The old letter is a stray, and is built like the new one."""
    step, old, new = swap[:3]
    return _is_a_stray(step, old, new) and (old.base == new.base or bool(old.lower) == bool(new.lower))


def _is_a_stray(step: OpenStep, old: Node, new: Node) -> bool:
    return old in step.strays and step.on_one_side <= {old, new} and step.size >= TINY


def has_left_its_sum(swap: LetterSwap) -> bool:
    """A running index stands outside its sum."""
    return swap.is_outside_its_sum and swap.step.on_one_side <= {swap.old, swap.new}


def is_the_only_new_letter(swap: LetterSwap) -> bool:
    """The old letter alone stands on one side only, in a step too long for chance."""
    step = swap.step
    is_long = step.size >= (LONG if step.place is StepPlace.FIRST else SHORT)
    return swap.is_free and step.on_one_side == {swap.old} and is_long


def stands_for_another_of_the_step(swap: LetterSwap) -> bool:
    """Both sides have the old letter, so nothing was substituted."""
    return swap.is_free and swap.step.on_one_side <= {swap.new} and swap.old.base != r"\infty"


# Only with one of these may a letter be a slip for another.
SIGNS_OF_A_WRONG_LETTER: list[Callable[[LetterSwap], bool]] = [
    stands_nowhere_else,
    has_left_its_sum,
    is_the_only_new_letter,
    stands_for_another_of_the_step,
]


def _may_be_the_wrong_event(step: OpenStep, path: tuple[Node, ...], old: Unread, new: Unread) -> bool:
    # To put an event in twice is to drop it, as one may who knows it to be independent.
    if any(new in part.walk() for part in path[:-1] if is_call(part, Function.PROBABILITY)):
        return False
    # Two events that do not look alike may be one event in two wordings.
    look_alike = len(old.text) == len(new.text) == 1 or SequenceMatcher(None, old.text, new.text).ratio() > _ALIKE
    return step.on_one_side <= {new} or (_is_a_stray(step, old, new) and look_alike)


def _are_akin(one: Symbol, other: Symbol) -> bool:
    """As a number and its conjugate, or an estimate and its target, or f_{xy} and f_{yx}."""
    bare = [symbol.base.rstrip("}").rpartition("{")[2] for symbol in (one, other)]
    return bare[0] == bare[1] and (one.base != other.base or sorted(one.lower) == sorted(other.lower))
