"""All that is read from a note's mathematics, before anything is judged."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from drillbook.maths.evaluation.identity import Hints
from drillbook.maths.evaluation.layouts import marked_arrays
from drillbook.maths.evaluation.shapes import family_of
from drillbook.maths.syntax.tree import Node, Number, Power, Symbol
from drillbook.notes.analysis.caveats import ABSTRACT_ALGEBRA, IDEMPOTENT, LOGIC, SYMMETRIC
from drillbook.notes.analysis.chains import Chain, chains_of
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.mentions import Mentions
from drillbook.notes.analysis.stated_shapes import in_words

_MAY_BE_JUDGED = re.compile(r"[=≈＝]|\\(?:approx|simeq|in\b|times|leftarrow|gets|coloneqq|triangleq|equiv)|matrix\}")


def may_be_judged(formula: Formula) -> bool:
    """Whether the note stands by a formula, and it may hold an equation, a shape or a product of matrices."""
    return not formula.is_disowned and _MAY_BE_JUDGED.search(formula.tex) is not None


class NoteMaths:
    """A note's chains of equal sides, and what it says of its letters.

    What only some equations need is worked out when the first of them asks.
    """

    def __init__(self, formulas: Sequence[Formula]) -> None:
        self.formulas = formulas
        self.shapes_in_words = list(map(in_words, formulas, [*formulas[1:], None]))  # for each formula
        stated = (each for in_one in self.shapes_in_words for each in in_one)
        self._declared = {family_of(name) for name, shape in stated if shape and not shape.is_number}
        # Where shapes are stated, any product can be checked against them.
        self.chains = chains_of(formulas, wants_all=bool(self._declared))
        self.mentions = Mentions(formulas, self.chains)

    @cached_property
    def hints(self) -> Hints:
        """Which letters are matrices or vectors, and which laws they may follow."""
        marked = (marked_arrays(side.node) for chain in self.chains for side in chain.sides if side.node)
        arrays = frozenset(self._declared.union(*marked))
        return Hints(arrays, SYMMETRIC.occur_in(self._text), ABSTRACT_ALGEBRA.occur_in(self._text))

    @cached_property
    def constrained(self) -> frozenset[Node]:
        """Letters with a law of their own, such as P² = P."""
        return frozenset(_constrained(self.chains, IDEMPOTENT.occur_in(self._text)))

    @cached_property
    def is_on_logic(self) -> bool:
        """Whether the note is about truth values, for which other laws hold."""
        return LOGIC.occur_in(self._text)

    @cached_property
    def _text(self) -> str:
        return " ".join(f"{each.before} {each.tex} {each.after}" for each in self.formulas).lower()


def _constrained(chains: Sequence[Chain], is_said: bool) -> Iterator[Node]:
    """`is_said`: the words speak of such a law, which any capital that is squared may then follow."""
    for chain in chains:
        nodes = [side.node for side in chain.sides if side.node]
        squares = [part for node in nodes for part in node.walk() if isinstance(part, Power)]
        for square in (square for square in squares if isinstance(square.base, Symbol) and square.base.base.isupper()):
            if is_said or (nodes[:1] == [square] and nodes[1:2] in ([square.base], [Symbol("I")], [Number("0")])):
                yield square.base
