"""What the kinds of statistics share."""

from itertools import chain

from drillbook.drills.dice import Draws


def in_turn(*forms: Draws) -> Draws:
    """One instance of each form of a question after another, so that a pool holds them all."""
    return chain.from_iterable(zip(*forms, strict=False))
