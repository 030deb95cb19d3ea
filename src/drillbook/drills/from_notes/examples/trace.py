"""What is known of an example once its numbers are traced."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from drillbook.drills.from_notes.examples.numerals import Numeral
from drillbook.drills.from_notes.examples.sources import Sources, Term
from drillbook.maths.syntax.tree import Node
from drillbook.model.card import CannotMakeCard

TracedNumerals = list[tuple[Numeral, Term]]  # each with the source that it shows


class Ambiguous(Exception):
    """A number has two explanations, unless these givens stay as they are."""

    def __init__(self, givens: frozenset[Fraction]) -> None:
        self.givens = givens


class ShownSide(NamedTuple):
    """A side that has a value, to be read again from each new text."""

    start: int
    end: int
    names: dict[Node, Node]
    value: Term


class TracedResult(NamedTuple):
    """A chain that has a value, from `start` to `end` in the example's text."""

    name: tuple[int, int] | None  # where it is written
    value: Term
    start: int
    end: int


@dataclass
class Trace:
    """Where each number of an example comes from, and what the example names and computes."""

    sources: Sources = field(default_factory=Sources)
    givens: dict[Fraction, Term] = field(default_factory=dict)  # those that are drawn, by their value in the example
    task: dict[Fraction, Term] = field(default_factory=dict)  # every number of the task, drawn or not
    used: set[Fraction] = field(default_factory=set)  # values that the working draws on
    by_value_alone: TracedNumerals = field(
        default_factory=list
    )  # numerals whose source no formula or earlier step confirms
    names: dict[Node, Node] = field(default_factory=dict)  # what each name stands for, so far
    slots: TracedNumerals = field(default_factory=list)  # each numeral that changes
    shown: list[ShownSide] = field(default_factory=list)
    results: list[TracedResult] = field(default_factory=list)
    named: list[TracedResult] = field(default_factory=list)  # names for givens
    dropped: list[tuple[int, int]] = field(default_factory=list)  # sides with a damaged matrix

    def computed(self, node: Node) -> Term:
        """A new source for the value of an expression. Raises CannotMakeCard."""
        if (term := self.sources.term(node)) is None:
            raise CannotMakeCard("A step of the example has no value with other numbers.")
        return self.sources.computed(term)
