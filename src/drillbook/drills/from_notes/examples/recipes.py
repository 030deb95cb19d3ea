"""Tries the places at which a worked example's task may end, until one makes a drill."""

from collections.abc import Sequence
from typing import NamedTuple

from drillbook.drills.dice import Dice
from drillbook.drills.from_notes.examples.drill import ExampleDrill
from drillbook.drills.from_notes.examples.finding import Example
from drillbook.drills.from_notes.examples.guesses import guess_in
from drillbook.drills.from_notes.examples.numerals import Numeral, numerals_of
from drillbook.drills.from_notes.examples.setting import fixed_values, task_ends
from drillbook.drills.from_notes.examples.template import NO_TASK, ExampleTemplate
from drillbook.drills.from_notes.examples.trace import Ambiguous, Trace
from drillbook.drills.from_notes.examples.tracing import Tracer
from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.drills.from_notes.pools import Order, Pool
from drillbook.drills.variant import Variant
from drillbook.maths.syntax.tree import NotUnderstood
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.chains import Chain, chains_of

_MOST_NUMERALS = 200


class ExampleRecipe(NamedTuple):
    """One tracing of an example's numbers, for one place at which its task may end."""

    template: ExampleTemplate
    seed: int
    why_unsure: str  # empty if nothing about it is guessed

    def variants(self, order: Order) -> list[Variant]:
        """Raises CannotMakeCard."""
        why_too_few = "too few sets of givens keep its numbers as simple as they are"
        return ExampleDrill(self.template, order).variants(Dice(self.seed, *self.template.trace.givens), why_too_few)


def example_pool(example: Example, note: Surroundings, seed: int, count: int) -> Pool[ExampleRecipe]:
    """The variants of an example's drill. Raises CannotMakeCard."""
    try:
        numerals = numerals_of(example)
    except (NotUnderstood, ValueError):
        raise CannotMakeCard("one of its numbers cannot be read") from None
    if example.obstacle or len(numerals) > _MOST_NUMERALS:
        raise CannotMakeCard(example.obstacle or "it is too long to work in one review")
    if any(each.value < 0 for each in numerals):
        raise CannotMakeCard("it holds dots, or numbers in a remark")
    chains = chains_of([each.formula for each in example.formulas], wants_all=True)
    reason = CannotMakeCard(NO_TASK)
    recipes: list[ExampleRecipe] = []
    for end in task_ends(example, chains):
        try:
            trace = _traced(example, chains, numerals, end, note)
            template = ExampleTemplate(example, numerals, end, trace, note.functions)
        except CannotMakeCard as its_reason:
            reason = its_reason
        else:
            recipes.append(ExampleRecipe(template, seed, guess_in(template)))
    if not recipes:
        raise reason
    # The ledger knows the drill by its task, so a trial must not choose between two ends of the task.
    return Pool(recipes, count, draws_now=len(recipes) > 1 or not recipes[0].why_unsure)


def _traced(example: Example, chains: Sequence[Chain], numerals: list[Numeral], end: int, note: Surroundings) -> Trace:
    fixed = set(fixed_values(example, numerals, end))
    while True:
        try:
            return Tracer(example, numerals, end, note).run(chains, fixed)
        except Ambiguous as ambiguity:
            if ambiguity.givens <= fixed:
                raise CannotMakeCard("its numbers can be traced in more than one way") from None
            fixed |= ambiguity.givens
