"""Decides whether a step that is no identity was meant to be one.

Most equations are not: they define, substitute, or are to be solved. What gives a slip away is that one token mends
it, and that chance would hardly explain this. The sizes were set by reading the alarms on public vaults.
"""

import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from drillbook.checks.misreadings import may_be_misread
from drillbook.checks.operators import may_hold_an_operator
from drillbook.checks.rounding import decimals, is_literal
from drillbook.checks.suspects import (
    MEDIUM,
    SHORT,
    TINY,
    Suspects,
    is_a_remark,
    is_of_numbers,
    letters,
    size,
)
from drillbook.maths.evaluation.evaluate import IMAGINARY_UNITS
from drillbook.maths.evaluation.identity import Assumptions, Equation, Hints
from drillbook.maths.evaluation.mending import Mend, mends
from drillbook.maths.syntax.edits import Edit, Slip
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Derivative,
    Integral,
    Matrix,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sign,
    Sum,
    Summation,
    Symbol,
    Unread,
    free_symbols,
    ungrouped,
)
from drillbook.model import limits
from drillbook.notes.analysis.definitions import is_name
from drillbook.notes.analysis.reading import NoteMaths

_ROUNDED = 0.03
_MOST_MENDS = 16
_COPIED_DOWN = 6  # the size of a side
_CANCELS = 2
_CONSTANTS_BY_CUSTOM = set(map(Symbol, ("a", "b", "k", "n", r"\omega", r"\lambda")))
_CONSTANTS_OF_INTEGRATION = {Symbol("C"), Symbol("c"), Symbol("K")}


class Place(Enum):
    """Where a step stands, with the least size that its sides need: each, and together."""

    FIRST = 2, 4  # in its chain, where most equations stand
    LATER = 1, 4
    RESTATED = 4, 11  # one left side is given twice, and these are its right sides
    FLASHCARD = 3, 6  # as RESTATED, by the note and by one of its flashcards


@dataclass
class Step:
    left: Node
    right: Node
    place: Place
    has_true_neighbour: bool = False
    may_be_an_equation: bool = False  # by the words or the arrows around it
    is_odd_one_out: bool = False  # the sides before and after its right side agree
    follows_an_arrow: bool = False
    ends_in_0_or_1: bool = False  # of its chain

    def holds(self, *kinds: type[Node]) -> bool:
        return self.left.holds(*kinds) or self.right.holds(*kinds)

    @property
    def nodes(self) -> list[Node]:
        return self.left.walk() + self.right.walk()

    @cached_property
    def sizes(self) -> tuple[int, int]:
        return size(self.left), size(self.right)

    @property
    def size(self) -> int:
        return sum(self.sizes)

    @property
    def is_short(self) -> bool:
        """So short that one token would mend nearly any equation."""
        return self.size < TINY - (self.place is Place.LATER)


class Doubt(NamedTuple):
    equation: Equation
    assumed: Assumptions
    mends: list[Mend]  # the likeliest first

    @property
    def mend(self) -> Mend | None:
        return next(iter(self.mends), None)

    def mend_of(self, side: int) -> Mend | None:
        """The likeliest that is fit to be a correction."""
        fit = (mend for mend in self.mends if mend.is_proven and not _is_never_written(mend.edit))
        return next((mend for mend in fit if mend.side == side), None)


def _is_never_written(edit: Edit) -> bool:
    """Such as 1x, 2/2 or k − k. It shows that the step is near a true one, and is no correction."""
    at = -3 if edit.path[2:] and isinstance(edit.path[-2], Negative) else -2
    around = edit._replace(path=edit.path[at:]).applied()
    if isinstance(around, Sum) and edit.slip is not Slip.SIGN:
        return any(Negative(term) in around.terms and edit.new in term.walk() for term in around.terms)
    if isinstance(around, Quotient):
        return around.top == around.bottom
    term = around.inner if isinstance(around, Negative) else around
    return (
        edit.new == Number("1")
        and isinstance(term, Product)
        and term.factors[0] is edit.new
        and term.signs[0] is Sign.NONE
    )


def doubt_about_a_law(step: Step, maths: NoteMaths) -> Doubt | None:
    """Of a step that applies a well-known false law. That is a slip only among ordinary numbers."""
    names = letters(step.left)
    has_capitals = any(isinstance(name, Symbol) and not name.base.islower() for name in names)
    if step.may_be_an_equation or has_capitals or maths.hints.is_abstract or names != letters(step.right):
        return None
    if may_hold_an_operator(step.left, step.right, maths):
        return None
    equation = Equation(step.left, step.right)
    assumed = next(equation.readings(maths.hints))
    is_false = not (assumed.roles or may_be_misread(step.left, step.right)) and equation.surely_fails(assumed)
    return Doubt(equation, assumed, []) if is_false else None


def doubt_about(step: Step, maths: NoteMaths) -> Doubt | None:
    if step.place is Place.FIRST and isinstance(step.left, Application) and is_name(step.left):
        return None  # it defines a function, perhaps by itself
    left, right = letters(step.left), letters(step.right)
    if step.holds(Integral) and any(isinstance(node, Integral) and not node.limits for node in step.nodes):
        left, right = left - _CONSTANTS_OF_INTEGRATION, right - _CONSTANTS_OF_INTEGRATION
    equation = Equation(step.left, step.right, most_work=limits.STEPS_IN_A_SEARCH)
    may_cancel = bool(left) and not right and _may_cancel(step)
    if may_cancel and not equation.may_hold():
        return None
    may_have_strays = len(left ^ right) <= 2 and (may_cancel or not left.isdisjoint(right))
    strays = set(filter(maths.mentions.is_stray, left ^ right)) if may_have_strays else set()
    is_sure = _is_odd_one_out(step, left, right) or _is_a_computation(step, left, right)
    if not (is_sure or may_cancel or _is_worth_mending(step, left, right, strays)):
        return None
    if not maths.constrained.isdisjoint(left | right):
        return None
    if may_be_misread(step.left, step.right) or any(map(is_a_remark, left ^ right)):
        return None
    if may_hold_an_operator(step.left, step.right, maths):
        return None
    readings = list(equation.readings(maths.hints))
    assumed = next(
        (each for each in readings if each.convention.has_imaginary_unit or each.convention.has_identity), readings[0]
    )
    if not _follows_the_laws_of_numbers(step, assumed, maths.hints):
        return None
    # In something as short as i + 1 = 5, i is an index.
    if may_cancel and not equation.is_constant(readings[0] if step.is_short else assumed):
        return None
    needs_no_mend = is_sure or may_cancel
    if step.is_short and not (needs_no_mend or step.has_true_neighbour or equation.has_no_solution(assumed)):
        return None
    if step.ends_in_0_or_1 and not needs_no_mend and (step.size < SHORT or equation.has_no_solution(assumed)):
        return None  # twice 0 is 0, and 1 squared is 1
    on_one_side = (left ^ right) - {*IMAGINARY_UNITS * assumed.convention.has_imaginary_unit}
    is_in_a_working = step.place is not Place.FIRST
    suspects = Suspects(
        (step.left, step.right), on_one_side, strays, is_in_a_working, step.has_true_neighbour, maths.mentions.related
    )
    found = list(islice(mends(equation, assumed, suspects.includes), _MOST_MENDS))
    if not (needs_no_mend or (found and _are_telling(found, step))):
        return None
    if not (assumed.roles or step.holds(Matrix)) and _may_trade_long_names(step, maths):
        return None
    if decimals(step.left) or decimals(step.right):
        equation.tolerance = _ROUNDED
    is_false = equation.surely_fails(assumed) and not any(map(equation.holds, readings))
    return Doubt(equation, assumed, sorted(found, key=partial(_unlikeliness, step))) if is_false else None


def _may_trade_long_names(step: Step, maths: NoteMaths) -> bool:
    """We read a name such as NR as a product. That does no harm while both sides hold it, and it is not applied."""
    left, right = (tex_of(side).replace(" ", "") for side in (step.left, step.right))
    names = (name for name in maths.mentions.long_names if name in left or name in right)
    return any((name in left) != (name in right) or re.search(rf"{name}(?:_\{{\w+\}})?\(", left) for name in names)


def _is_odd_one_out(step: Step, left: set[Node], right: set[Node]) -> bool:
    return step.is_odd_one_out and left == right and not step.right.holds(Matrix)  # a column of two may be a binomial


def _is_a_computation(step: Step, left: set[Node], right: set[Node]) -> bool:
    """The derivative or the integral of a written-out function of one variable has one answer."""
    operator = _integral_still_to_do(step.left) or ungrouped(step.left)
    if not isinstance(operator, Derivative | Binder) or isinstance(operator, Summation) or step.may_be_an_equation:
        return False
    variable = operator.variable
    has_only_constants = all(name == variable or name in _CONSTANTS_BY_CUSTOM for name in left)
    is_worked_out = (
        not step.right.holds(Derivative, Binder) or type(ungrouped(step.right)) is type(operator) is Integral
    )
    return is_worked_out and left == right and variable in left and has_only_constants and step.right != variable


def _integral_still_to_do(side: Node) -> Integral | None:
    """As after integrating by parts: the one indefinite integral in a sum, with at most a number before it."""
    if not isinstance(side, Sum) or sum(isinstance(part, Binder | Derivative) for part in side.walk()) != 1:
        return None
    for signed in side.terms:
        term = signed.inner if isinstance(signed, Negative) else signed
        *before, last = term.factors if isinstance(term, Product) and Sign.SLASH not in term.signs else (term,)
        if isinstance(last, Integral) and not last.limits and all(map(is_literal, before)):
            return last
    return None


def _may_cancel(step: Step) -> bool:
    """As in sin²x + cos²x = 2, which no x solves. But 0x = 5 may be shown for that very reason."""
    if not is_literal(step.right) or size(step.left) < _CANCELS:
        return False
    factors = [factor for node in step.left.walk() if isinstance(node, Product) for factor in node.factors]
    may_be_meant = step.place is Place.FIRST and (step.follows_an_arrow or Number("0") in factors)
    is_of_a_constant = isinstance(step.left, Derivative) and step.is_short  # as in (k)' = 0
    return not (may_be_meant or is_of_a_constant)


def _is_worth_mending(step: Step, left: set[Node], right: set[Node], strays: set[Node]) -> bool:
    if left.isdisjoint(right):
        return False
    each, together = step.place.value
    is_lopsided = min(step.sizes) < each and not (step.place is Place.FIRST and step.size >= SHORT)
    has_same_letters = len(left ^ right) <= 1 + (step.size >= MEDIUM or bool(strays))
    has_variables = any(isinstance(part, Unread) or part in free_symbols(step.left) for part in left)
    return step.size >= together and not is_lopsided and has_same_letters and has_variables


def _follows_the_laws_of_numbers(step: Step, assumed: Assumptions, hints: Hints) -> bool:
    """Or those of matrices. Members of a group, cosets and operators follow others."""
    if assumed.roles or is_of_numbers(step.nodes):
        return True
    has_capitals = any(isinstance(node, Symbol) and node.base.isupper() for node in step.nodes)
    has_sums = step.holds(Sum)
    if has_sums and not has_capitals and sum(isinstance(node, Number) for node in step.nodes) > 2:
        return True  # a polynomial
    has_coefficients = any(isinstance(node, Product) and isinstance(node.factors[0], Number) for node in step.nodes)
    has_inverses = any(isinstance(node, Power) and isinstance(node.exponent, Negative) for node in step.nodes)
    is_plain = has_coefficients or (step.has_true_neighbour and not has_inverses) or bool(decimals(step.right))
    return not hints.is_abstract and (has_sums or is_plain)


def _are_telling(found: list[Mend], step: Step) -> bool:
    if step.place is Place.FLASHCARD:
        return any(mend.edit.slip is not Slip.LETTER for mend in found)
    if step.place is Place.RESTATED and all(mend.edit.slip is Slip.LETTER for mend in found):
        return False  # a second case
    if any(mend.is_trivial for mend in found):
        # Sides that differ in one token and nothing else are two things, unless a working has been copied down.
        are_two_states = any(mend.is_trivial and _is_another_index(mend.edit) for mend in found)  # P₁V = P₂V
        substitutes = any(mend.is_trivial and _is_another_name(mend.edit) for mend in found)
        return step.place is Place.LATER and min(step.sizes) >= _COPIED_DOWN and not (are_two_states or substitutes)
    return not (step.place is Place.FIRST and step.may_be_an_equation and step.size < MEDIUM)


def _is_another_name(edit: Edit) -> bool:
    """One that the other side lacks, and that may have been put in for it."""
    return edit.slip is Slip.LETTER and edit.new not in edit.path[0].walk()


def _is_another_index(edit: Edit) -> bool:
    return isinstance(edit.old, Symbol) and isinstance(edit.new, Symbol) and edit.old.base == edit.new.base


def _unlikeliness(step: Step, mend: Mend) -> tuple[bool | int, ...]:
    """A wrong token is likelier than a missing one, and a slip in the result than one in what it is made of."""
    edit, (own, other) = mend.edit, (step.right, step.left) if mend.side else (step.left, step.right)
    is_missing = size(edit.new) > size(edit.old) and edit.slip is not Slip.TRANSPOSE
    is_copied = own.walk().count(edit.old) == other.walk().count(edit.old)
    negates_a_number = edit.slip is Slip.SIGN and isinstance(edit.old, Number)
    is_a_stretch = edit.slip is Slip.FACTOR or negates_a_number or isinstance(edit.old, Unread)
    return is_missing, not mend.side, is_a_stretch, is_copied, len(edit.path)
