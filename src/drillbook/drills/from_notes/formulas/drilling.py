"""Tries the ways in which a formula can be read, until one makes a drill."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from drillbook.drills.from_notes.formulas.kind import formula_variants
from drillbook.drills.from_notes.formulas.model import Model, model_of, with_more_numbers, with_the_notes_numbers
from drillbook.drills.from_notes.formulas.statement import statements
from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.drills.variant import Variant
from drillbook.maths.syntax.tex import fingerprint
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.formulas import Formula

_NOT_WORKED = "we found no example in the note that works this formula with numbers and gets our result"
_UNLIKE_THE_EXAMPLE = "its numbers had to be unlike those of the note's example"


class FormulaPool(NamedTuple):
    equation: str  # the fingerprint of the two sides that it practises
    variants: list[Variant]
    why_unsure: str  # empty if the note works the formula, and we get its result
    why_poor: str


def pool_of(
    formula: Formula, note: Surroundings, title: str, cue: str, seed: int, count: int, is_held: bool
) -> FormulaPool:
    """A drill that the deck holds gets its pool even if it is a poor one. Raises CannotMakeCard."""
    for may_be_poor in (False, True) if is_held else (False,):
        reasons: list[CannotMakeCard] = []
        for model in _models(formula, note, title, may_be_poor):
            if isinstance(model, CannotMakeCard):
                reasons.append(model)
                continue
            equation = fingerprint(model.statement.written)
            if model.worked:
                with suppress(CannotMakeCard):
                    variants = _variants(with_the_notes_numbers(model, model.worked), cue, seed, count)
                    return FormulaPool(equation, variants, "", model.why_poor)
            try:
                why_unsure = _UNLIKE_THE_EXAMPLE if model.worked else _NOT_WORKED
                return FormulaPool(equation, _variants(model, cue, seed, count), why_unsure, model.why_poor)
            except CannotMakeCard as unfair:
                reasons.append(unfair)
    raise reasons[0] if reasons else CannotMakeCard("it is no equation")


def _variants(model: Model, cue: str, seed: int, count: int) -> list[Variant]:
    try:
        return formula_variants(model, cue, seed, count)
    except CannotMakeCard:
        if not model.conditions:
            raise
        return formula_variants(with_more_numbers(model), cue, seed, count)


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
