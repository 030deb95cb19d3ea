"""One way to read a formula, as the rules see it that refuse it or choose its numbers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from drillbook.drills.from_notes.formulas.equality import Equality
from drillbook.drills.from_notes.formulas.quantities import Expansion, Quantity
from drillbook.drills.from_notes.spelling import key_of
from drillbook.drills.from_notes.surroundings import Surroundings
from drillbook.maths.syntax.tree import Node, Symbol, ungrouped
from drillbook.notes.analysis.formulas import Formula

N = TypeVar("N", bound=Node)


@dataclass
class FormulaReading:
    """One right side of a formula, with the note's own functions either written out or left as quantities."""

    formula: Formula
    equality: Equality
    right: Node
    definitions: dict[str, str]  # of the functions that are written out, as TeX by their names
    expansion: Expansion
    note: Surroundings
    title: str  # with the heading, in lower case
    why_poor: str = ""  # empty if it is worth practising

    @cached_property
    def quantities(self) -> list[Quantity]:
        """Those of the right side, in reading order."""
        return list(self.expansion.quantities.values())

    @cached_property
    def lists(self) -> list[Quantity]:
        """The quantities that a sum runs over."""
        return [each for each in self.quantities if each.index]

    @property
    def letters(self) -> list[Quantity]:
        """The quantities that are a plain symbol, and not known to be a vector or a matrix."""
        return [each for each in self.quantities if isinstance(each.written, Symbol) and not each.shape]

    @property
    def left(self) -> str:
        """The key of the left side."""
        return key_of(self.equality.left)

    @cached_property
    def key(self) -> str:
        """The key of both sides, without multiplication signs."""
        return key_of(self.equality.written).replace(r"\cdot", "").replace(r"\times", "")

    @cached_property
    def formulas_nearby(self) -> list[str]:
        """The keys of the note's formulas, the nearest first."""
        return self.note.nearest_first(self.formula.span.line)

    @property
    def whole(self) -> Node:
        """The right side without brackets around it."""
        return ungrouped(self.right)

    def nodes(self, kind: type[N]) -> list[N]:
        """The parts of the right side that are of one kind."""
        return [node for node in self.right.walk() if isinstance(node, kind)]

    def has_letter(self, *letters: str) -> bool:
        """Whether a quantity is written with one of the letters, whatever its scripts."""
        return any(each.letter in letters for each in self.quantities)

    def legend(self, name: str) -> list[str]:
        """The words that explain a name near the formula, the likeliest first."""
        return self.note.explanations(name, self.formula.span.line)

    def first_reason(self, rules: Iterable[Callable[["FormulaReading"], str]]) -> str:
        """The reason of the first rule that refuses this reading, or nothing."""
        return next(filter(None, (rule(self) for rule in rules)), "")
