from collections.abc import Iterable

import numpy as np

from drillbook.drills import pictures, proofs
from drillbook.drills.dice import Dice, determinants, dot, gram, kept, largest, normals, times, whole_lengths
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths import exact
from drillbook.maths.exact import over, unit


def draw(dice: Dice, level: int) -> Iterable[Values]:
    if level == 3:
        W = dice.whole(-1, 2, 3, 2)
        x = times(W, dice.nonzero(2, 2)) + normals(W) * dice.nonzero(1, 1)
        return kept(
            (determinants(gram(W)) != 0)
            & (largest(x) <= 7)
            & (largest(normals(W)) <= 3)
            & (abs(W).sum(axis=2).min(axis=1) > 0),
            W=W,
            x=x,
        )
    size = 2 if level == 1 else 3
    w, x = whole_lengths(dice, [(3, 4)]) if level == 1 else dice.nonzero(2, size), dice.whole(-6, 6, size)
    aslant = (dot(w, x) != 0) & (dot(w, x) ** 2 < dot(w, w) * dot(x, x))
    if level == 2:
        return kept(aslant & (dot(w, w) <= 3 * np.gcd(dot(w, x), dot(w, w))), w=w, x=x)
    return ({**given, "w": unit(given["w"])} for given in kept(aslant & (dot(w, x) % 5 == 0), w=w, x=x))


def solve(c: Case) -> Values:
    if c.level == 3:
        weights = exact.solve(c.W.T @ c.W, c.W.T @ c.x)
        return {"projection": c.W @ weights, "weights": weights}
    weight = over(c.w @ c.x, c.w @ c.w)
    return {"projection": weight * c.w, "weight": weight}


def prove(c: Case) -> bool:
    span, rest = c.W if c.level == 3 else c.w[:, None], c.x - c.projection
    inside = proofs.largest_minor(np.column_stack([span, c.projection])) == span.shape[1]
    return inside and proofs.is_zero(rest @ span) and bool(c.x @ c.x == c.projection @ c.projection + rest @ rest)


KIND = Kind(
    "projection",
    draw,
    solve,
    prove,
    asks=(Ask("projection", "$p$"),),
    mistakes=(
        Mistake(
            "That is the residual, the part of $x$ that is left over.", lambda c: {"projection": c.x - c.projection}
        ),
        Mistake("You did not divide by $w^Tw$.", lambda c: {"projection": (c.w @ c.x) * c.w}, (2,)),
        Mistake("You projected $w$ on $x$.", lambda c: {"projection": over(c.w @ c.x, c.x @ c.x) * c.x}, (1, 2)),
        Mistake(
            "You added the projections on each column, which works only when they are orthogonal.",
            lambda c: {"projection": c.W @ over(c.W.T @ c.x, (c.W.T @ c.W).diagonal())},
            (3,),
        ),
    ),
    picture=lambda c: pictures.projections([c.x], (0, 0), c.w) if c.level == 1 else "",
)
