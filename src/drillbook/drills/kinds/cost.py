from collections.abc import Iterable
from itertools import combinations

import numpy as np

from drillbook.drills import pictures, proofs
from drillbook.drills.dice import Dice, kept, largest, normals, times, with_ones
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths import exact
from drillbook.maths.exact import over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    """The residuals come first. One is at least 2 in size, so that squaring matters."""
    if level == 1:
        e = dice.whole(-4, 4, 4)
        return kept(largest(e) >= 2, e=e)
    X, theta = with_ones(np.sort(dice.distinct(-2, 4, 3))), dice.nonzero(3, 2)
    e = dice.whole(-3, 3, 3) if level == 2 else normals(X) * dice.nonzero(3, 1)
    y = times(X, theta) + e
    small = (largest(e) >= 2) & (largest(e) <= 6) & (largest(y) <= 9)
    return kept(small, X=X, y=y, theta=theta) if level == 2 else kept(small, X=X, y=y)


def solve(c: Case) -> Values:
    if c.level == 1:
        return {"cost": over(c.e @ c.e, 2 * len(c.e))}
    theta = c.theta if c.level == 2 else exact.solve(c.X.T @ c.X, c.X.T @ c.y)
    e = c.y - c.X @ theta
    return {"cost": over(e @ e, 2 * len(e)), "theta": theta, "e": e}


def prove(c: Case) -> bool:
    if c.level == 1:
        return bool(2 * len(c.e) * c.cost == sum(c.e) ** 2 - 2 * sum(a * b for a, b in combinations(c.e, 2)))
    squares, G = 2 * len(c.y) * c.cost, c.X.T @ c.X
    if c.level == 2:
        return bool(squares == c.theta @ G @ c.theta - 2 * c.theta @ (c.X.T @ c.y) + c.y @ c.y)
    # The squared distance from y to the columns is a ratio of squared volumes.
    both = np.column_stack([c.X, c.y])
    return bool(squares * proofs.determinant(G) == proofs.determinant(both.T @ both))


KIND = Kind(
    "cost",
    draw,
    solve,
    prove,
    asks=(Ask("cost", "$J$"),),
    mistakes=(
        Mistake("You divided by $m$; this cost divides by $2m$.", lambda c: {"cost": 2 * c.cost}),
        Mistake("That is the sum of squares. Divide it by $2m$.", lambda c: {"cost": c.e @ c.e}),
        Mistake("You did not square the residuals.", lambda c: {"cost": over(sum(abs(c.e)), 2 * len(c.e))}),
        Mistake("You added before squaring.", lambda c: {"cost": over(sum(c.e) ** 2, 2 * len(c.e))}),
    ),
    picture=lambda c: pictures.fitted_line(c.X[:, 1], c.y, *c.theta) if c.level > 1 else "",
)
