"""A piece of a note, quoted with its surroundings, by which it is found again after the note is edited."""

from typing import NamedTuple


class Anchor(NamedTuple):
    """All three are plain runs of the note's text, on one line."""

    quote: str = ""
    before: str = ""
    after: str = ""
