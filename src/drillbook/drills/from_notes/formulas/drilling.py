"""Tries the ways in which a formula can be read, until one makes a drill."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from drillbook.drills.from_notes.formulas.kind import formula_variants
from drillbook.drills.from_notes.formulas.model import Model, model_of, with_more_numbers, with_the_notes_numbers
from drillbook.drills.from_notes.formulas.statement import statements
from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.drills.from_notes.pools import Order, Pool
from drillbook.drills.variant import Variant
from drillbook.maths.syntax.tex import fingerprint
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.formulas import Formula

_NOT_WORKED = "we found no example in the note that works this formula with numbers and gets our result"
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
        try:
            return formula_variants(self.model, self.cue, self.seed, order)
        except CannotMakeCard:
            if not self.model.conditions:
                raise
            return formula_variants(with_more_numbers(self.model), self.cue, self.seed, order)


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
