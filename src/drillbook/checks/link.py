"""A link, which is what the checks judge: two neighbouring sides of a chain, and the relation between them."""

from typing import NamedTuple

from drillbook.notes.analysis.chains import Chain, Side
from drillbook.notes.analysis.note_maths import NoteMaths


class ChainLink(NamedTuple):
    """The link after side `at` of a chain. `maths` is all the mathematics of its note."""

    left: Side
    right: Side
    chain: Chain
    at: int
    maths: NoteMaths

    @property
    def relation(self) -> str:
        return self.chain.relations[self.at]

    @property
    def middle_sides(self) -> list[Side]:
        """Those of its two sides that neither open nor end the chain."""
        return self.chain.sides[max(1, self.at) : min(self.at + 2, len(self.chain.sides) - 1)]


def links_of(chain: Chain, maths: NoteMaths) -> list[ChainLink]:
    """The links of a chain, in order."""
    sides = chain.sides
    return [ChainLink(sides[at], sides[at + 1], chain, at, maths) for at in range(len(chain.relations))]
