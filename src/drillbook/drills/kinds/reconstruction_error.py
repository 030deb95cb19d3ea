from collections.abc import Iterable
from itertools import combinations

import numpy as np

from drillbook.drills import pictures
from drillbook.drills.dice import Dice, dot, kept, largest, times, whole_lengths
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.exact import array, unit


def draw(dice: Dice, level: int) -> Iterable[Values]:
    if level == 3:
        return kept(
            np.ones(dice.size, bool), eigenvalues=dice.distinct(1, 12, 4), n=dice.whole(5, 11), k=dice.whole(1, 2)
        )
    w = whole_lengths(dice, [(3, 4)])
    X = dice.whole(-9, 9, 1, 2) if level == 1 else dice.centred(6, 3, 2)
    along, across = times(X, w), times(X, w[:, ::-1] * [1, -1])
    fair = (along % 5 == 0).all(axis=1) & along.any(axis=1) & across.all(axis=1) & (largest(X) <= 9)
    fair &= (level == 1) | (dot(along, along) > dot(across, across))
    drawn = kept(fair, x=X[:, 0], w=w) if level == 1 else kept(fair, X=X, w=w)
    return ({**given, "w": unit(given["w"])} for given in drawn)


def solve(c: Case) -> Values:
    if c.level == 3:
        ordered = array(sorted(c.eigenvalues, reverse=True))
        held, lost = sum(ordered[: c.k]), sum(ordered[c.k :])
        return {"error": (c.n - 1) * lost, "held": (c.n - 1) * held, "lost": lost, "ordered": ordered}
    X = c.x[None, :] if c.level == 1 else c.X
    scores, whole = X @ c.w, (X * X).sum()
    return {"error": whole - scores @ scores, "held": scores @ scores, "whole": whole, "scores": scores, "rows": X}


def prove(c: Case) -> bool:
    if c.level == 3:
        return bool(c.error == (c.n - 1) * min(map(sum, combinations(c.eigenvalues, len(c.eigenvalues) - c.k))))
    residuals = [x - np.outer(c.w, c.w) @ x for x in ([c.x] if c.level == 1 else c.X)]
    return bool(c.w @ c.w == 1 and c.error == sum(residual @ residual for residual in residuals))


KIND = Kind(
    "reconstruction-error",
    draw,
    solve,
    prove,
    asks=(Ask("error", "error"),),
    mistakes=(
        Mistake("That is the part that is kept. The error is the rest.", lambda c: {"error": c.held}),
        Mistake("You did not square the scores.", lambda c: {"error": c.whole - sum(abs(c.scores))}, (1, 2)),
        Mistake("That is the variance lost. Multiply it by $n - 1$.", lambda c: {"error": c.lost}, (3,)),
        Mistake("The covariance divided by $n - 1$, not by $n$.", lambda c: {"error": c.n * c.lost}, (3,)),
    ),
    picture=lambda c: pictures.scree(c.ordered, c.k) if c.level == 3 else pictures.projections(c.rows, (0, 0), c.w),
    largest=200,
)
