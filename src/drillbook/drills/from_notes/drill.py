"""What the drill of a formula and the drill of a worked example have in common."""

from abc import abstractmethod

from drillbook.drills.dice import Dice
from drillbook.drills.drill import DrillSource, G, Rejected, S
from drillbook.drills.from_notes.pools import PoolOrder
from drillbook.drills.pool import Instance, TooFew, fill_pool
from drillbook.drills.variant import Variant
from drillbook.model.card import CannotMakeCard

ANSWER = "answer"  # the name of the one part that is asked for
NOT_CONFIRMED = "Our two ways of computing it give different results."


class DrillFromNote(DrillSource[G, S]):
    """A drill whose answer comes from the note's own mathematics, and is proven by evaluating that a second time."""

    def __init__(self, order: PoolOrder) -> None:
        self.size, self.fewest = order
        self._confirmed = self._contradicted = 0

    @abstractmethod
    def is_confirmed(self, givens: G, solution: S) -> bool:
        """Whether the second evaluation, starting from the givens, arrives at every number that the card shows."""

    @abstractmethod
    def in_the_notes_names(self, instance: Instance[G, S]) -> Variant:
        """The variant with its givens and its answer under the symbols that the note has for them."""

    def prove(self, givens: G, solution: S) -> bool:
        """A draw that is not confirmed is dropped, and stops no build: doubles may just have lost its digits."""
        if not self.is_confirmed(givens, solution):
            self._contradicted += 1
            raise Rejected(NOT_CONFIRMED)
        self._confirmed += 1
        return True

    def variants(self, dice: Dice, why_too_few: str) -> list[Variant]:
        """As many as were ordered, or the fewest that will do. Raises CannotMakeCard."""
        try:
            pool = fill_pool(self, dice, self.size)
        except TooFew:
            raise CannotMakeCard(NOT_CONFIRMED if self._contradicted > self._confirmed else why_too_few) from None
        return [self.in_the_notes_names(instance).with_flat_columns() for instance in pool]
