"""Decides whether a step that is no identity was meant to be one.

Most equations are not: they define, substitute, or are to be solved. What gives a slip away is that one token mends
it, and that chance would hardly explain this. The sizes were set by reading the alarms on public vaults.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from drillbook.checks.letters import MEDIUM, SHORT, is_of_numbers, size
from drillbook.checks.mending import Mend, mends
from drillbook.checks.misreadings import may_be_misread
from drillbook.checks.plausible_edits import is_plausible
from drillbook.checks.rounding import decimals, is_literal
from drillbook.checks.step import OpenStep, StepPlace
from drillbook.maths.evaluation.identity import Assumptions, Equation
from drillbook.maths.syntax.edits import Edit, Slip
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
from drillbook.notes.analysis.definitions import is_name

_ROUNDED = 0.03
_MOST_MENDS = 16
_COPIED_DOWN = 6  # the size of a side
_CONSTANTS_BY_CUSTOM = set(map(Symbol, ("a", "b", "k", "n", r"\omega", r"\lambda")))


class FalseStep(NamedTuple):
    """A step that is false and was meant to be true, in the reading in which it was judged."""

    equation: Equation
    assumed: Assumptions
    mends: list[Mend]  # the likeliest first

    @property
    def mend(self) -> Mend | None:
        """The likeliest mend."""
        return next(iter(self.mends), None)

    def mend_of(self, side: int) -> Mend | None:
        """The likeliest mend of that side which is fit to be a correction."""
        fit = (mend for mend in self.mends if mend.is_proven and not _is_never_written(mend.edit))
        return next((mend for mend in fit if mend.side == side), None)


def false_step(step: OpenStep) -> FalseStep | None:
    """The step with its mends, if it is a slip."""
    needs_a_mend = not any(sign(step) for sign in SIGNS_OF_A_SLIP)
    if needs_a_mend and any(reason(step) for reason in REASONS_NOT_TO_MEND):
        return None
    if may_be_misread(step) or any(reason(step) for reason in REASONS_NOT_TO_DOUBT):
        return None
    equation = step.equation
    found = list(islice(mends(equation, step.assumed, partial(is_plausible, step)), _MOST_MENDS))
    if needs_a_mend and (not found or any(reason(step, found) for reason in REASONS_TO_DISTRUST_MENDS)):
        return None
    if decimals(step.left) or decimals(step.right):
        equation.tolerance = _ROUNDED
    if not equation.surely_fails(step.assumed) or any(map(equation.holds, step.readings)):
        return None
    return FalseStep(equation, step.assumed, sorted(found, key=partial(_unlikeliness, step)))


def is_the_odd_one_out(step: OpenStep) -> bool:
    """The sides before and after it agree. But a column of two may be a binomial."""
    return step.is_odd_one_out and not step.unshared_letters and not step.right.holds(Matrix)


def is_a_computation(step: OpenStep) -> bool:
    """The derivative or the integral of a written-out function of one variable has one answer."""
    operator = _integral_still_to_do(step.left) or ungrouped(step.left)
    if not isinstance(operator, Derivative | Binder) or isinstance(operator, Summation) or step.may_be_an_equation:
        return False
    variable, names = operator.variable, step.left_letters
    is_written_out = variable in names and names - {variable} <= _CONSTANTS_BY_CUSTOM
    is_worked_out = (
        not step.right.holds(Derivative, Binder) or type(ungrouped(step.right)) is type(operator) is Integral
    )
    return is_written_out and is_worked_out and not step.unshared_letters and step.right != variable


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


def cancels_to_another_number(step: OpenStep) -> bool:
    """As in sin²x + cos²x = 2. But in something as short as i + 1 = 5, i is an index."""
    if not (step.may_cancel and step.equation.may_hold()):
        return False
    return step.equation.is_constant(step.readings[0] if step.is_short else step.assumed)


# With one of these, a false step is a slip even if no edit mends it.
SIGNS_OF_A_SLIP: list[Callable[[OpenStep], bool]] = [is_the_odd_one_out, is_a_computation, cancels_to_another_number]


def shares_no_variable(step: OpenStep) -> bool:
    """Sides with no letter in common, or a left side with no variable, state a value."""
    has_variables = any(isinstance(part, Unread) or part in free_symbols(step.left) for part in step.left_letters)
    return step.left_letters.isdisjoint(step.right_letters) or not has_variables


def is_too_small(step: OpenStep) -> bool:
    """For its place, the step or one of its sides is too small for a mend to mean anything."""
    each, together = step.place.value
    is_lopsided = min(step.sizes) < each and not (step.place is StepPlace.FIRST and step.size >= SHORT)
    return step.size < together or is_lopsided


def has_other_letters(step: OpenStep) -> bool:
    """More letters stand on one side only than one slip explains, so something has been substituted."""
    unshared = len(step.unshared_letters)
    return unshared > 2 or (unshared == 2 and step.size < MEDIUM and not step.strays)


def may_be_solvable(step: OpenStep) -> bool:
    """A short step with no true neighbour may be an equation such as x² = 2x, if something solves it."""
    return step.is_short and not step.has_true_neighbour and not step.equation.has_no_solution(step.assumed)


def ends_in_0_or_1(step: OpenStep) -> bool:
    """Twice 0 is 0, and 1 squared is 1."""
    return step.ends_in_0_or_1 and (step.size < SHORT or step.equation.has_no_solution(step.assumed))


# With one of these, it shows nothing that an edit would mend a step.
REASONS_NOT_TO_MEND: list[Callable[[OpenStep], bool]] = [
    shares_no_variable,
    is_too_small,
    has_other_letters,
    may_be_solvable,
    ends_in_0_or_1,
]


def defines_a_function(step: OpenStep) -> bool:
    """A function may be defined by itself, as in f(n) = n f(n − 1)."""
    return step.place is StepPlace.FIRST and isinstance(step.left, Application) and is_name(step.left)


def has_a_constrained_letter(step: OpenStep) -> bool:
    """The note gives a letter a law of its own, such as P² = P."""
    return not step.maths.constrained.isdisjoint(step.left_letters | step.right_letters)


def may_follow_other_laws(step: OpenStep) -> bool:
    """Members of a group, cosets and operators follow other laws than numbers and matrices."""
    if step.assumed.roles or is_of_numbers(step.left, step.right):
        return False
    has_capitals = any(isinstance(node, Symbol) and node.base.isupper() for node in step.nodes)
    if step.holds(Sum) and not has_capitals and sum(isinstance(node, Number) for node in step.nodes) > 2:
        return False  # a polynomial
    has_coefficients = any(isinstance(node, Product) and isinstance(node.factors[0], Number) for node in step.nodes)
    has_inverses = any(isinstance(node, Power) and isinstance(node.exponent, Negative) for node in step.nodes)
    is_plain = has_coefficients or (step.has_true_neighbour and not has_inverses) or bool(decimals(step.right))
    return step.maths.hints.is_abstract or not (step.holds(Sum) or is_plain)


# With one of these, a step is not doubted, whatever else speaks for a slip.
REASONS_NOT_TO_DOUBT: list[Callable[[OpenStep], bool]] = [
    defines_a_function,
    has_a_constrained_letter,
    may_follow_other_laws,
]


def give_a_second_case(step: OpenStep, found: Sequence[Mend]) -> bool:
    """A left side is given again with only a letter changed."""
    is_given_again = step.place in (StepPlace.RESTATED, StepPlace.FLASHCARD)
    return is_given_again and all(mend.edit.slip is Slip.LETTER for mend in found)


def make_the_sides_alike(step: OpenStep, found: Sequence[Mend]) -> bool:
    """Sides that differ in one token and nothing else are two things, unless a working has been copied down."""
    is_copied_down = step.place is StepPlace.LATER and min(step.sizes) >= _COPIED_DOWN
    return step.place is not StepPlace.FLASHCARD and not is_copied_down and any(mend.is_trivial for mend in found)


def undo_a_substitution(step: OpenStep, found: Sequence[Mend]) -> bool:
    """The sides differ only in a name that may have been put in for another, or in an index, as P₁V = P₂V do."""
    edits = (mend.edit for mend in found if mend.is_trivial and step.place is not StepPlace.FLASHCARD)
    return any(
        (edit.slip is Slip.LETTER and edit.new not in edit.path[0].walk())
        or (isinstance(edit.old, Symbol) and isinstance(edit.new, Symbol) and edit.old.base == edit.new.base)
        for edit in edits
    )


def mend_an_equation_to_be_solved(step: OpenStep, found: Sequence[Mend]) -> bool:
    """The words or an arrow speak of an equation, and it is short enough to be mended by chance."""
    return step.place is StepPlace.FIRST and step.may_be_an_equation and step.size < MEDIUM


# With one of these, the mends that were found show no slip.
REASONS_TO_DISTRUST_MENDS: list[Callable[[OpenStep, Sequence[Mend]], bool]] = [
    give_a_second_case,
    make_the_sides_alike,
    undo_a_substitution,
    mend_an_equation_to_be_solved,
]


def _is_never_written(edit: Edit) -> bool:
    """Such as 1x, 2/2 or k − k. It shows that the step is near a true one, and is no correction."""
    at = -3 if edit.path[2:] and isinstance(edit.path[-2], Negative) else -2
    around = edit._replace(path=edit.path[at:]).applied()
    if isinstance(around, Sum) and edit.slip is not Slip.SIGN:
        return any(Negative(term) in around.terms and edit.new in term.walk() for term in around.terms)
    if isinstance(around, Quotient):
        return around.top == around.bottom
    term = around.inner if isinstance(around, Negative) else around
    is_a_coefficient = isinstance(term, Product) and term.factors[0] is edit.new and term.signs[0] is Sign.NONE
    return is_a_coefficient and edit.new == Number("1")


def _unlikeliness(step: OpenStep, mend: Mend) -> tuple[bool | int, ...]:
    """A wrong token is likelier than a missing one, and a slip in the result than one in what it is made of."""
    edit, (own, other) = mend.edit, (step.right, step.left) if mend.side else (step.left, step.right)
    is_missing = size(edit.new) > size(edit.old) and edit.slip is not Slip.TRANSPOSE
    is_copied = own.walk().count(edit.old) == other.walk().count(edit.old)
    negates_a_number = edit.slip is Slip.SIGN and isinstance(edit.old, Number)
    is_a_stretch = edit.slip is Slip.FACTOR or negates_a_number or isinstance(edit.old, Unread)
    return is_missing, not mend.side, is_a_stretch, is_copied, len(edit.path)
