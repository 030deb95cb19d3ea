"""A formula as a kind of drill."""

import cmath
import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from drillbook.drills import engine, values
from drillbook.drills.dice import Dice
from drillbook.drills.from_notes.formulas.arrays import is_marked
from drillbook.drills.from_notes.formulas.conditions import RESULT
from drillbook.drills.from_notes.formulas.model import Model
from drillbook.drills.from_notes.formulas.sense import Sense
from drillbook.drills.from_notes.formulas.slips import Slipped
from drillbook.drills.from_notes.formulas.sorts import is_an_angle
from drillbook.drills.from_notes.formulas.spelling import key_of
from drillbook.drills.from_notes.formulas.wording import write
from drillbook.drills.from_notes.pools import Order
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Rejected, Values
from drillbook.drills.second_evaluation import agree, doubles, entries, evaluated
from drillbook.drills.substitution import put_in
from drillbook.drills.variant import DERIVED_POOL_SIZE, Variant
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.exact import array, cells
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Cases, Function, Node, Sum, is_call
from drillbook.model.card import CannotMakeCard

_DRAWS_A_VARIANT = 25
_HOPELESS = 80  # draws, none of which made sense
_NEARLY_RIGHT = 0.02  # a slip that changes the result by less is not named
_ANSWER = "answer"


def formula_variants(model: Model, cue: str, seed: int, order: Order) -> list[Variant]:
    """`cue` is the Markdown that says which formula is meant. Raises CannotMakeCard."""
    has_branches = any(isinstance(node, Cases) or is_call(node, Function.MAX) for node in model.body.walk())
    may_be_zero = has_branches and not any(each.index for each in model.quantities)
    is_signed = has_branches or any(min(each.options) < 0 for each in model.draw.ranges.values())
    # From positive givens, a negative result is mostly nonsense. But some results are never positive.
    attempts = [model.bounds] if is_signed or model.bounds[0] > -math.inf else [(0, math.inf), (-math.inf, 0)]
    for bounds in attempts[: 1 if model.constants and isinstance(model.statement.right, Sum) else None]:
        drill = _FormulaDrill(model, cue, bounds, order, may_be_zero)
        try:
            # Only the formula seeds it, so that rewording the note leaves the numbers alone.
            pool = engine.pool_of(drill.kind, Dice(seed, tex_of(model.statement.right)), order.size)
        except engine.TooFew:
            continue
        return [drill.keyed(instance.case, variant) for instance, variant in pool]
    if written := next((each.written for each in model.conditions if each.written), ""):
        raise CannotMakeCard(f"we find too few small numbers that meet its condition {written}")
    raise CannotMakeCard(f"fewer than {DERIVED_POOL_SIZE} sets of small numbers give it a result that makes sense")


def _is_a_value(result: Any) -> bool:
    return isinstance(result, float | np.ndarray) and all(map(cmath.isfinite, entries(result)))


class _FormulaDrill:
    def __init__(self, model: Model, cue: str, bounds: tuple[float, float], order: Order, may_be_zero: bool) -> None:
        self.model, self.cue, self.bounds, self.may_be_zero = model, cue, bounds, may_be_zero
        self.draws, self.most_draws, self.sensible = 0, order.draws(_DRAWS_A_VARIANT), 0
        self.fewest = order.fewest
        self.sense, self.wants_an_array = Sense(model), is_marked(model.statement.left)

    @property
    def kind(self) -> Kind:
        return Kind(
            "formula",
            self.draw,
            self.solve,
            lambda case: agree(case.answer, case.second),
            (Ask(_ANSWER, f"${self.model.statement.left}$", within=values.tolerance),),
            tuple(Mistake(slip.message, partial(self.slipped, slip)) for slip in self.model.slips),
            write=partial(write, self.model, self.cue),
            fewest=self.fewest,
        )

    def draw(self, dice: Dice, level: int) -> Iterator[Values]:
        if self.draws >= self.most_draws:
            return
        batch = islice(self.model.draw(dice), self.most_draws - self.draws)
        self.draws += 1  # an empty batch counts too
        for givens in batch:
            self.draws = self.draws + 1 if self.sensible or self.draws < _HOPELESS else self.most_draws
            yield {quantity.name: value for quantity, value in givens.items()}
            if self.draws >= self.most_draws:
                return

    def solve(self, case: Case) -> Values:
        """The answer is the value of the substitution that the back shows. The second comes from the letters."""
        known: dict[Node, Any] = {}
        for quantity in self.model.quantities:
            value = getattr(case, quantity.name)
            known.update(zip(quantity.members, cells(value) if quantity.index else [value], strict=True))
        in_doubles = {member: doubles(value) for member, value in known.items()}
        second = evaluated(self.model.body, in_doubles)
        if not (self._is_in_bounds(second) and self.sense.allows({**in_doubles, RESULT: second})):
            raise Rejected("the result makes no sense")
        substituted = put_in(self.model.body, known)
        try:
            [answer], _ = values.computed([substituted], {})
        except FAILURES:
            raise Rejected("it has no value") from None
        if not agree(answer, second):
            raise Rejected("doubles cannot confirm it")
        self.sensible += 1
        return {_ANSWER: answer, "second": second, "substituted": substituted, "in_doubles": in_doubles}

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
        if self.wants_an_array:
            return False
        is_of_a_size = self.model.constants or self.model.worked or 1e-3 <= abs(result) < 1e6
        low, high = self.bounds
        return bool(
            low <= 0 <= high and self.may_be_zero if abs(result) < 1e-300 else is_of_a_size and low < result < high
        )

    @property
    def _is_a_cross_product(self) -> bool:
        return r"\times" in self.model.statement.written and sum(bool(each.shape) for each in self.model.quantities) > 1

    def slipped(self, slip: Slipped, case: Case) -> Values:
        wrong = evaluated(slip.right, case.in_doubles)
        if not _is_a_value(wrong) or getattr(wrong, "shape", ()) != case.second.shape:
            return {}
        pairs = zip(entries(wrong), entries(case.second), strict=True)
        if all(abs(one - right) <= _NEARLY_RIGHT * abs(right) for one, right in pairs):
            return {}
        exact = [Fraction(Decimal(f"{cell:.12g}")) for cell in entries(wrong)]
        return {_ANSWER: array(exact).reshape(wrong.shape) if wrong.shape else exact[0]}

    def keyed(self, case: Case, variant: Variant) -> Variant:
        """By the note's own symbols, and with angles in radians, so that the formula holds as it is written."""
        given = {quantity.label: variant.given[quantity.name] for quantity in self.model.quantities}
        for quantity in filter(is_an_angle, self.model.quantities):
            radians = np.radians(doubles(getattr(case, quantity.name)))
            given[quantity.label] = np.vectorize("{:.14f}".format)(radians).tolist()
        given.update((tex_of(symbol), str(value)) for symbol, value in self.model.expansion.fixed.items())
        answer = {self.model.statement.left: variant.answer[_ANSWER]}
        return variant._replace(given=given, answer=answer).with_flat_columns()
