"""A step in letters that is no identity, with all that the rules ask about it."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from drillbook.checks.letters import TINY, letters, size
from drillbook.checks.rounding import is_literal
from drillbook.maths.evaluation.evaluate import IMAGINARY_UNITS
from drillbook.maths.evaluation.identity import Assumptions, Equation
from drillbook.maths.syntax.tree import Binder, Derivative, Integral, Node, Number, Product, Symbol
from drillbook.model import limits
from drillbook.notes.analysis.note_maths import NoteMaths

_CONSTANTS_OF_INTEGRATION = frozenset(map(Symbol, "CcK"))


class StepPlace(Enum):
    """Where a step stands, with the least size that its sides need to be mended: each, and together."""

    FIRST = 2, 4  # in its chain, where most equations stand
    LATER = 1, 4
    RESTATED = 4, 11  # one left side is given twice, and these are its right sides
    FLASHCARD = 3, 6  # as RESTATED, by the note and by one of its flashcards


@dataclass
class OpenStep:
    """Two sides that are said to be equal, and that we have not found to be. What is dear is worked out when asked."""

    left: Node
    right: Node
    place: StepPlace
    maths: NoteMaths
    has_true_neighbour: bool = False
    may_be_an_equation: bool = False  # by the words or the arrows around it
    is_odd_one_out: bool = False  # the sides before and after its right side agree
    follows_an_arrow: bool = False
    ends_in_0_or_1: bool = False  # of its chain

    def __post_init__(self) -> None:
        self.nodes = self.left.walk() + self.right.walk()
        self.sizes = size(self.left), size(self.right)
        self.size = sum(self.sizes)
        self.left_letters, self.right_letters = letters(self.left), letters(self.right)
        if self.holds(Integral) and any(isinstance(node, Integral) and not node.limits for node in self.nodes):
            self.left_letters -= _CONSTANTS_OF_INTEGRATION
            self.right_letters -= _CONSTANTS_OF_INTEGRATION
        self.unshared_letters = self.left_letters ^ self.right_letters

    def holds(self, *kinds: type[Node]) -> bool:
        """Whether a side holds a node of one of these kinds."""
        return self.left.holds(*kinds) or self.right.holds(*kinds)

    @property
    def is_short(self) -> bool:
        """Whether it is so short that one token would mend nearly any such equation."""
        return self.size < (TINY - 1 if self.place is StepPlace.LATER else TINY)

    @cached_property
    def may_cancel(self) -> bool:
        """Whether it says that letters cancel, as sin²x + cos²x = 2 does. But 0x = 5 may be meant to fail."""
        if not self.left_letters or self.right_letters or not is_literal(self.right) or self.sizes[0] < 2:
            return False
        factors = [factor for node in self.left.walk() if isinstance(node, Product) for factor in node.factors]
        may_be_meant = self.place is StepPlace.FIRST and (self.follows_an_arrow or Number("0") in factors)
        is_of_a_constant = isinstance(self.left, Derivative) and self.is_short  # as in (k)' = 0
        return not (may_be_meant or is_of_a_constant)

    @cached_property
    def strays(self) -> frozenset[Node]:
        """Its one or two unshared letters, as far as they stand nowhere else in the note."""
        is_near = len(self.unshared_letters) <= 2 and (
            self.may_cancel or not self.left_letters.isdisjoint(self.right_letters)
        )
        return frozenset(filter(self.maths.mentions.is_stray, self.unshared_letters) if is_near else ())

    @cached_property
    def equation(self) -> Equation:
        return Equation(self.left, self.right, most_work=limits.STEPS_IN_A_SEARCH)

    @cached_property
    def readings(self) -> list[Assumptions]:
        """The ways to read it, the likeliest first."""
        return list(self.equation.readings(self.maths.hints))

    @cached_property
    def assumed(self) -> Assumptions:
        """The reading in which a slip is looked for: one with the imaginary unit or the identity, if there is one."""
        special = (each for each in self.readings if each.convention.has_imaginary_unit or each.convention.has_identity)
        return next(special, self.readings[0])

    @cached_property
    def on_one_side(self) -> frozenset[Node]:
        """Its unshared letters in that reading. Mostly they have been substituted, or are known to be 0 or 1."""
        return self.unshared_letters.difference(IMAGINARY_UNITS if self.assumed.convention.has_imaginary_unit else ())

    @cached_property
    def bound_letters(self) -> set[Symbol]:
        """The letters that run in its sums and integrals."""
        return {node.variable for node in self.nodes if isinstance(node, Binder)}
