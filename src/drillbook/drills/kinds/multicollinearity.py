from collections.abc import Iterable

import numpy as np

from drillbook.drills import proofs
from drillbook.drills.dice import Dice, kept, largest, with_ones
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.exact import array, null_vector, over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    """The relation comes first: the second feature is a + b times the first."""
    base = dice.distinct(-3, 4, 4)
    first = base * (dice.pick((1, 1, 2, 3), 1) if level == 1 else 1)
    second = base * dice.nonzero(5 if level == 1 else 3, 1) + dice.nonzero(4, 1) * (level > 1)
    X = with_ones(np.stack([first, second], axis=2))
    fair = (largest(X) <= 12) & (abs(first) != abs(second)).any(axis=1)
    return kept(fair, X=X, theta=dice.nonzero(3, 3)) if level == 3 else kept(fair, X=X)


def solve(c: Case) -> Values:
    (_, x1, y1), (_, x2, y2) = c.X[:2]
    slope, z = over(y2 - y1, x2 - x1), null_vector(c.X)
    return {"z": z, "other": c.theta + z if c.level == 3 else None, "slope": slope, "offset": y1 - slope * x1}


KIND = Kind(
    "multicollinearity",
    draw,
    solve,
    prove=lambda c: proofs.is_null_vector(c.X, c.other - c.theta if c.level == 3 else c.z),
    asks=(Ask("z", "$z$", "scale", (1, 2)), Ask("other", r"$\theta'$", "scale", (3,), origin="theta")),
    mistakes=(
        Mistake("One sign is wrong: move every term to one side.", lambda c: {"z": c.z * array([1, 1, -1])}, (1, 2)),
        Mistake("You swapped the weights of the two features.", lambda c: {"z": c.z[[0, 2, 1]]}, (1,)),
        Mistake("You overlooked the column of ones.", lambda c: {"z": c.z * array([0, 1, 1])}, (2,)),
        Mistake("The intercept must change too.", lambda c: {"other": c.theta + c.z * array([0, 1, 1])}, (3,)),
        Mistake(r"That vector predicts zero. Add it to $\theta$.", lambda c: {"other": c.z}, (3,)),
    ),
)
