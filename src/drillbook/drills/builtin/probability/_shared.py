"""Drawing probabilities."""

import numpy as np

from drillbook.drills.dice import Batch, Dice, Draws
from drillbook.maths.evaluation.exact import over


def split(dice: Dice, whole: int, count: int) -> Batch:
    """`count` positive numbers that add up to `whole`."""
    return np.diff(np.sort(dice.distinct(1, whole - 1, count - 1)), axis=1, prepend=0, append=whole)


def divided(givens: Draws, **wholes: int) -> Draws:
    """Makes probabilities of the named givens, which were drawn as so many parts of a whole."""
    for given in givens:
        yield {name: over(value, wholes[name]) if name in wholes else value for name, value in given.items()}
