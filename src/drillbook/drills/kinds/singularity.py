from collections.abc import Iterable

import numpy as np

from drillbook.drills import proofs
from drillbook.drills.dice import Dice, determinants, gram, has_parallel_rows, kept, largest, outer, times
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.exact import det, null_vector


def draw(dice: Dice, level: int) -> Iterable[Values]:
    """The verdict comes first. An invertible matrix is a singular one with ±1 in a cell, so the two look alike."""
    invertible = dice.coin()
    if level == 1:
        A = dice.nudged(outer(dice.nonzero(3, 2), dice.nonzero(4, 2)), invertible)
        return kept(A.all(axis=(1, 2)) & (abs(A[:, 0]) != abs(A[:, 1])).any(axis=1), A=A)
    free = dice.whole(-2, 3, 3, 2) if level == 2 else dice.whole(-1, 2, 4, 2)
    X = np.concatenate([free, times(free, dice.nonzero(2, 2))[:, :, None]], axis=2)
    X = dice.nudged(dice.shuffled(X, 2), invertible)
    A = X if level == 2 else gram(X)
    fair = ((determinants(A) != 0) == invertible) & ~has_parallel_rows(A) & ~has_parallel_rows(X.transpose(0, 2, 1))
    if level == 2:
        return kept(fair & (largest(A) <= 6), A=A)
    return kept(fair & (largest(A) <= 10) & ~has_parallel_rows(X), A=A, X=X)


def solve(c: Case) -> Values:
    vector = null_vector(c.A)
    minors = [np.delete(c.A[1:], column, axis=1) for column in range(3)] if c.level > 1 else []
    working = {"minors": minors, "values": list(map(det, minors))}
    return {"singular": vector is not None, "det": det(c.A), "null_vector": vector, **working}


def prove(c: Case) -> bool:
    if c.det != proofs.determinant(c.A) or (c.level == 3 and not proofs.equal(c.A, c.X.T @ c.X)):
        return False
    return proofs.is_null_vector(c.A, c.null_vector) if c.singular else c.det != 0 and c.null_vector is None


KIND = Kind(
    "singularity",
    draw,
    solve,
    prove,
    asks=(
        Ask("singular", "Singular?"),
        Ask("det", r"$\det A$", witness=True),
        Ask("null_vector", "If singular, $v$", "scale", blank_size=lambda c: len(c.A)),
    ),
    mistakes=(
        Mistake(
            "You added the two products; the second is subtracted.",
            lambda c: {"det": c.det + 2 * c.A[0, 1] * c.A[1, 0]},
            (1,),
        ),
        Mistake(
            "You added the middle term of the expansion; the signs go +, −, +.",
            lambda c: {"det": c.A[0] @ c.values},
            (2, 3),
        ),
        Mistake(
            "No two rows are proportional, but one is a combination of the other two.",
            lambda c: {"singular": False},
            (2, 3),
        ),
    ),
)
