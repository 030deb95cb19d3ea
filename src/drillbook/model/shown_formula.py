"""Which of a note's formulas a card shows, and which stretches of them."""

from typing import NamedTuple

FormulaId = int  # the number of the formula's mask, which is its place among the note's spans


class Extent(NamedTuple):
    """A stretch of a formula's TeX as the note has it, from the character `start` up to `end`."""

    formula: FormulaId
    start: int
    end: int

    def overlaps(self, other: "Extent") -> bool:
        """Whether the two stretches have a character in common."""
        return self.formula == other.formula and self.start < other.end and other.start < self.end


class ShownFormula(NamedTuple):
    """A formula of the note as one face of a card shows it: whole, or as the `parts` that `tex` is made of."""

    id: FormulaId
    is_on_front: bool = False
    parts: tuple[Extent, ...] = ()
    tex: str = ""
