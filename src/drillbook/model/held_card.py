"""A card of the deck that today's rules did not form, and that is to be looked for in a note."""

from typing import NamedTuple

from drillbook.model.anchor import Anchor


class HeldCard(NamedTuple):
    """As the ledger has it: each side on one line, and in two parts if its middle was left out."""

    guid: str
    kind: str
    question: tuple[str, ...]
    answer: tuple[str, ...]
    anchor: Anchor | None
    is_from_here: bool  # its note was this one, or had this one's name
