"""A formula as a source of questions: it draws givens, computes the answer, and has a second evaluation confirm it."""

import cmath
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from drillbook.drills import values
from drillbook.drills.dice import Dice
from drillbook.drills.drill import AnswerPart, DrillText, Rejected, Values, WrongAnswer
from drillbook.drills.from_notes.drill import ANSWER, DrillFromNote
from drillbook.drills.from_notes.formulas.arrays import is_marked
from drillbook.drills.from_notes.formulas.conditions import RESULT
from drillbook.drills.from_notes.formulas.givens import Givens
from drillbook.drills.from_notes.formulas.model import Model
from drillbook.drills.from_notes.formulas.sense import Sense
from drillbook.drills.from_notes.formulas.sorts import is_an_angle
from drillbook.drills.from_notes.formulas.spelling import key_of
from drillbook.drills.from_notes.formulas.wording import write
from drillbook.drills.from_notes.pools import Order
from drillbook.drills.pool import Instance
from drillbook.drills.second_evaluation import Doubles, agree, doubles, entries, evaluated
from drillbook.drills.substitution import put_in
from drillbook.drills.variant import Variant
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.exact import array, cells
from drillbook.maths.evaluation.operations import Value
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Node

_DRAWS_A_VARIANT = 25
MAX_DRAWS_WITHOUT_RESULT = 80  # if none of the first so many makes sense, none will
_NEARLY_RIGHT = 0.02  # a slip that changes the result by less is not named


class SolvedFormula(NamedTuple):
    """The formula with one draw's numbers in the place of its letters, and the value of that."""

    substituted: Node
    answer: Value


class FormulaDrill(DrillFromNote[Givens, SolvedFormula]):
    """`cue` is the Markdown that says which formula is meant. A result that is a number lies between the `bounds`."""

    name = "formula"

    def __init__(self, model: Model, cue: str, bounds: tuple[float, float], order: Order) -> None:
        super().__init__(order)
        self.model, self.cue, self.bounds, self.sense = model, cue, bounds, Sense(model)
        self.draws, self.most_draws, self.has_a_result = 0, order.draws(_DRAWS_A_VARIANT), False
        self.may_be_zero = model.has_branches and not any(each.index for each in model.quantities)

    def draw(self, dice: Dice) -> Iterator[Givens]:
        if self.draws >= self.most_draws:
            return
        self.draws += 1  # an empty batch counts too
        for givens in self.model.draw(dice):
            is_in_vain = not self.has_a_result and self.draws >= MAX_DRAWS_WITHOUT_RESULT
            self.draws = self.most_draws if is_in_vain else self.draws + 1
            yield givens
            if self.draws >= self.most_draws:
                return

    def named(self, givens: Givens) -> Values:
        return {quantity.name: value for quantity, value in givens.items()}

    def solve(self, givens: Givens) -> SolvedFormula:
        """The answer is the value of the substitution that the back shows. Doubles only sift the draws here."""
        known = _by_member(givens)
        in_doubles = _in_doubles(known)
        estimate = evaluated(self.model.body, in_doubles)
        if not (self._is_in_bounds(estimate) and self.sense.allows({**in_doubles, RESULT: estimate})):
            raise Rejected("the result makes no sense")
        substituted = put_in(self.model.body, known)
        try:
            [answer], _ = values.computed([substituted], {})
        except FAILURES:
            raise Rejected("it has no value") from None
        self.has_a_result = True
        return SolvedFormula(substituted, answer)

    def parts(self, givens: Givens, solution: SolvedFormula) -> list[AnswerPart]:
        return [AnswerPart(ANSWER, f"${self.model.statement.left}$", solution.answer, within=values.tolerance)]

    def mistakes(self, givens: Givens, solution: SolvedFormula) -> Iterator[WrongAnswer]:
        in_doubles = _in_doubles(_by_member(givens))
        right = evaluated(self.model.body, in_doubles)
        for slip in self.model.slips:
            wrong = evaluated(slip.right, in_doubles)
            if not _is_a_value(wrong) or np.shape(wrong) != np.shape(right):
                continue
            pairs = zip(entries(wrong), entries(right), strict=True)
            if any(abs(one - other) > _NEARLY_RIGHT * abs(other) for one, other in pairs):
                exact = [Fraction(Decimal(f"{cell:.12g}")) for cell in entries(wrong)]
                value = array(exact).reshape(wrong.shape) if isinstance(wrong, np.ndarray) else exact[0]
                yield WrongAnswer(slip.message, {ANSWER: value})

    def is_confirmed(self, givens: Givens, solution: SolvedFormula) -> bool:
        """The second evaluation starts from the formula in letters, so it tests the substitution too."""
        return agree(solution.answer, evaluated(self.model.body, _in_doubles(_by_member(givens))))

    def write(self, givens: Givens, solution: SolvedFormula) -> DrillText:
        return write(self.model, self.cue, givens, solution.substituted, solution.answer)

    def in_the_notes_names(self, instance: Instance[Givens, SolvedFormula]) -> Variant:
        """Angles are in radians, so that the formula holds as it is written."""
        variant = instance.variant
        given = {quantity.label: variant.given[quantity.name] for quantity in self.model.quantities}
        for quantity in filter(is_an_angle, self.model.quantities):
            radians = np.radians(doubles(instance.givens[quantity]))
            given[quantity.label] = np.vectorize("{:.14f}".format)(radians).tolist()
        given.update((tex_of(symbol), str(value)) for symbol, value in self.model.expansion.fixed.items())
        return variant._replace(given=given, answer={self.model.statement.left: variant.answer[ANSWER]})

    def _is_in_bounds(self, result: Any) -> bool:
        if not _is_a_value(result):
            return False
        if isinstance(result, np.ndarray):
            # The next state of a vector has that vector's size.
            left = key_of(self.model.statement.left)
            earlier = (each.shape for each in self.model.quantities if each.shape and left.startswith(each.letter))
            fits = all(shape == result.shape for shape in earlier) and (result.shape[0] > 1 or result.size == 1)
            # Whoever marks vectors with arrows would have marked this one.
            fits &= r"\vec" in left or r"\vec" not in self.model.statement.written or self._is_a_cross_product
            return bool(fits and result.size <= 4 and result.any() and np.abs(result).max() < 1000)
        if is_marked(self.model.statement.left):
            return False
        is_of_a_size = self.model.constants or self.model.worked or 1e-3 <= abs(result) < 1e6
        low, high = self.bounds
        return bool(
            low <= 0 <= high and self.may_be_zero if abs(result) < 1e-300 else is_of_a_size and low < result < high
        )

    @property
    def _is_a_cross_product(self) -> bool:
        return r"\times" in self.model.statement.written and sum(bool(each.shape) for each in self.model.quantities) > 1


def _by_member(givens: Givens) -> dict[Node, Value]:
    """Each entry of a list is a letter of its own in the written-out formula."""
    known: dict[Node, Value] = {}
    for quantity, value in givens.items():
        known.update(zip(quantity.members, cells(value) if quantity.index else [value], strict=True))
    return known


def _in_doubles(known: dict[Node, Value]) -> Doubles:
    return {member: doubles(value) for member, value in known.items()}


def _is_a_value(result: Any) -> bool:
    return isinstance(result, float | np.ndarray) and all(map(cmath.isfinite, entries(result)))
