"""The ways in which the readings of a formula can be given numbers, the best first."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from drillbook.drills.dice import Dice
from drillbook.drills.from_notes import meanings
from drillbook.drills.from_notes.formulas.drill import FormulaDrill
from drillbook.drills.from_notes.formulas.givens import GivensDrawer
from drillbook.drills.from_notes.formulas.likeness import with_the_notes_numbers
from drillbook.drills.from_notes.formulas.model import FormulaModel, model_of
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.from_notes.pools import PoolOrder
from drillbook.drills.ranges import Bounds
from drillbook.drills.variant import Variant
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tex import fingerprint
from drillbook.maths.syntax.tree import Sum
from drillbook.model.card import CannotMakeCard

_NOT_WORKED = "We found no example in the note that works this formula with numbers and gets our result."
_UNLIKE_THE_EXAMPLE = "Its numbers had to be unlike those of the note's example."


class FormulaRecipe(NamedTuple):
    """One reading of a formula, with the ranges of its givens and the bounds of its result."""

    model: FormulaModel
    bounds: Bounds
    cue: str
    seed: int
    why_unsure: str  # empty if the note works the formula, and we get its result

    @property
    def equation(self) -> str:
        """The fingerprint of the two sides that it practises."""
        return fingerprint(self.model.reading.equality.written)

    def variants(self, order: PoolOrder) -> list[Variant]:
        """Only the formula seeds them, so that rewording the note leaves the numbers alone. Raises CannotMakeCard."""
        why_too_few = "Too few sets of small numbers give it a result that makes sense."
        if condition := next((each.written for each in self.model.conditions if each.written), ""):
            why_too_few = f"Too few sets of small numbers meet its condition {condition}."
        dice = Dice(self.seed, tex_of(self.model.reading.equality.right))
        return FormulaDrill(self.model, self.cue, self.bounds, order).variants(dice, why_too_few)


def recipes_of(readings: Sequence[FormulaReading], cue: str, seed: int) -> list[FormulaRecipe]:
    """For each reading: with numbers like the note's own, and then with ours. Raises CannotMakeCard."""
    recipes, reasons = list[FormulaRecipe](), list[CannotMakeCard]()
    for reading in readings:
        try:
            model = model_of(reading)
            models = [(model, _NOT_WORKED)]
            if model.worked:
                models = [(with_the_notes_numbers(model, model.worked), ""), (model, _UNLIKE_THE_EXAMPLE)]
        except CannotMakeCard as reason:
            reasons.append(reason)
        else:
            recipes += (FormulaRecipe(*attempt, cue, seed, why) for each, why in models for attempt in _attempts(each))
    if not recipes:
        raise reasons[0]
    return recipes


def _attempts(model: FormulaModel) -> Iterator[tuple[FormulaModel, Bounds]]:
    """Conditions may rule out most small numbers, so more are tried next."""
    yield from ((model, bounds) for bounds in _bounds_to_try(model))
    if model.conditions:
        stated = model.draw.stated_ranges
        wider = {each: meanings.UP_TO_TWENTY if its is meanings.POSITIVE else its for each, its in stated.items()}
        yield from ((replace(model, draw=GivensDrawer(wider)), bounds) for bounds in _bounds_to_try(model))


def _bounds_to_try(model: FormulaModel) -> list[Bounds]:
    """From positive givens, a negative result is mostly nonsense. But some results are never positive."""
    has_negative_givens = any(min(each.options) < 0 for each in model.draw.ranges.values())
    if model.has_branches or has_negative_givens or model.bounds[0] > -math.inf:
        return [model.bounds]
    is_a_physical_difference = model.constants and isinstance(model.reading.equality.right, Sum)
    return [(0, math.inf)] if is_a_physical_difference else [(0, math.inf), (-math.inf, 0)]
