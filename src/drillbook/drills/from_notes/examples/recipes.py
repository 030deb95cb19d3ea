"""The ways in which a worked example can be given new numbers: one for each place at which its task may end."""

from collections.abc import Sequence
from typing import NamedTuple

from drillbook.drills.dice import Dice
from drillbook.drills.from_notes.examples.drill import ExampleDrill
from drillbook.drills.from_notes.examples.guesses import guess_in
from drillbook.drills.from_notes.examples.task import Task
from drillbook.drills.from_notes.examples.template import ExampleTemplate
from drillbook.drills.from_notes.examples.tracing import trace_of
from drillbook.drills.from_notes.pools import PoolOrder
from drillbook.drills.from_notes.surroundings import Surroundings
from drillbook.drills.variant import Variant
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.chains import Chain


class ExampleRecipe(NamedTuple):
    """One tracing of an example's numbers."""

    template: ExampleTemplate
    seed: int
    why_unsure: str  # empty if nothing about it is guessed

    def variants(self, order: PoolOrder) -> list[Variant]:
        """Raises CannotMakeCard."""
        why_too_few = "Too few sets of givens keep the example's numbers as simple as they are."
        return ExampleDrill(self.template, order).variants(Dice(self.seed, *self.template.trace.givens), why_too_few)


def recipes_of(tasks: Sequence[Task], chains: Sequence[Chain], note: Surroundings, seed: int) -> list[ExampleRecipe]:
    """`chains` are the example's. Raises CannotMakeCard if its numbers cannot be traced to any of the tasks."""
    recipes, reasons = list[ExampleRecipe](), list[CannotMakeCard]()
    for task in tasks:
        try:
            template = ExampleTemplate(task, trace_of(task, chains, note), note.functions)
        except CannotMakeCard as reason:
            reasons.append(reason)
        else:
            recipes.append(ExampleRecipe(template, seed, guess_in(template)))
    if not recipes:
        raise reasons[-1]
    return recipes
