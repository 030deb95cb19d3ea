"""Tries the ways in which a formula can be read, until one makes a drill."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from drillbook.drills.dice import Dice
from drillbook.drills.from_notes.formulas.drill import FormulaDrill
from drillbook.drills.from_notes.formulas.model import Model, model_of, with_more_numbers, with_the_notes_numbers
from drillbook.drills.from_notes.formulas.statement import statements
from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.drills.from_notes.pools import Order, Pool
from drillbook.drills.variant import Variant
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tex import fingerprint
from drillbook.maths.syntax.tree import Sum
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.formulas import Formula

_NOT_WORKED = "we found no example in the note that works this formula with numbers and gets our result"
_NO_SENSE = "too few sets of small numbers give it a result that makes sense"
_UNLIKE_THE_EXAMPLE = "its numbers had to be unlike those of the note's example"


class FormulaRecipe(NamedTuple):
    """One reading of a formula, with the ranges from which its givens are drawn."""

    model: Model
    cue: str
    seed: int
    why_unsure: str  # empty if the note works the formula, and we get its result

    @property
    def equation(self) -> str:
        """The fingerprint of the two sides that it practises."""
        return fingerprint(self.model.statement.written)

    def variants(self, order: Order) -> list[Variant]:
        """Raises CannotMakeCard."""
        written = next((each.written for each in self.model.conditions if each.written), "")
        why_too_few = f"we find too few small numbers that meet its condition {written}" if written else _NO_SENSE
        reason = CannotMakeCard(why_too_few)
        for model in [self.model, with_more_numbers(self.model)] if self.model.conditions else [self.model]:
            for bounds in _bounds_to_try(model):
                # Only the formula seeds it, so that rewording the note leaves the numbers alone.
                dice = Dice(self.seed, tex_of(model.statement.right))
                try:
                    return FormulaDrill(model, self.cue, bounds, order).variants(dice, why_too_few)
                except CannotMakeCard as its_reason:
                    reason = its_reason if str(its_reason) != why_too_few else reason
        raise reason


def _bounds_to_try(model: Model) -> list[tuple[float, float]]:
    """From positive givens, a negative result is mostly nonsense. But some results are never positive."""
    has_negative_givens = any(min(each.options) < 0 for each in model.draw.ranges.values())
    if model.has_branches or has_negative_givens or model.bounds[0] > -math.inf:
        return [model.bounds]
    is_a_physical_difference = model.constants and isinstance(model.statement.right, Sum)
    return [(0, math.inf)] if is_a_physical_difference else [(0, math.inf), (-math.inf, 0)]


def pool_of(
    formula: Formula, note: Surroundings, title: str, cue: str, seed: int, count: int, is_held: bool
) -> Pool[FormulaRecipe]:
    """A drill that the deck holds gets its pool even if it is a poor one. Raises CannotMakeCard."""
    readings = list(_models(formula, note, title, may_be_poor=is_held))
    recipes: list[FormulaRecipe] = []
    for model in sorted((each for each in readings if isinstance(each, Model)), key=lambda each: bool(each.why_poor)):
        if model.worked:
            recipes.append(FormulaRecipe(with_the_notes_numbers(model, model.worked), cue, seed, ""))
        recipes.append(FormulaRecipe(model, cue, seed, _UNLIKE_THE_EXAMPLE if model.worked else _NOT_WORKED))
    first = readings[0] if readings else CannotMakeCard("it is no equation")
    try:
        if recipes:
            return Pool(recipes, count, draws_now=is_held or not all(each.why_unsure for each in recipes))
    except CannotMakeCard:
        if isinstance(first, Model):
            raise
    assert isinstance(first, CannotMakeCard)
    raise first


def _models(formula: Formula, note: Surroundings, title: str, may_be_poor: bool) -> Iterator[Model | CannotMakeCard]:
    """For each right side: with the note's own functions written out, and then with their values given."""
    for statement in statements(formula, note):
        if isinstance(statement, CannotMakeCard):
            yield statement
            continue
        with suppress(CannotMakeCard):
            yield model_of(statement, formula, note, title, puts_in=True, may_be_poor=may_be_poor)
        try:
            yield model_of(statement, formula, note, title, puts_in=False, may_be_poor=may_be_poor)
        except CannotMakeCard as unfair:
            yield unfair
