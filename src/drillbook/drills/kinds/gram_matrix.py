from collections.abc import Iterable

import numpy as np

from drillbook.drills import proofs
from drillbook.drills.dice import Dice, determinants, gram, kept, with_ones
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.exact import design_matrix


def draw(dice: Dice, level: int) -> Iterable[Values]:
    if level == 1:
        X = dice.whole(-2, 4, 3, 2)
        return kept((determinants(gram(X)) != 0) & ((X == 0).sum(axis=(1, 2)) < 2), X=X)
    x = np.sort(dice.distinct(-2, 4, 4)) if level == 2 else dice.whole(-2, 4, 3, 2)
    independent = determinants(gram(with_ones(x))) != 0
    return kept(independent, x=x, y=dice.whole(-2, 4, 4)) if level == 2 else kept(independent, features=x)


def _matrix(c: Case) -> np.ndarray:
    return np.asarray(c.X if c.level == 1 else design_matrix(c.x if c.level == 2 else c.features))


def solve(c: Case) -> Values:
    X = _matrix(c)
    return {"X": X, "gram": X.T @ X, "moment": X.T @ c.y if c.level == 2 else None}


def prove(c: Case) -> bool:
    rows = _matrix(c)
    if c.level == 2 and not proofs.equal(c.moment, sum(row * y for row, y in zip(rows, c.y, strict=True))):
        return False
    return proofs.equal(c.gram, sum(np.outer(row, row) for row in rows))


KIND = Kind(
    "gram-matrix",
    draw,
    solve,
    prove,
    asks=(Ask("gram", "$X^TX$"), Ask("moment", "$X^Ty$", levels=(2,))),
    mistakes=(
        Mistake("That is $XX^T$: you multiplied rows, not columns.", lambda c: {"gram": c.X @ c.X.T}, (3,)),
        Mistake(
            "You multiplied the sums of the columns. Multiply entry by entry first, then add.",
            lambda c: {"gram": np.outer(c.X.sum(axis=0), c.X.sum(axis=0))},
        ),
        Mistake(
            "The column of ones has a 1 for every example, so the first entry counts them.",
            lambda c: {"gram": c.gram - np.diag([len(c.X) - 1] + [0] * (len(c.gram) - 1))},
            (2, 3),
        ),
    ),
)
