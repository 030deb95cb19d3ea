"""A formula as a source of questions: it draws givens, computes the answer, and has a second evaluation confirm it."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from drillbook.drills import values
from drillbook.drills.dice import Dice
from drillbook.drills.drill import AnswerPart, DrillText, Rejected, Values, WrongAnswer
from drillbook.drills.from_notes.drill import ANSWER, DrillFromNote
from drillbook.drills.from_notes.formulas.givens import Givens
from drillbook.drills.from_notes.formulas.model import FormulaModel
from drillbook.drills.from_notes.formulas.places import is_an_angle
from drillbook.drills.from_notes.formulas.sense import Sense
from drillbook.drills.from_notes.formulas.wording import write
from drillbook.drills.from_notes.pools import PoolOrder
from drillbook.drills.pool import Instance
from drillbook.drills.ranges import Bounds
from drillbook.drills.second_evaluation import Doubles, agree, doubles, entries, evaluated, is_finite
from drillbook.drills.substitution import put_in
from drillbook.drills.variant import Variant
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.exact import array, cells
from drillbook.maths.evaluation.values import Value
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Node, Number, Product, Sign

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

    def __init__(self, model: FormulaModel, cue: str, bounds: Bounds, order: PoolOrder) -> None:
        super().__init__(order)
        self.model, self.cue, self.sense, self.left = model, cue, Sense(model, bounds), model.reading.equality.left
        self.draws, self.most_draws, self.has_a_result = 0, order.draws(_DRAWS_A_VARIANT), False
        self.unit = "%" if _is_in_percent(model.reading.whole) else ""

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
        known = by_member(givens)
        rough = in_doubles(known)
        if not self.sense.allows(rough, evaluated(self.model.body, rough)):
            raise Rejected("the result makes no sense")
        substituted = put_in(self.model.body, known)
        try:
            [answer], _ = values.computed([substituted], {})
        except FAILURES:
            raise Rejected("it has no value") from None
        self.has_a_result = True
        return SolvedFormula(substituted, answer)

    def parts(self, givens: Givens, solution: SolvedFormula) -> list[AnswerPart]:
        return [AnswerPart(ANSWER, f"${self.left}$", solution.answer, within=values.tolerance, unit=self.unit)]

    def mistakes(self, givens: Givens, solution: SolvedFormula) -> Iterator[WrongAnswer]:
        rough = in_doubles(by_member(givens))
        right = evaluated(self.model.body, rough)
        for slip in self.model.slips:
            wrong = evaluated(slip.right, rough)
            if not is_finite(wrong) or np.shape(wrong) != np.shape(right):
                continue
            pairs = zip(entries(wrong), entries(right), strict=True)
            if any(abs(one - other) > _NEARLY_RIGHT * abs(other) for one, other in pairs):
                exact = [Fraction(Decimal(f"{cell:.12g}")) for cell in entries(wrong)]
                value = array(exact).reshape(wrong.shape) if isinstance(wrong, np.ndarray) else exact[0]
                yield WrongAnswer(slip.message, {ANSWER: value})

    def is_confirmed(self, givens: Givens, solution: SolvedFormula) -> bool:
        """The second evaluation starts from the formula in letters, so it tests the substitution too."""
        return agree(solution.answer, evaluated(self.model.body, in_doubles(by_member(givens))))

    def write(self, givens: Givens, solution: SolvedFormula) -> DrillText:
        return write(self.model, self.cue, givens, solution.substituted, solution.answer)

    def in_the_notes_names(self, instance: Instance[Givens, SolvedFormula]) -> Variant:
        """Angles are in radians, so that the formula holds as it is written."""
        variant = instance.variant
        given = {quantity.label: variant.given[quantity.name] for quantity in self.model.quantities}
        for quantity in filter(is_an_angle, self.model.quantities):
            radians = np.radians(doubles(instance.givens[quantity]))
            given[quantity.label] = np.vectorize("{:.14f}".format)(radians).tolist()
        given.update((tex_of(symbol), str(value)) for symbol, value in self.model.reading.expansion.fixed.items())
        return variant._replace(given=given, answer={self.left: variant.answer[ANSWER]})


def _is_in_percent(right: Node) -> bool:
    """Whether it ends in a factor 100. With 100% the result is still the share itself."""
    last = right.factors[-1] if isinstance(right, Product) and right.signs[-1] is not Sign.SLASH else None
    return last == Number("100")


def by_member(givens: Givens) -> dict[Node, Value]:
    """Each entry of a list is a letter of its own in the written-out formula."""
    known: dict[Node, Value] = {}
    for quantity, value in givens.items():
        known.update(zip(quantity.members, cells(value) if quantity.index else [value], strict=True))
    return known


def in_doubles(known: dict[Node, Value]) -> Doubles:
    """The numbers as the second evaluation takes them."""
    return {member: doubles(value) for member, value in known.items()}
